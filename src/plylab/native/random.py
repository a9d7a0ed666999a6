"""SplitMix64 (Steele, Lea and Flood): a hash of one word, and a generator whose whole state is one word.

Draw with `state = advance(state)`, then `below(state, n)` or `fraction(state)`.
"""

from collections.abc import Iterable

from plylab.native.bits import multiply_high, shift_right, word, wrapping_add, wrapping_multiply
from plylab.native.jit import inline

_GOLDEN_RATIO = word(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = word(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = word(0x94D049BB133111EB)


@inline
def mix(bits: int) -> int:
    """Scramble a word. No two words give the same result."""
    bits = wrapping_multiply(bits ^ shift_right(bits, 30), _FIRST_MULTIPLIER)
    bits = wrapping_multiply(bits ^ shift_right(bits, 27), _SECOND_MULTIPLIER)
    return bits ^ shift_right(bits, 31)


@inline
def hash_words(words: Iterable[int]) -> int:
    """A hash of a tuple of words, such as a position."""
    hashed = 0
    for bits in words:
        hashed = mix(wrapping_add(hashed, _GOLDEN_RATIO) ^ bits)
    return hashed


@inline
def advance(state: int) -> int:
    return wrapping_add(state, _GOLDEN_RATIO)


@inline
def below(state: int, limit: int) -> int:
    """A uniform draw from `range(limit)`."""
    return multiply_high(mix(state), limit)


@inline
def fraction(state: int) -> float:
    """A uniform draw from [0, 1)."""
    return shift_right(mix(state), 11) * 2.0**-53
