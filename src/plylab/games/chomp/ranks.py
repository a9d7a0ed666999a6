"""Numbers Chomp positions without gaps.

A position is a list of falling row lengths, and its rank is its place in lexicographic order. So every move
lowers the rank, ranks do not depend on the board's width, and positions with the same first row form one
block, within which they follow the rank of the other rows.
"""

from math import comb
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[np.int64]


def block_starts(rows: int, columns: int) -> Integers:
    """Entry [r, w] counts the r-row positions narrower than w: the rank at which width w starts."""
    return np.array(
        [[0, *(comb(width + row, row) for width in range(columns + 1))] for row in range(rows + 1)], np.int64
    )


def rank(lengths: Integers, starts: Integers) -> Integers:
    """The ranks of positions whose row lengths lie along the last axis."""
    return starts[np.arange(lengths.shape[-1], 0, -1), lengths].sum(axis=-1)


def bite(lengths: Integers, row: Integers, column: Integers) -> Integers:
    """Positions after bites, broadcast over all three arguments. A square already eaten changes nothing."""
    bitten = np.arange(lengths.shape[-1]) >= row[..., None]
    return np.where(bitten, np.minimum(lengths, column[..., None]), lengths)
