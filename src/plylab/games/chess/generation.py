"""Lists the legal moves, or only counts them.

This is the move generator that defines the rules, and the one that searches use. The others are tested
against it, and exist because perft and its estimators need a count or one random move, and not the list.
"""

import numpy as np

from plylab.games.chess.attacks import (
    EVERYWHERE,
    RANK_8,
    Square,
    bishop_attacks,
    knight_attacks,
    rook_attacks,
)
from plylab.games.chess.bitboards import Bitboards
from plylab.games.chess.legality import Limits, king_targets, limits_of, pawn_targets, within_pin
from plylab.games.chess.moves import (
    BISHOP,
    CASTLING,
    EN_PASSANT,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    SPECIAL,
    encode,
)
from plylab.games.protocol import Move, MoveBuffer
from plylab.native.bits import Bitboard, highest_index, lowest_bit, lowest_index, popcount, without_lowest
from plylab.native.jit import inline


@inline
def list_moves(board: Bitboards, out: MoveBuffer, wanted: Bitboard) -> int:
    """Write the moves to `wanted` squares, and any promotion or capture en passant. Return their number."""
    limits = limits_of(board)
    mine, occupied, allowed = board.mine, board.mine | board.theirs, limits.allowed & wanted

    single, double, leftward, rightward = pawn_targets(board, limits)
    count = _add_pawn_moves(out, 0, leftward, 7)
    count = _add_pawn_moves(out, count, rightward, 9)
    count = _add_pawn_moves(out, count, single & (wanted | RANK_8), 8)
    count = _add_pawn_moves(out, count, double & wanted, 16)
    pieces = board.en_passant & mine
    while pieces:
        count = _add(out, count, encode(lowest_index(pieces), highest_index(board.en_passant), EN_PASSANT))
        pieces = without_lowest(pieces)

    pieces = board.knights & mine & ~(limits.diagonal_pins | limits.straight_pins)
    while pieces:
        origin = lowest_index(pieces)
        count = _add_moves(out, count, origin, knight_attacks(origin) & allowed, KNIGHT)
        pieces = without_lowest(pieces)

    pieces = board.diagonal & mine & ~limits.straight_pins
    while pieces:
        origin = lowest_index(pieces)
        targets = bishop_attacks(origin, occupied) & allowed & within_pin(origin, limits.diagonal_pins)
        piece = QUEEN if lowest_bit(pieces) & board.straight else BISHOP
        count = _add_moves(out, count, origin, targets, piece)
        pieces = without_lowest(pieces)

    pieces = board.straight & mine & ~limits.diagonal_pins
    while pieces:
        origin = lowest_index(pieces)
        targets = rook_attacks(origin, occupied) & allowed & within_pin(origin, limits.straight_pins)
        piece = QUEEN if lowest_bit(pieces) & board.diagonal else ROOK
        count = _add_moves(out, count, origin, targets, piece)
        pieces = without_lowest(pieces)

    king = lowest_index(board.kings & mine)
    steps, castles = king_targets(board, limits, wanted)
    count = _add_moves(out, count, king, steps, KING)
    return _add_moves(out, count, king, castles, CASTLING)


@inline
def _add(out: MoveBuffer, count: int, move: Move) -> int:
    out[np.uint64(count)] = move
    return count + 1


@inline
def _add_moves(out: MoveBuffer, count: int, origin: Square, targets: Bitboard, kind: int) -> int:
    while targets:
        count = _add(out, count, encode(origin, lowest_index(targets), kind))
        targets = without_lowest(targets)
    return count


@inline
def _add_pawn_moves(out: MoveBuffer, count: int, targets: Bitboard, distance: int) -> int:
    promotions, targets = targets & RANK_8, targets & ~RANK_8
    while promotions:
        target = lowest_index(promotions)
        for piece in range(QUEEN, PAWN, -1):
            count = _add(out, count, encode(target - distance, target, SPECIAL | piece))
        promotions = without_lowest(promotions)
    while targets:
        count = _add(out, count, encode(lowest_index(targets) - distance, lowest_index(targets), PAWN))
        targets = without_lowest(targets)
    return count


@inline
def count_legal_moves(board: Bitboards) -> int:
    limits = limits_of(board)
    return count_king_moves(board, limits) + count_other_moves(board, limits)


@inline
def count_king_moves(board: Bitboards, limits: Limits) -> int:
    steps, castles = king_targets(board, limits, EVERYWHERE)
    return popcount(steps | castles)


@inline
def count_other_moves(board: Bitboards, limits: Limits) -> int:
    mine, occupied, allowed = board.mine, board.mine | board.theirs, limits.allowed

    single, double, leftward, rightward = pawn_targets(board, limits)
    count = popcount(single | double) + popcount(leftward) + popcount(rightward)
    if (single | leftward | rightward) & RANK_8:
        count += 3 * (popcount(single & RANK_8) + popcount(leftward & RANK_8) + popcount(rightward & RANK_8))
    count += popcount(board.en_passant & mine)

    pieces = board.knights & mine & ~(limits.diagonal_pins | limits.straight_pins)
    while pieces:
        count += popcount(knight_attacks(lowest_index(pieces)) & allowed)
        pieces = without_lowest(pieces)

    pieces = board.diagonal & mine & ~limits.straight_pins
    while pieces:
        origin = lowest_index(pieces)
        count += popcount(
            bishop_attacks(origin, occupied) & allowed & within_pin(origin, limits.diagonal_pins)
        )
        pieces = without_lowest(pieces)

    pieces = board.straight & mine & ~limits.diagonal_pins
    while pieces:
        origin = lowest_index(pieces)
        count += popcount(rook_attacks(origin, occupied) & allowed & within_pin(origin, limits.straight_pins))
        pieces = without_lowest(pieces)
    return count
