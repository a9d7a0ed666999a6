"""The weights of SIMD walks, and how they are learned.

A move's weight is a product of two entries: one for its group's code, and one for its class or, if it has
none, its target bit. Weighing 64 targets one by one would be slow, so those of like weight form a zone.
"""

from typing import NamedTuple

import numpy as np

from plylab.games.hooks import CLASSES
from plylab.native.jit import kernel
from plylab.native.memory import Words
from plylab.native.vectors import LANES, Vectors
from plylab.perft.estimation.task import Floats

KINDS, KIND_SHIFT = 16, 8
"""A group's code is its kind, then eight more bits."""
ZONES, BITS = 4, 64
CELLS = CLASSES + ZONES
TRAIL_ROWS = 4
"""For each ply of a walk: the code and the slot of the move played, then of a second draw, the baseline."""
SLOTS = CLASSES + BITS
"""For each kind: its classes, then its targets."""

_CODES = KINDS << KIND_SHIFT
_CODE_UNIT, _MAX_CODE_WEIGHT = 64, 8.0
_CELL_UNIT, _MAX_CELL_WEIGHT = 128, 16.0
"""No weight passes its limit or the inverse. So in these units, 2,047 moves weigh under 2^31."""
_CODE_PRIOR, _CLASS_PRIOR, _TARGET_PRIOR = 40.0, 10.0, 40.0
"""In updates, the belief in a weight of 1."""
_BORDERS = np.array([-1.0, 0.0, 1.0])
"""Between zones, in standard deviations. For a normal distribution these lose the least (Max, 1960)."""


class Tables(NamedTuple):
    """By ply. A kind's cells are its classes, then its zones."""

    of_code: Words
    of_cell: Words
    bits_of_cell: Words


class Weights:
    def __init__(self, plies: int) -> None:
        priors = np.tile(np.repeat([_CLASS_PRIOR, _TARGET_PRIOR], [CLASSES, BITS]), KINDS)
        self._updates = np.tile(np.concatenate([np.full(_CODES, _CODE_PRIOR), priors]), (plies, 1))
        self._logs = np.zeros_like(self._updates)
        self._round_off()

    def learn(self, trail: Vectors, residuals: Floats) -> None:
        """A walk that came out large played moves that deserve more weight than the baseline draws."""
        gains, updates = np.zeros_like(self._logs), np.zeros_like(self._logs)
        _sum_updates(trail, residuals, gains, updates)
        self._updates += updates
        # The gains say how far the truth is from the weight that was used: for a target, its zone's.
        self._logs += np.clip((gains + updates * (self._used - self._logs)) / self._updates, -1, 1)
        self._round_off()

    def _round_off(self) -> None:
        """Sort the targets into zones, and turn the weights into whole numbers."""
        plies, code_limit, cell_limit = len(self._logs), np.log(_MAX_CODE_WEIGHT), np.log(_MAX_CELL_WEIGHT)
        codes = np.clip(self._logs[:, :_CODES], -code_limit, code_limit)
        slots = np.clip(self._logs[:, _CODES:], -cell_limit, cell_limit).reshape(plies, KINDS, SLOTS)
        classes, targets = slots[..., None, :CLASSES], slots[..., None, CLASSES:]
        uses = self._updates[:, _CODES:].reshape(plies, KINDS, 1, SLOTS)[..., CLASSES:] - _TARGET_PRIOR

        mean = _average(targets, uses)
        borders = mean + _BORDERS[:, None] * np.sqrt(_average((targets - mean) ** 2, uses))
        members = (targets > borders).sum(axis=2, keepdims=True) == np.arange(ZONES)[:, None]
        zones = _average(targets, uses * members)

        used = np.concatenate([classes[:, :, 0], (zones * members).sum(axis=2)], axis=2)
        self._used = np.concatenate([codes, used.reshape(plies, -1)], axis=1)
        cells = np.concatenate([classes[:, :, 0], zones[..., 0]], axis=2)
        bits = np.full(cells.shape, -1)
        bits[..., CLASSES:] = members @ (1 << np.arange(BITS))
        self.tables = Tables(
            _in_units(codes, _CODE_UNIT), _in_units(cells, _CELL_UNIT), bits.reshape(plies, -1)
        )


def _average(values: Floats, counts: Floats) -> Floats:
    """Along the last axis. It is 0 where nothing counts."""
    return (values * counts).sum(axis=-1, keepdims=True) / np.maximum(counts.sum(axis=-1, keepdims=True), 0.5)


def _in_units(logs: Floats, unit: int) -> Words:
    return np.rint(unit * np.exp(logs)).astype(np.int64).reshape(len(logs), -1)


@kernel
def _sum_updates(trail: Vectors, residuals: Floats, gains: Floats, updates: Floats) -> None:
    for walk, residual in enumerate(residuals):
        for ply in range(len(gains)):
            row, lane = (walk // LANES * len(gains) + ply) * TRAIL_ROWS, walk % LANES
            for place, first in enumerate((0, _CODES)):
                played, baseline = first + trail[row + place, lane], first + trail[row + 2 + place, lane]
                if played != baseline:
                    gains[ply, played] += residual
                    gains[ply, baseline] -= residual
                    updates[ply, played] += 0.5
                    updates[ply, baseline] += 0.5
