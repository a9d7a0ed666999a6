"""Counts moves by the hooks for walks abreast, in plain Python, so that the rules can be set beside them."""

from typing import Any

import numpy as np

from plylab.games.groups import GROUP_ROWS, MAX_GROUPS
from plylab.native.bits import bit
from plylab.native.vectors import LANES, Vectors, load


def replies_abreast(position: Any) -> list[int]:
    """For each move that `list_abreast` finds, the number of moves after `play_abreast` has played it."""
    start = np.array([position] * LANES, np.int64).T
    moves = _moves_by_lane(position, start.copy())[0]
    replies: list[int] = []
    for first in range(0, len(moves), LANES):
        some, lanes = moves[first : first + LANES], start.copy()
        picks = np.resize(some, (LANES, 2)).T
        position.play_abreast(lanes, load(picks, 0), load(picks, 1))
        replies += map(len, _moves_by_lane(position, lanes)[: len(some)])
    return replies


def _moves_by_lane(like: Any, lanes: Vectors) -> list[list[tuple[int, int]]]:
    """A move is its group's code and its target bit."""
    rows = np.zeros((MAX_GROUPS * GROUP_ROWS, LANES), np.int64)
    count = like.list_abreast(lanes, rows)
    return [
        [(code, target) for code, *words in groups for word in words if word for target in _bits_of(word)]
        for groups in rows[: count * GROUP_ROWS].T.reshape(LANES, count, GROUP_ROWS).tolist()
    ]


def _bits_of(word: int) -> list[int]:
    return [bit(place) for place in range(64) if word >> place & 1]
