"""Tables that let the sieve settle all the narrowest positions of some number of rows in one go."""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from plylab.games.chomp.ranks import Integers, bite, rank

NARROW_WORDS = 8
NARROW_POSITIONS = 64 * NARROW_WORDS

NARROW = np.dtype(
    [
        ("parents", np.int64, NARROW_WORDS),  # a bit for the position itself and each that has a move to it
        ("shadow", np.int64, NARROW_WORDS),  # the lower rows from which a bite in the top row leads to it
        ("height", np.int64),
        ("width", np.int64),
    ]
)


class NarrowTables(NamedTuple):
    widths: Integers
    """For each number of rows, the greatest width within which there are `NARROW_POSITIONS` or fewer."""
    entries: np.recarray
    """A `NARROW` record for each number of rows and each rank."""


def narrow_tables(starts: Integers) -> NarrowTables:
    widths = (starts[:, 1:] <= NARROW_POSITIONS).sum(axis=1) - 1
    entries = np.zeros((len(starts), NARROW_POSITIONS), NARROW)
    entries["parents"][0, 0, 0] = 1
    for rows in range(1, len(starts)):
        table, columns = entries[rows], np.arange(widths[rows] + 1)
        positions = _positions(rows, widths[rows])
        ranks = rank(positions, starts)
        table["height"][ranks] = np.count_nonzero(positions, axis=1)
        table["width"][ranks] = positions[:, 0]
        children = bite(positions[:, None, None], np.arange(rows)[:, None], columns)
        table["parents"] = _bit_matrix(rank(children, starts), ranks[:, None, None])
        widest = positions[:, 0] == widths[rows]
        table["shadow"] = _bit_matrix(
            rank(children[widest, 0], starts), rank(positions[widest, 1:], starts)[:, None]
        )
    return NarrowTables(widths, entries.view(np.recarray))


def _positions(rows: int, width: int) -> Integers:
    return np.array(list(combinations_with_replacement(range(width, -1, -1), rows)))


def _bit_matrix(entry: Integers, bit: Integers) -> Integers:
    matrix = np.zeros((NARROW_POSITIONS, NARROW_POSITIONS), bool)
    matrix[entry, bit] = True
    return np.packbits(matrix, axis=1, bitorder="little").view("<i8")
