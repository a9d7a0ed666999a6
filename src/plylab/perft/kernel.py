"""The one perft, for every game.

Counts are kept modulo a number below 2^62, so that nothing overflows. A count that never reached the modulus
is exact as it stands, and `counter` rebuilds the others from several remainders.
"""

from typing import NamedTuple

from plylab.games.hooks import count_two_plies, without_counters
from plylab.games.protocol import Position
from plylab.native.jit import kernel
from plylab.native.memory import Words, prefetch, read_shared, take_ticket
from plylab.perft.rows import Rows, load_position
from plylab.perft.table import MISSING, bucket_and_check, look_up, store

# The words of `Workspace.signals`.
NEXT_ROW, STOP, WRAPPED = range(3)
SIGNALS = 3


class Workspace(NamedTuple):
    """What one thread counts with."""

    modulus: int
    table: Words
    """Shared. Empty for no hashing."""
    signals: Words
    """Shared."""
    expanded: Words
    """One word: how many positions were not found in the table, which measures the work done."""
    moves: Rows
    """A row for each depth, like `buckets` and `checks`."""
    buckets: Rows
    checks: Rows


@kernel
def _perft(position: Position, depth: int, space: Workspace) -> int:
    """For a depth of 2 or more."""
    moves, table = space.moves[depth], space.table
    space.expanded[0] += 1
    if depth == 2:
        return count_two_plies(position, moves, space.moves[1])
    if read_shared(space.signals, STOP):
        return 0
    size, buckets, checks = position.moves(moves), space.buckets[depth], space.checks[depth]
    if len(table):
        for index in range(size):
            child = without_counters(position.play(moves[index]))
            buckets[index], checks[index] = bucket_and_check(table, child, depth - 1)
        for index in range(size):  # in a tight loop of its own, so that the waits for memory overlap
            prefetch(table, buckets[index])
    total = 0
    for index in range(size):
        count = look_up(table, buckets[index], checks[index]) if len(table) else MISSING
        if count == MISSING:
            count = _perft(position.play(moves[index]), depth - 1, space)
            if len(table):
                store(table, buckets[index], checks[index], count)
        total += count
        if total >= space.modulus:
            total -= space.modulus
            space.signals[WRAPPED] = 1
    return total


@kernel
def count_rows(like: Position, rows: Rows, depth: int, space: Workspace, counts: Words) -> None:
    """Write the perft of each row. Threads call this side by side, and each takes the next row in line."""
    while not read_shared(space.signals, STOP):
        row = take_ticket(space.signals, NEXT_ROW)
        if row >= len(rows):
            break
        counts[row] = _perft(load_position(like, rows, row), depth, space)
