"""Counts moves by the SIMD hooks, in plain Python, so that the rules can be set beside them."""

import numpy as np

from plylab.games.hooks import GROUP_ROWS, MAX_GROUPS, simd_moves, simd_play
from plylab.games.protocol import Position
from plylab.native.bits import bit
from plylab.native.vectors import LANES, Vectors, load


def simd_replies(position: Position) -> list[int]:
    """For each move that `simd_moves` finds, the number of moves after `simd_play` has played it."""
    start = np.array([position] * LANES, np.int64).T
    moves = _moves_by_lane(position, start.copy())[0]
    replies: list[int] = []
    for first in range(0, len(moves), LANES):
        some, lanes = moves[first : first + LANES], start.copy()
        picks = np.resize(some, (LANES, 2)).T
        simd_play(position, lanes, load(picks, 0), load(picks, 1))
        replies += map(len, _moves_by_lane(position, lanes)[: len(some)])
    return replies


def _moves_by_lane(like: Position, lanes: Vectors) -> list[list[tuple[int, int]]]:
    """A move is its group's code and its target bit."""
    rows = np.zeros((MAX_GROUPS * GROUP_ROWS, LANES), np.int64)
    count = simd_moves(like, lanes, rows)
    return [
        [(code, target) for code, *words in groups for word in words if word for target in _bits_of(word)]
        for groups in rows[: count * GROUP_ROWS].T.reshape(LANES, count, GROUP_ROWS).tolist()
    ]


def _bits_of(word: int) -> list[int]:
    return [bit(place) for place in range(64) if word >> place & 1]
