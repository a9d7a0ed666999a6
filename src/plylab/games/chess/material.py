"""Counting material: of the whole board, and of an exchange on one square."""

import numpy as np

from plylab.games.chess.attacks import bishop_attacks, rook_attacks
from plylab.games.chess.legality import attackers
from plylab.games.chess.moves import (
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    Piece,
    moving_piece,
    origin_of,
    target_of,
)
from plylab.games.chess.rules import Rules
from plylab.games.protocol import Move
from plylab.native.bits import bit, lowest_bit
from plylab.native.jit import inline

# Pawn, knight, bishop, rook, queen, king and no piece, in hundredths of a pawn.
USUAL_VALUES = (100, 300, 300, 500, 900, 0, 0)
NAIVE_VALUES = (100, 200, 300, 500, 600, 1000, 0)
_USUAL_TABLE = np.array(USUAL_VALUES)  # a tuple with a variable index compiles to a jump, an array to a load


@inline
def value_of(piece: Piece) -> int:
    return int(_USUAL_TABLE[piece])


@inline
def material_lead(board: Rules, values: tuple[int, ...]) -> int:
    """The kings cancel out."""
    return (
        values[PAWN] * board.lead(PAWN)
        + values[KNIGHT] * board.lead(KNIGHT)
        + values[BISHOP] * board.lead(BISHOP)
        + values[ROOK] * board.lead(ROOK)
        + values[QUEEN] * board.lead(QUEEN)
    )


@inline
def loses_exchange(board: Rules, move: Move, gain: int) -> bool:
    """Static exchange evaluation of a move that takes `gain`. Pins are ignored.

    Both sides recapture with their cheapest piece, and each stops as soon as stopping leaves it ahead.
    """
    exposed = value_of(moving_piece(move))
    if gain >= exposed:
        return False
    square = target_of(move)
    occupied = (board.mine | board.theirs) ^ bit(origin_of(move))
    waiting = attackers(board, square, occupied)
    balance, my_turn = gain, False
    while True:
        own = waiting & occupied & (board.mine if my_turn else board.theirs)
        if not own or (balance >= 0) == my_turn:
            return balance < 0
        piece = PAWN
        while not own & board.pieces(piece):
            piece += 1
        if piece == KING and waiting & occupied & ~own:
            return balance < 0
        balance += exposed if my_turn else -exposed
        exposed, my_turn = value_of(piece), not my_turn
        occupied ^= lowest_bit(own & board.pieces(piece))
        waiting |= bishop_attacks(square, occupied) & board.diagonal  # whatever stood behind it joins in
        waiting |= rook_attacks(square, occupied) & board.straight
