"""The hash table of subtree counts, shared by threads without locks.

A bucket is one cache line of four entries, and an entry is two words: `check ^ count`, then `count`. An entry
that two threads wrote at once therefore matches nothing (Hyatt and Mann). The check is a 64-bit hash of every
field and the depth, independent of the choice of bucket, so a probe finds a wrong count with chance 2^-62.
"""

from plylab.games.protocol import Position
from plylab.native.bits import multiply_high, wrapping_add, wrapping_multiply
from plylab.native.jit import inline
from plylab.native.memory import Words, aligned_zeros
from plylab.native.random import advance, mix

ENTRY_BYTES = 16
MISSING = -1
_BUCKET_WORDS = 8


def new_table(entries: int) -> Words:
    return aligned_zeros(2 * entries // _BUCKET_WORDS * _BUCKET_WORDS)


@inline
def bucket_and_check(table: Words, position: Position, depth: int) -> tuple[int, int]:
    """Two different sums of the scrambled fields, so that sharing a bucket says nothing about the check."""
    plain, weighted, salt = 0, 0, mix(depth)
    for field in range(len(position)):
        salt = advance(salt)
        scrambled = mix(position[field] ^ salt)
        plain = wrapping_add(plain, scrambled)
        weighted = wrapping_add(wrapping_multiply(weighted, 3), plain)
    return multiply_high(weighted, len(table) // _BUCKET_WORDS) * _BUCKET_WORDS, plain


@inline
def look_up(table: Words, bucket: int, check: int) -> int:
    """The stored count, or `MISSING`."""
    for entry in range(bucket, bucket + _BUCKET_WORDS, 2):
        count = table[entry + 1]
        if table[entry] ^ count == check:
            return count
    return MISSING


@inline
def store(table: Words, bucket: int, check: int, count: int) -> None:
    """Fill an empty entry, or else replace the smallest count, which is the cheapest to make again."""
    chosen = bucket
    for entry in range(bucket, bucket + _BUCKET_WORDS, 2):
        if table[entry] == 0:
            chosen = entry
            break
        if table[entry + 1] < table[chosen + 1]:
            chosen = entry
    table[chosen], table[chosen + 1] = check ^ count, count
