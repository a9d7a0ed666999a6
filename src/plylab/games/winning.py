"""What the solvers of games without draws have in common."""

from collections.abc import Iterable, Sequence
from itertools import compress

from plylab.games.protocol import LOSS, WIN, Move, Position
from plylab.games.solution import Solution


def solution_from(position: Position, moves: Sequence[Move], wins: Iterable[object]) -> Solution:
    """`wins` tells for each legal move whether it wins. Where none does, all are equally good."""
    if not moves:
        return Solution(position.outcome(), ())
    winning = tuple(compress(moves, wins))
    return Solution(WIN, winning) if winning else Solution(LOSS, tuple(moves))
