"""Every winning first move of every board inside a given one, from a single pass of the sieve."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plylab.games.chomp.ranks import Integers
from plylab.games.chomp.sieve import Sieve


@dataclass(frozen=True)
class Opening:
    rows: int
    columns: int
    winning_moves: tuple[tuple[int, int], ...]
    """Each as its row and column."""
    positions: int
    """All that fit in the board, the empty one included."""
    p_positions: int


def openings(rows: int, columns: int, progress: Callable[[float], None] | None = None) -> list[Opening]:
    """The boards that fit in this one and are no taller than wide. The others are their mirror images."""
    rows, columns = sorted((rows, columns))
    sieve = Sieve(rows, columns)
    # What the first so many rows add to a rank, if they all have the same length.
    upper = np.cumsum([np.zeros_like(sieve.starts[0]), *sieve.starts[:0:-1]], axis=0)
    boards = [(height, width) for height in range(1, rows + 1) for width in range(height, columns + 1)]
    children = [
        (upper[:height, width, None] + upper[height, :width] - upper[:height, :width]).ravel()
        for height, width in boards
    ]
    wins = are_among(np.concatenate(children), sieve.batches(progress))
    wins_by_board = np.split(wins, np.cumsum([len(ranks) for ranks in children]))
    p_positions = sieve.census.cumsum(axis=0).cumsum(axis=1)
    return [
        Opening(
            height,
            width,
            tuple(divmod(square, width) for square in np.flatnonzero(squares).tolist()),
            int(sieve.starts[height, width + 1]),
            int(p_positions[height, width]),
        )
        for (height, width), squares in zip(boards, wins_by_board, strict=False)
    ]


def are_among(ranks: Integers, batches: Iterable[Integers]) -> NDArray[np.bool_]:
    """Which of `ranks` are in one of the sorted batches."""
    order = np.argsort(ranks)
    rising, among = ranks[order], np.zeros(len(ranks), bool)
    for batch in batches:
        near = slice(*np.searchsorted(rising, (batch[0], batch[-1] + 1)))
        among[order[near]] = batch[np.searchsorted(batch, rising[near])] == rising[near]
    return among
