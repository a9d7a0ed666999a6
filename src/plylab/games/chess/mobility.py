"""How freely the mover's pieces move, and how hard they press the other king."""

from typing import NamedTuple

from plylab.games.chess.attacks import (
    bishop_attacks,
    king_attacks,
    knight_attacks,
    rook_attacks,
    their_pawn_attacks,
)
from plylab.games.chess.rules import Rules
from plylab.native.bits import lowest_index, popcount, without_lowest
from plylab.native.jit import inline


class Mobility(NamedTuple):
    leaps: int
    """These three count the moves to squares that no enemy pawn guards."""
    diagonal: int
    straight: int
    pressure: int
    """The attacks on squares next to the other king."""


@inline
def mobility_of(board: Rules) -> Mobility:
    blockers = board.theirs | board.mine & ~(board.diagonal & board.straight)  # a queen is backed up
    safe = ~(their_pawn_attacks(board.pawns & board.theirs) | (board.pawns | board.kings) & board.mine)
    zone = king_attacks(lowest_index(board.kings & board.theirs) & 63)
    leaps = diagonal = straight = pressure = 0

    pieces = board.knights & board.mine
    while pieces:
        attacks, pieces = knight_attacks(lowest_index(pieces) & 63), without_lowest(pieces)
        leaps, pressure = leaps + popcount(attacks & safe), pressure + popcount(attacks & zone)
    pieces = board.diagonal & board.mine
    while pieces:
        attacks, pieces = bishop_attacks(lowest_index(pieces) & 63, blockers), without_lowest(pieces)
        diagonal, pressure = diagonal + popcount(attacks & safe), pressure + popcount(attacks & zone)
    pieces = board.straight & board.mine
    while pieces:
        attacks, pieces = rook_attacks(lowest_index(pieces) & 63, blockers), without_lowest(pieces)
        straight, pressure = straight + popcount(attacks & safe), pressure + popcount(attacks & zone)
    return Mobility(leaps, diagonal, straight, pressure)
