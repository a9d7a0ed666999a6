"""Finds the period with which a sequence of small numbers ends up repeating."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Period(NamedTuple):
    length: int
    start: int
    """The first index from which each value equals the one `length` later."""


def eventual_period(values: NDArray[np.integer] | NDArray[np.bool_], margin: int = 0) -> Period | None:
    """The shortest period that holds from some `start`, with 2 * (start + length) + margin <= len(values)."""
    backwards = "".join(map(chr, values[::-1].tolist()))  # text, since its search takes linear time
    must_repeat = (len(values) + margin + 1) // 2
    length = backwards.find(backwards[:must_repeat], 1)
    if length < 0:
        return None
    misfits = np.flatnonzero(values[:-length] != values[length:])
    return Period(length, int(misfits.max(initial=-1)) + 1)
