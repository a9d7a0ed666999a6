"""Guided walks: a move is drawn with a chance near its share of the subtree, so that walks come out alike.

A walk's value is one over the chance of its sequence. That is unbiased for any positive weights, so they may
be learned. A move's weight is a product of table entries, one for each of its traits and the plies left.
"""

import math
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from plylab.games.hooks import DEAD_END, count_moves, move_traits, take_notes
from plylab.games.protocol import Move, MoveBuffer, Position
from plylab.memory import require_memory
from plylab.native.jit import inline, kernel
from plylab.native.memory import Words, aligned_zeros, prefetch
from plylab.native.random import advance, fraction
from plylab.perft.estimation.task import Floats, Indices, Task, new_state
from plylab.perft.rows import Rows, load_position

TRAITS = 4
MIN_NOTES = 128
"""The notes have this many words, or `Game.max_moves` if that is more. They start as zeros."""
ROW_ENTRIES = 128
_ENTRIES_A_CACHE_LINE = 32
_BYTES_AN_ENTRY = 10  # in both arrays of a `Guide`
_TABLE_BITS = range(16, 20)
_STAGGER = 37 * _ENTRIES_A_CACHE_LINE
"""Spare entries after each table, or the busy ends of all tables would fight for the same cache sets."""
_PLIES_BY_KIND = 4
"""Further down, positions are of too many kinds to learn about, and all share one row."""
_UNIT = 1024
"""The table entry that stands for a weight of 1. Whole numbers make every move's chance exact."""
_MAX_WEIGHT = 32.0
"""No weight passes this or its inverse, which keeps every move within reach."""
_SPARE_BITS = 16
"""Dropped from a product of entries, so that sums of them fit a float. The least is still 16."""
MAX_RESIDUAL = 2.0
"""A residual is a walk's value over the expected one, less 1. Larger ones are clipped to this."""
_RATE = 2.0
"""Half of an entry's updates are a baseline's, so this makes its steps those of a running mean."""
_PRIOR_UPDATES = (40.0, 100.0, 20.0, 40.0)
"""The belief in a weight of 1, by trait. The second has many entries, each rarely seen."""


class Guide(NamedTuple):
    weights: NDArray[np.uint16]
    """By plies left, trait and the trait's value, in units of `_UNIT`."""
    memory: NDArray[np.float32]
    """For each entry: its unrounded weight less 1, and how often it has been adjusted."""


class Starts(NamedTuple):
    """Where walks begin. Equal rows should be neighbours, since they then share their move lists."""

    rows: Indices
    points: Floats
    """Each is uniform on [0, 1), and picks the first moves as it would pick digits."""
    spacings: Floats
    """The distance to the next point of the same batch. Evenly spaced points spread evenly over the moves."""


class _Scratch(NamedTuple):
    """All but `notes` have a row for each number of plies left."""

    notes: MoveBuffer
    moves: Rows
    cumulative: Rows
    """The running sum of the moves' weights, after a leading 0."""
    counts: Words
    chosen: Words
    trail: Rows
    """The table entries of the move played, then those of a baseline."""


class Walker(Protocol):
    """A guide, with the walks that it steers."""

    def walk(self, rows: Rows, starts: Starts, random: np.random.Generator, batches: int = 1) -> Floats:
        """The value of a walk from each start. The starts of independent `batches` take turns."""

    def learn(self, rows: Rows, starts: Starts, random: np.random.Generator, expected: Floats) -> Floats:
        """Like `walk`, and the guide learns from how the values differ from the `expected` ones."""


