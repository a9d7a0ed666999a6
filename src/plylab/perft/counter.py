"""Runs the perft kernel over many positions: threads, progress, Ctrl-C and counts of any size."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from itertools import count as count_from
from math import gcd
from typing import TypeAlias

import numpy as np

from plylab.errors import InputError
from plylab.games.failures import explained
from plylab.games.protocol import Game, Position
from plylab.limits import check_threads
from plylab.memory import affordable, require_memory
from plylab.native.memory import CACHE_LINE_WORDS, Words, aligned_zeros
from plylab.perft.kernel import NEXT_ROW, SIGNALS, STOP, WRAPPED, Workspace, count_rows
from plylab.perft.rows import Rows, children_of
from plylab.perft.table import ENTRY_BYTES, new_table

Progress: TypeAlias = Callable[[float], None]

DEFAULT_HASH_MB = 256
_FIRST_MODULUS = 2**62 - 1
_POLL_SECONDS = 0.1
_UNITS_PER_THREAD = 200
_SMALLEST_UNIT_DEPTH = 4
_NEW_POSITIONS_PER_PLY = 40  # generous, even for chess


class Counter:
    """Counts the subtrees of one game. Its table lasts from call to call, unless a call is interrupted."""

    def __init__(self, game: Game, like: Position, depth: int, hash_mb: int | None, threads: int = 1) -> None:
        """`depth` is that of the whole count. A small one gets a small table, which is quicker to set up.

        Without `hash_mb` the table has the default size, or less if memory is short.
        """
        if hash_mb is None:
            hash_mb = affordable(DEFAULT_HASH_MB * 2**20) // 2**20
        if hash_mb < 0:
            raise InputError(f"the hash size must be 0 or more MB, not {hash_mb}")
        self.game, self.like, self.threads = game, like, check_threads(threads)
        self.entries = min(int(hash_mb * 2**20) // ENTRY_BYTES, _NEW_POSITIONS_PER_PLY ** max(depth - 2, 0))
        require_memory(self.entries * ENTRY_BYTES, f"a hash size of {hash_mb:,} MB")
        self.expanded = 0
        """The work done so far, in positions."""
        self._start_afresh(_FIRST_MODULUS)

    def count(self, rows: Rows, depth: int, progress: Progress | None = None) -> list[int]:
        """The perft of each row."""
        if depth == 0 or not len(rows):
            return [1] * len(rows)
        if depth == 1:
            moves = np.zeros(len(rows), np.int64)
            for _, parents in children_of(self.game, self.like, rows):
                np.add.at(moves, parents, 1)
            return moves.tolist()
        totals, units, owners = [0] * len(rows), rows, np.arange(len(rows))
        while 0 < len(units) < _UNITS_PER_THREAD * self.threads and depth > _SMALLEST_UNIT_DEPTH:
            units, parents = self._split(units)
            owners, depth = owners[parents], depth - 1
        for owner, count in zip(owners.tolist(), self._exact_counts(units, depth, progress), strict=True):
            totals[owner] += count
        return totals

    def _split(self, rows: Rows) -> tuple[Rows, Words]:
        batches = [(new.copy(), parents.copy()) for new, parents in children_of(self.game, self.like, rows)]
        children, parents = map(np.concatenate, zip(*batches, strict=True))
        return children, parents

    def _exact_counts(self, rows: Rows, depth: int, progress: Progress | None) -> list[int]:
        """Count again with further moduli if need be, and join the remainders by the Chinese theorem."""
        counts, product = self._remainders(rows, depth, progress), self._modulus
        if not self._signals[WRAPPED]:
            return counts
        moduli = _coprime_moduli(product)
        while product <= self.game.max_moves**depth:
            self._start_afresh(modulus := next(moduli))
            inverse = pow(product, -1, modulus)
            remainders = self._remainders(rows, depth, progress)
            digits = [
                (new - known) * inverse % modulus for new, known in zip(remainders, counts, strict=True)
            ]
            counts = [known + digit * product for known, digit in zip(counts, digits, strict=True)]
            product *= modulus
        return counts

    def _start_afresh(self, modulus: int) -> None:
        self._table, self._modulus, self._signals = new_table(self.entries), modulus, aligned_zeros(SIGNALS)

    def _remainders(self, rows: Rows, depth: int, progress: Progress | None) -> list[int]:
        counts = np.zeros(len(rows), np.int64)
        spaces = [self._workspace(depth) for _ in range(min(self.threads, len(rows)) or 1)]
        count_rows(self.like, rows[:0], depth, spaces[0], counts)  # compile here, where Ctrl-C is heard
        self._signals[NEXT_ROW] = 0
        with explained(self.game), ThreadPoolExecutor(len(spaces)) as pool:
            try:
                running = {pool.submit(count_rows, self.like, rows, depth, space, counts) for space in spaces}
                while running:
                    finished, running = wait(running, _POLL_SECONDS, FIRST_EXCEPTION)
                    for task in finished:
                        task.result()
                    if running and progress:
                        progress(max(int(self._signals[NEXT_ROW]) - len(spaces), 0) / len(rows))
            except BaseException:
                self._signals[STOP] = 1
                self._start_afresh(self._modulus)  # the threads leave partial counts in the old table
                raise
        self.expanded += sum(int(space.expanded[0]) for space in spaces)
        return counts.tolist()

    def _workspace(self, depth: int) -> Workspace:
        moves, buckets, checks = np.empty((3, depth + 1, self.game.max_moves), np.int64)
        expanded = aligned_zeros(CACHE_LINE_WORDS)  # a line of its own, or the threads would fight over it
        return Workspace(self._modulus, self._table, self._signals, expanded, moves, buckets, checks)


def _coprime_moduli(product: int) -> Iterator[int]:
    for modulus in count_from(_FIRST_MODULUS, -1):
        if gcd(modulus, product) == 1:
            product *= modulus
            yield modulus
