"""Finds every P-position (one that the mover loses) of a Chomp board, in rising rank, 64 positions at a time.

The rows are fixed one by one from the top. The level that has `rows` rows left tries each length of its own
top row in turn, and keeps two bit arrays, each indexed by rank:

- `won`, over its `rows` rows: the positions that a bite in a higher row wins;
- `shadow`, over the rows below its top one: those that a bite in its top row wins.

Their union is the next level's `won`, and where that is all ones, the whole block is skipped. A position that
no bite wins is a P-position, and casts a shadow in every level above. docs/impartial.md has more.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from plylab.games.chomp.bit_arrays import append, at, include, set_bit, unite
from plylab.games.chomp.narrow import NARROW_POSITIONS, NARROW_WORDS, NarrowTables, narrow_tables
from plylab.games.chomp.ranks import Integers, block_starts
from plylab.games.chomp.spec import chomp_bytes
from plylab.memory import require_memory
from plylab.native.bits import lowest_index
from plylab.native.jit import inline, kernel

# A longer `won` would fall out of the processor's cache and double the memory. Only its narrow part is built.
_LONGEST_WON = 2**21
_BATCH = 2**16
_JUST_ENTERED = -1

_LEVEL = np.dtype(
    [
        (field, np.int64)
        for field in (
            "won",  # the index of its first word
            "shadow",  # likewise
            "first_rank",  # of the whole position, with the higher rows as they stand
            "bound",  # the length of the row above
            "length",  # of this level's top row
            "casts",  # how many higher levels still need their shadows
        )
    ]
)


class _Work(NamedTuple):
    levels: np.recarray
    words: Integers
    """Holds every level's bit arrays."""
    casts: Integers
    """For each higher level that needs its shadow: what to add to a rank to get its place in `words`."""
    starts: Integers
    narrow: NarrowTables
    longest_won: int
    census: Integers


def check_fits(rows: int, columns: int) -> None:
    require_memory(chomp_bytes(rows, columns), f"solving a {rows}x{columns} Chomp board")


class Sieve:
    """One pass over a board with no more rows than columns."""

    def __init__(self, rows: int, columns: int, longest_won: int = _LONGEST_WON) -> None:
        check_fits(rows, columns)
        self.starts = block_starts(rows, columns)
        self.census = np.zeros((rows + 1, columns + 1), np.int64)
        """The number of P-positions found so far, by their height and width."""
        self._longest_won = max(longest_won, NARROW_POSITIONS)

    def batches(self, progress: Callable[[float], None] | None = None) -> Iterator[Integers]:
        """The ranks of the P-positions, in rising order."""
        work = self._allocate()
        rows = top = len(work.levels) - 1
        while rows <= top:
            found = np.empty(_BATCH + NARROW_POSITIONS, np.int64)
            rows, count = _advance(work, rows, found)
            if count:
                if progress:
                    progress(found[count - 1] / self.starts[-1, -1])
                yield found[:count]

    def _allocate(self) -> _Work:
        levels, used = np.zeros(len(self.starts), _LEVEL).view(np.recarray), 0
        for rows, level in enumerate(levels):
            level.won = used
            used += min(self.starts[rows, -1], self._longest_won) // 64 + 2 * NARROW_WORDS
            level.shadow = used
            handed_down, widened = self.starts[max(rows - 1, 0), -2:]
            used += max(handed_down, min(widened, self._longest_won)) // 64 + 2 * NARROW_WORDS
        words = np.zeros(used, np.int64)
        levels[-1].bound, levels[-1].length = self.starts.shape[1] - 2, _JUST_ENTERED
        words[levels[-1].won] = 1  # with nothing left, the other player has eaten the poison
        casts, narrow = np.zeros(len(levels), np.int64), narrow_tables(self.starts)
        return _Work(levels, words, casts, self.starts, narrow, self._longest_won, self.census)


