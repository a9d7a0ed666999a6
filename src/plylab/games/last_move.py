"""What games that the last move decides have in common: two ways to play, and no draws."""

from collections.abc import Iterable, Sequence
from itertools import compress

from plylab.errors import choose
from plylab.games.protocol import LOSS, WIN, Move, Position
from plylab.games.solution import Solution


def parse_play(text: str) -> str:
    """`normal`, where whoever moves last wins, or `misere`, where that player loses."""
    plain = text.lower().replace("\N{LATIN SMALL LETTER E WITH GRAVE}", "e")
    return choose("way to play", plain, ("normal", "misere"))


def solution_from(position: Position, moves: Sequence[Move], wins: Iterable[object]) -> Solution:
    """`wins` tells for each legal move whether it wins. Where none does, all are equally good."""
    if not moves:
        return Solution(position.outcome(), ())
    winning = tuple(compress(moves, wins))
    return Solution(WIN, winning) if winning else Solution(LOSS, tuple(moves))
