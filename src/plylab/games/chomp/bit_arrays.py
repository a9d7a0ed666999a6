"""Bit arrays that share one array of words. A place counts bits, and an index counts words.

Reads and writes may run one word past the end of a bit array, so each must be padded.
"""

import numpy as np

from plylab.games.chomp.ranks import Integers
from plylab.native.bits import bit, shift_left, shift_right
from plylab.native.jit import inline


@inline
def at(index: int) -> np.uint64:
    """An index that compiled code need not test for wraparound."""
    return np.uint64(index)


@inline
def set_bit(words: Integers, place: int) -> None:
    words[at(place >> 6)] |= bit(place)


@inline
def _read(words: Integers, index: int, shift: int) -> int:
    """The 64 bits from bit `shift` of word `index` on. Two steps make a shift of 0 safe."""
    high = shift_left(shift_left(words[at(index + 1)], 1), 63 - shift)
    return shift_right(words[at(index)], shift) | high


@inline
def append(words: Integers, end: int, source: int, length: int) -> None:
    """Copy `length` bits from the place `source` to the place `end`. What follows them is spoiled."""
    target, kept = end >> 6, end & 63
    first = shift_left(_read(words, source >> 6, source & 63), kept)
    words[at(target)] = words[at(target)] & ~shift_left(-1, kept) | first
    source += 64 - kept
    for step in range((kept + length - 1) >> 6):
        words[at(target + 1 + step)] = _read(words, (source >> 6) + step, source & 63)


@inline
def include(words: Integers, target: int, source: int, length: int) -> None:
    """Set, from index `target` on, the bits at the place `source`. In place, `unite` would not vectorise."""
    for step in range((length >> 6) + 1):
        words[at(target + step)] |= _read(words, (source >> 6) + step, source & 63)


@inline
def unite(words: Integers, target: int, aligned: int, source: int, length: int) -> bool:
    """Write at index `target` the union of the bits at index `aligned` and at the place `source`.

    Returns whether all `length` of them are set.
    """
    common, last = -1, length >> 6
    for step in range(last):
        union = words[at(aligned + step)] | _read(words, (source >> 6) + step, source & 63)
        words[at(target + step)] = union
        common &= union
    union = words[at(aligned + last)] | _read(words, (source >> 6) + last, source & 63)
    words[at(target + last)] = union
    return common & (union | shift_left(-1, length)) == -1