@kernel
def _advance(work: _Work, rows: int, found: Integers) -> tuple[int, int]:
    """Go on at the level with `rows` rows until `found` is full. Returns where it stopped, and the count."""
    levels, count = work.levels, 0
    while rows < len(levels) and count < _BATCH:
        level = levels[at(rows)]
        if level.length == _JUST_ENTERED:
            count = _settle_narrow(work, rows, found, count)
        if level.length == level.bound:
            rows += 1
            continue
        level.length += 1
        if level.length == level.bound and rows + 1 < len(levels) and _hands_down(work, rows + 1):
            _inherit_shadow(work, rows)
        if not _hands_down(work, rows):
            _widen_shadow(work, rows)
        below = levels[at(rows - 1)]
        below.first_rank = level.first_rank + work.starts[at(rows), at(level.length)]
        if _all_won_below(work, rows):
            continue
        work.casts[at(level.casts)] = 64 * level.shadow - below.first_rank
        below.casts = level.casts + (level.length < level.bound)
        below.bound, below.length = level.length, _JUST_ENTERED
        rows -= 1
    return rows, count


@inline
def _settle_narrow(work: _Work, rows: int, found: Integers, count: int) -> int:
    """Find the P-positions among a level's first few lengths: each is the lowest rank not yet won."""
    levels, words, casts, starts, narrow, _, census = work
    level, top = levels[at(rows)], len(levels) - 1
    won, shadow = level.won, level.shadow
    level.length = min(level.bound, narrow.widths[at(rows)])
    positions = starts[at(rows), at(level.length + 1)]
    for index in range(NARROW_WORDS):
        words[at(shadow + index)] = 0
    index = 0
    while True:
        while words[at(won + index)] == -1 and index < NARROW_WORDS:
            index += 1
        rank = 64 * index + lowest_index(~words[at(won + index)])
        if rank >= positions:
            return count
        entry = narrow.entries[at(rows), at(rank)]
        for word in range(NARROW_WORDS):
            words[at(won + word)] |= entry.parents[word]
            words[at(shadow + word)] |= entry.shadow[word]
        rank += level.first_rank
        for cast in range(level.casts):
            set_bit(words, casts[at(cast)] + rank)
        census[at(top - rows + entry.height), at(entry.width if rows == top else levels[top].length)] += 1
        found[at(count)] = rank
        count += 1


@inline
def _hands_down(work: _Work, rows: int) -> bool:
    """Whether a level skips the last widening of a long shadow, which halves the memory of a square board.

    The skipped part is read only once the next row is at its full length too. It is the last block widened,
    so the next level can take that block into its own shadow just before widening it.
    """
    level = work.levels[at(rows)]
    return level.length == level.bound and work.starts[at(rows - 1), at(level.length + 1)] > work.longest_won


@inline
def _inherit_shadow(work: _Work, rows: int) -> None:
    level, above = work.levels[at(rows)], work.levels[at(rows + 1)]
    last_block = 64 * above.shadow + work.starts[at(rows), at(level.length - 1)]
    include(work.words, level.shadow, last_block, work.starts[at(rows - 1), at(level.length)])


@inline
def _widen_shadow(work: _Work, rows: int) -> None:
    """Let the lower rows be one square wider. A bite in the top row cuts that square off, so bits repeat."""
    level, words, starts = work.levels[at(rows)], work.words, work.starts
    old_end = end = 64 * level.shadow + starts[at(rows - 1), at(level.length)]
    for free_rows in range(rows - 2, -1, -1):
        length = starts[at(free_rows), at(level.length)]
        append(words, end, old_end - length, length)
        end += length


@inline
def _all_won_below(work: _Work, rows: int) -> bool:
    """Build the next level's `won`, and tell whether it is known to leave nothing to find."""
    levels, words, starts, longest_won = work.levels, work.words, work.starts, work.longest_won
    level, below = levels[at(rows)], levels[at(rows - 1)]
    positions = starts[at(rows - 1), at(level.length + 1)]
    if starts[at(rows), at(level.bound + 1)] <= longest_won:
        source = 64 * level.won + below.first_rank - level.first_rank
        return unite(words, below.won, level.shadow, source, positions)
    built = positions if positions <= longest_won else NARROW_POSITIONS
    for index in range(built // 64 + 1):
        words[at(below.won + index)] = 0
    for higher in range(rows, len(levels)):  # this level's `won` was not built: go to its sources
        following = levels[higher - 1]
        if higher > rows and following.length == following.bound and _hands_down(work, higher):
            continue
        source = 64 * levels[higher].shadow + below.first_rank - following.first_rank
        include(words, below.won, source, built)
    return False