class ScalarWalker:
    """One walk at a time, which suits any game."""

    def __init__(self, task: Task, plies: int, pilot_walks: int) -> None:
        """It starts with equal weights, in tables as large as the pilot can fill."""
        bits = min(max(pilot_walks.bit_length() - 2, _TABLE_BITS[0]), _TABLE_BITS[-1])
        shape = (plies + 1, TRAITS, 2**bits + _STAGGER)
        require_memory(_BYTES_AN_ENTRY * math.prod(shape), f"learning to guide walks of {plies} plies")
        weights = aligned_zeros(math.prod(shape) // 4).view(np.uint16).reshape(shape)
        weights[:] = _UNIT
        memory = np.zeros((*shape, 2), np.float32)
        weights[:, 2, DEAD_END], memory[:, 2, DEAD_END, 0] = _UNIT / _MAX_WEIGHT, 1 / _MAX_WEIGHT - 1
        self._task, self.guide = task, Guide(weights, memory)

    def walk(self, rows: Rows, starts: Starts, random: np.random.Generator, batches: int = 1) -> Floats:
        return self.learn(rows, starts, random, np.empty(0))

    def learn(self, rows: Rows, starts: Starts, random: np.random.Generator, expected: Floats) -> Floats:
        plies, most = len(self.guide.weights), self._task.game.max_moves
        shapes = max(most, MIN_NOTES), (plies, most), (plies, most + 1), plies, plies, (plies, 2, TRAITS)
        scratch, values = (
            _Scratch(*(np.zeros(shape, np.int64) for shape in shapes)),
            np.empty(len(starts.rows)),
        )
        _guided_walks(self._task.root, rows, starts, expected, self.guide, scratch, new_state(random), values)
        return values


@kernel
def _guided_walks(
    root: Position,
    rows: Rows,
    starts: Starts,
    expected: Floats,
    guide: Guide,
    scratch: _Scratch,
    state: int,
    values: Floats,
) -> None:
    learning, row = len(expected) > 0, 0
    for index in range(len(values)):
        position, plies = load_position(root, rows, starts.rows[index]), len(guide.weights) - 1
        point, value = starts.points[index], 1.0
        retracing = index > 0 and starts.rows[index] == starts.rows[index - 1] and not learning
        while plies > 1:
            moves, cumulative = scratch.moves[plies], scratch.cumulative[plies]
            if not retracing:
                tables = guide.weights[plies]
                kind = take_notes(position, scratch.notes)
                by_kind = plies >= len(guide.weights) - _PLIES_BY_KIND
                row = kind & tables.shape[1] - _STAGGER - 1 if by_kind else 0
                scratch.counts[plies] = _weigh(position, tables, row, moves, scratch.notes, cumulative)
            count = scratch.counts[plies]
            if count == 0:
                break
            if value * starts.spacings[index] >= 1:  # no other point comes here, and its digits run out
                state = advance(state)
                point = fraction(state)
            chosen, point, odds = _pick(cumulative, count, point)
            value *= odds
            retracing = retracing and chosen == scratch.chosen[plies]
            scratch.chosen[plies] = chosen
            if learning:
                state = advance(state)
                for side, pick in enumerate((chosen, _pick(cumulative, count, fraction(state))[0])):
                    for trait, entry in enumerate(_entries(position, moves[pick], row, scratch.notes)):
                        scratch.trail[plies, side, trait] = entry
                        prefetch(guide.memory[plies, trait, entry], 0)
            position, plies = position.play(moves[chosen]), plies - 1
        values[index] = value * count_moves(position, scratch.moves[0])
        if learning:
            _learn(guide, scratch.trail, plies + 1, min(values[index] / expected[index] - 1, MAX_RESIDUAL))


@inline
def _entries(position: Position, move: Move, row: int, notes: MoveBuffer) -> tuple[np.uint64, ...]:
    first, second, third, fourth = move_traits(position, move, notes)
    in_row = np.uint64(row ^ second & ROW_ENTRIES - 1)
    return np.uint64(first & 0xFFFF), in_row, np.uint64(third & 0xFFFF), np.uint64(fourth & 0xFFFF)


@inline
def _weigh(
    position: Position,
    tables: NDArray[np.uint16],
    row: int,
    moves: MoveBuffer,
    notes: MoveBuffer,
    cumulative: Rows,
) -> int:
    """List the moves and the running sum of their weights, and return their number."""
    for entry in range(0, ROW_ENTRIES, _ENTRIES_A_CACHE_LINE):
        prefetch(tables[1], row ^ entry)  # it arrives while the moves are listed
    count, total = position.moves(moves), np.int64(0)
    for index in range(count):
        first, second, third, fourth = _entries(position, moves[np.uint64(index)], row, notes)
        weight = np.int64(tables[0, first]) * np.int64(tables[1, second])
        total += weight * (np.int64(tables[2, third]) * np.int64(tables[3, fourth])) >> _SPARE_BITS
        cumulative[np.uint64(index + 1)] = total
    return count


@inline
def _pick(cumulative: Rows, count: int, point: float) -> tuple[int, float, float]:
    """The move in whose share of [0, 1) the point lies, where in that share it lies, and 1 / the share."""
    total, chosen = float(cumulative[count]), 0
    goal = np.int64(point * total)
    while count > 1:  # a binary search without branches to mispredict
        half = count >> 1
        chosen += half if cumulative[np.uint64(chosen + half)] <= goal else 0
        count -= half
    per_weight = 1 / (cumulative[chosen + 1] - cumulative[chosen])
    return chosen, (point * total - cumulative[chosen]) * per_weight, total * per_weight


@inline
def _learn(guide: Guide, trail: Rows, last_ply: int, residual: float) -> None:
    """A walk that came out large played moves that deserve more weight than a second draw, the baseline.

    This is a stochastic gradient step on the cross-entropy between the true shares and the weights.
    """
    for plies in range(last_ply, len(trail)):
        for trait, prior in enumerate(_PRIOR_UPDATES):
            if trail[plies, 0, trait] == trail[plies, 1, trait]:
                continue
            for side in range(2):
                entry = trail[plies, side, trait]
                excess, updates = guide.memory[plies, trait, entry, 0], guide.memory[plies, trait, entry, 1]
                step = _RATE * (-residual if side else residual) / (prior + updates)
                weight = min(max((1 + excess) * (1 + step), 1 / _MAX_WEIGHT), _MAX_WEIGHT)
                guide.memory[plies, trait, entry, 0] = weight - 1
                guide.memory[plies, trait, entry, 1] = updates + 1
                guide.weights[plies, trait, entry] = weight * _UNIT
