"""The move generator for random playouts: it picks one legal move without listing the others.

The loops that list moves mostly mispredict their ends. docs/benchmarks.md has what it saves a plain walk.
Moves are kept in sets of three words: the number in earlier sets, the targets, and the rest of the move.
"""

import numpy as np

from plylab.games.chess.attacks import EVERYWHERE, RANK_7, bishop_attacks, knight_attacks, rook_attacks
from plylab.games.chess.legality import Limits, king_targets, limits_of, pawn_targets, within_pin
from plylab.games.chess.moves import BISHOP, CASTLING, KING, KNIGHT, QUEEN, ROOK, encode
from plylab.games.chess.rules import Rules
from plylab.games.protocol import Move, MoveBuffer
from plylab.native.bits import (
    Bitboard,
    lowest_bit,
    lowest_index,
    multiply_high,
    popcount,
    shift_right,
    without_lowest,
)
from plylab.native.jit import inline


@inline
def random_legal_move(board: Rules, bits: int, sets: MoveBuffer) -> tuple[int, Move]:
    """The number of legal moves, and one of them if there is any."""
    mine = board.mine
    if board.en_passant | board.pawns & mine & RANK_7:  # rare, and they do not fit the sets
        count = board.moves(sets)
        return count, sets[multiply_high(bits, count)]
    limits = limits_of(board)
    single, double, leftward, rightward = pawn_targets(board, limits)
    filled = _add(sets, (0, 0), single, -8)  # a pawn's origin is its target less this distance
    filled = _add(sets, _add(sets, _add(sets, filled, double, -16), leftward, -7), rightward, -9)

    pieces = board.knights & mine & ~(limits.diagonal_pins | limits.straight_pins)
    while pieces:
        origin, pieces = lowest_index(pieces) & 63, without_lowest(pieces)
        filled = _add(sets, filled, knight_attacks(origin) & limits.allowed, encode(origin, 0, KNIGHT))
    filled = _add_sliders(board, sets, filled, limits, False)
    filled = _add_sliders(board, sets, filled, limits, True)
    king = lowest_index(board.kings & mine)
    steps, castles = king_targets(board, limits, EVERYWHERE)
    filled = _add(sets, filled, steps, encode(king, 0, KING))
    end, count = _add(sets, filled, castles, encode(king, 0, CASTLING))

    drawn, at = multiply_high(bits, count), 0
    for start in range(3, end, 3):
        at += 3 * (sets[np.uint64(start)] <= drawn)
    target, rest = _nth_square(sets[at + 1], drawn - sets[at]), sets[at + 2]
    return count, target << 6 | (target + rest if rest < 0 else rest)


@inline
def _add(sets: MoveBuffer, filled: tuple[int, int], targets: Bitboard, rest: int) -> tuple[int, int]:
    """`filled` is the number of words written and of moves so far."""
    end, count = filled
    sets[np.uint64(end)], sets[np.uint64(end + 1)], sets[np.uint64(end + 2)] = count, targets, rest
    return end + 3, count + popcount(targets)


@inline
def _add_sliders(
    board: Rules, sets: MoveBuffer, filled: tuple[int, int], limits: Limits, straight: bool
) -> tuple[int, int]:
    along = limits.straight_pins if straight else limits.diagonal_pins
    across = limits.diagonal_pins if straight else limits.straight_pins
    pieces = (board.straight if straight else board.diagonal) & board.mine & ~across
    occupied, queens = board.mine | board.theirs, board.diagonal & board.straight
    while pieces:
        origin = lowest_index(pieces) & 63
        seen = rook_attacks(origin, occupied) if straight else bishop_attacks(origin, occupied)
        piece = QUEEN if lowest_bit(pieces) & queens else ROOK if straight else BISHOP
        targets = seen & limits.allowed & within_pin(origin, along)
        filled = _add(sets, filled, targets, encode(origin, 0, piece))
        pieces = without_lowest(pieces)
    return filled


@inline
def _nth_square(squares: Bitboard, skipped: int) -> int:
    """A binary search without branches."""
    square = 0
    for step in range(6):
        width = 32 >> step
        lower = popcount(shift_right(squares, square) & (1 << width) - 1)
        passes = (lower - skipped - 1) >> 63  # all ones if the lower half is too few
        square, skipped = square + (width & passes), skipped - (lower & passes)
    return square
