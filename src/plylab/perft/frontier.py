"""The distinct positions at one ply, each with the number of move sequences that lead to it.

They are far fewer than the sequences, so they serve as work units for a deep count and as strata for an
estimate. Positions are merged by comparing every field, never by a hash alone.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from plylab.errors import InputError
from plylab.games.protocol import Game, Position
from plylab.memory import affordable, require_memory
from plylab.native.bits import multiply_high
from plylab.native.jit import kernel
from plylab.native.memory import Words, prefetch
from plylab.native.random import mix
from plylab.perft.rows import Rows, as_rows, check_countable, children_of

MAX_FRONTIER_MB = 4096
_MOST_PATHS = 2**62
_MERGE_BATCH_ROWS = 1 << 14
_SLOTS_PER_ROW = 1.5
_LEAST_GROWTH = 1.25
_PREFETCH_DISTANCE = 16


class FrontierTooLargeError(InputError):
    """The next ply would pass the memory limit, or its multiplicities would not fit a word."""


@dataclass(frozen=True)
class Frontier:
    game: Game
    like: Position
    """A position of the right class, for `rows.load_position`."""
    ply: int
    rows: Rows
    """In the order first seen, so siblings are neighbours."""
    paths: Words
    """How many move sequences lead to each row. Their sum is perft(ply)."""

    @classmethod
    def at(cls, game: Game, position: Position, ply: int = 0) -> Self:
        """The frontier `ply` plies after `position`."""
        check_countable(game)
        frontier = cls(game, position, 0, as_rows([position]), np.ones(1, np.int64))
        for _ in range(ply):
            frontier = frontier.advance()
        return frontier

    def __len__(self) -> int:
        return len(self.rows)

    def rows_within(self, megabytes: int) -> int:
        """How many positions fit, with their multiplicities."""
        return megabytes * 2**20 // (8 * (len(self.like) + 1))

    def advance(self, max_mb: int = MAX_FRONTIER_MB, progress: Callable[[float], None] | None = None) -> Self:
        """The frontier one ply on. `max_mb` limits its rows and multiplicities."""
        width = len(self.like)
        most_rows = self.rows_within(max_mb)
        row_bytes = 8 * (width + 1) + int(4 * _SLOTS_PER_ROW)
        merged, total = _RowSet(0, width), 0.0
        for children, parents in children_of(self.game, self.like, self.rows):
            paths = self.paths[parents]
            total += paths.sum(dtype=float)
            if total > _MOST_PATHS:
                raise FrontierTooLargeError(f"over 2^62 move sequences reach ply {self.ply + 1}")
            if merged.size + len(children) > len(merged.rows):
                # Room for as many again from the parents to come, which makes a second move rare.
                expected = (merged.size + len(children)) * len(self) // (int(parents[-1]) + 1)
                wanted = min(max(expected, 2 * merged.size), most_rows)
                room = max(affordable(wanted * row_bytes) // row_bytes, int(_LEAST_GROWTH * merged.size))
                require_memory(room * row_bytes, f"listing the positions at ply {self.ply + 1}")
                merged = merged.moved(min(room, wanted) + len(children))
            merged.add(children, paths)
            if merged.size > most_rows:
                raise FrontierTooLargeError(f"the positions at ply {self.ply + 1} need over {max_mb:,} MB")
            if progress and len(parents):
                progress(parents[-1] / len(self))
        return type(self)(self.game, self.like, self.ply + 1, *merged.contents())


class _RowSet:
    """Rows in order of arrival, found again through an open-addressed index."""

    def __init__(self, capacity: int, width: int) -> None:
        self.rows = np.empty((capacity, width), np.int64)
        self.size = 0
        self._paths = np.empty(capacity, np.int64)
        self._slots = np.zeros(int(capacity * _SLOTS_PER_ROW) + 1, np.uint32)  # a row's number plus 1

    def add(self, rows: Rows, paths: Words) -> None:
        homes = np.empty(len(rows), np.int64)
        self.size = _merge(rows, paths, homes, self.rows, self._paths, self._slots, self.size)

    def contents(self) -> tuple[Rows, Words]:
        return self.rows[: self.size], self._paths[: self.size]

    def moved(self, capacity: int) -> "_RowSet":
        larger = _RowSet(capacity, self.rows.shape[1])
        rows, paths = self.contents()
        for first in range(0, self.size, _MERGE_BATCH_ROWS):
            larger.add(rows[first : first + _MERGE_BATCH_ROWS], paths[first : first + _MERGE_BATCH_ROWS])
        return larger


@kernel
def _merge(
    new: Rows, new_paths: Words, homes: Words, rows: Rows, paths: Words, slots: NDArray[np.uint32], size: int
) -> int:
    """Add `new` to the first `size` of `rows`, and return the new size."""
    width = new.shape[1]
    for row in range(len(new)):
        hashed = 0
        for field in range(width):
            hashed = mix(hashed ^ new[row, field])
        homes[row] = multiply_high(hashed, len(slots))
    for row in range(len(new)):
        prefetch(slots, homes[min(row + _PREFETCH_DISTANCE, len(new) - 1)])
        slot = homes[row]
        while slots[slot]:
            found, field = int(slots[slot]) - 1, 0
            while field < width and rows[found, field] == new[row, field]:
                field += 1
            if field == width:
                paths[found] += new_paths[row]
                break
            slot = slot + 1 if slot + 1 < len(slots) else 0
        else:
            for field in range(width):
                rows[size, field] = new[row, field]
            paths[size] = new_paths[row]
            size += 1
            slots[slot] = size
    return size
