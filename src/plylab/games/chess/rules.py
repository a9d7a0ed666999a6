"""The rules that move a chess position on."""

from typing import Self

from plylab.games.chess.attacks import EVERYWHERE, LIGHT_SQUARES, RANK_1, Square, down
from plylab.games.chess.bitboards import Bitboards
from plylab.games.chess.generation import count_legal_moves, list_moves
from plylab.games.chess.legality import attackers, castled_squares, en_passant_chance
from plylab.games.chess.moves import (
    BISHOP,
    KING,
    KNIGHT,
    NO_PIECE,
    PAWN,
    QUEEN,
    ROOK,
    Piece,
    is_castling,
    is_en_passant,
    landing_piece,
    origin_of,
    target_of,
)
from plylab.games.protocol import DRAW, LOSS, Move, MoveBuffer
from plylab.native.bits import Bitboard, bit, lowest_index, popcount, swap_bytes, without_lowest
from plylab.native.random import mix

FIFTY_MOVES = 100
"""In plies."""


class Rules(Bitboards):
    """The draw rules are left to whoever knows the game's past."""

    __slots__ = ()

    def moves(self, out: MoveBuffer) -> int:
        return list_moves(self, out, EVERYWHERE)

    def captures_and_promotions(self, out: MoveBuffer) -> int:
        """Like `moves`, without the quiet ones."""
        return list_moves(self, out, self.theirs)

    def count_moves(self, scratch: MoveBuffer) -> int:
        return count_legal_moves(self)

    def play(self, move: Move) -> Self:
        piece, origin, target = landing_piece(move), bit(origin_of(move)), bit(target_of(move))
        taken, castled_rook = target, 0
        if is_en_passant(move):
            taken = down(target)
        elif is_castling(move):
            king_lands, rook_lands = castled_squares(origin_of(move), target_of(move))
            target, castled_rook = bit(king_lands), bit(rook_lands)
        kept = ~(origin | taken)
        after = type(self)(
            self.mine & kept | target | castled_rook,
            self.theirs & kept,
            self.pawns & kept | (target if piece == PAWN else 0),
            self.knights & kept | (target if piece == KNIGHT else 0),
            self.diagonal & kept | (target if (piece == BISHOP) | (piece == QUEEN) else 0),
            self.straight & kept | (target if (piece == ROOK) | (piece == QUEEN) else castled_rook),
            self.kings & kept | (target if piece == KING else 0),
            self.castling & kept & ~(RANK_1 if piece == KING else 0),
            0,
            -1 if origin & self.pawns | taken & self.theirs else self.halfmove_clock,
            self.ply,
        ).pass_turn()
        if origin & self.pawns & down(down(target)):
            return type(self)(*after[:8], en_passant_chance(after, swap_bytes(target)), *after[9:])
        return after

    def pass_turn(self) -> Self:
        """The same board with the other side to move: a null move. Not for a side in check."""
        return type(self)(
            swap_bytes(self.theirs),
            swap_bytes(self.mine),
            swap_bytes(self.pawns),
            swap_bytes(self.knights),
            swap_bytes(self.diagonal),
            swap_bytes(self.straight),
            swap_bytes(self.kings),
            swap_bytes(self.castling),
            0,
            self.halfmove_clock + 1,
            self.ply + 1,
        )

    def outcome(self) -> int:
        return LOSS if self.in_check() else DRAW

    def key(self) -> int:
        """A hash of all but the two counters. The chains are short so that the processor overlaps them."""
        sides = mix(mix(self.mine) ^ self.theirs)
        leapers = mix(mix(self.pawns | self.kings) ^ (self.knights | self.kings))
        sliders = mix(mix(self.diagonal) ^ self.straight)
        rights = self.castling ^ self.en_passant ^ (self.ply & 1) << 8  # each has ranks of its own
        return mix(mix(sides ^ rights) ^ leapers) ^ sliders

    def without_counters(self) -> Self:
        """The same position with its clock at 0 and its move number at 1, so transpositions are equal."""
        return type(self)(*self[:9], 0, self.ply & 1)

    def checkers(self) -> Bitboard:
        return attackers(self, lowest_index(self.kings & self.mine), self.mine | self.theirs) & self.theirs

    def in_check(self) -> bool:
        return self.checkers() != 0

    def has_insufficient_material(self) -> bool:
        """Whether no mate is possible: at most one minor piece is left, or only bishops of one colour."""
        if self.pawns | self.straight:
            return False
        if self.knights:
            return without_lowest(self.knights | self.diagonal) == 0
        return self.diagonal & LIGHT_SQUARES == 0 or self.diagonal & ~LIGHT_SQUARES == 0

    def pieces(self, piece: Piece) -> Bitboard:
        """Where both sides have this kind of piece."""
        if piece == PAWN:
            return self.pawns
        if piece == KNIGHT:
            return self.knights
        if piece == BISHOP:
            return self.diagonal & ~self.straight
        if piece == ROOK:
            return self.straight & ~self.diagonal
        return self.diagonal & self.straight if piece == QUEEN else self.kings

    def lead(self, piece: Piece) -> int:
        """How many more of this kind of piece the mover has."""
        return popcount(self.pieces(piece) & self.mine) - popcount(self.pieces(piece) & self.theirs)

    def piece_at(self, square: Square) -> Piece:
        """The piece of either side that stands there, or `NO_PIECE`."""
        here = bit(square)
        if not (self.mine | self.theirs) & here:
            return NO_PIECE
        return (  # a queen is in both sets of sliders
            (KNIGHT if self.knights & here else PAWN)
            + (BISHOP if self.diagonal & here else 0)
            + (ROOK if self.straight & here else 0)
            + (QUEEN - BISHOP - ROOK if self.diagonal & self.straight & here else 0)
            + (KING if self.kings & here else 0)
        )

    def captured_piece(self, move: Move) -> Piece:
        """What `move` takes, or `NO_PIECE`."""
        if self.theirs & bit(target_of(move)):
            return self.piece_at(target_of(move))
        return PAWN if is_en_passant(move) else NO_PIECE

    def black_to_move(self) -> bool:
        return self.ply & 1 == 1

    def move_number(self) -> int:
        return self.ply // 2 + 1
