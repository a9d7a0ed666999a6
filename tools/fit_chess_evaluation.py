"""Fits the weights of the `full` evaluation to labelled positions, and rewrites `games/chess/weights.npz`.

    python tools/fit_chess_evaluation.py labelled.bin 10

The number is that of the passes over the data. As in Peter Osterlund's Texel tuning, scores are compared as
winning chances, so that lopsided positions count little. The descent is Loshchilov and Hutter's AdamW.
"""

import sys
from math import prod
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from plylab.games.chess import inputs, weights
from plylab.games.chess.board import Board
from plylab.games.chess.endings import WHOLE_LEAD, share_of_lead
from plylab.games.chess.game import Chess
from plylab.games.chess.material import USUAL_VALUES
from plylab.games.chess.mobility import mobility_of
from plylab.native.bits import lowest_index, without_lowest
from plylab.native.layers import CLIP, WIDTH
from plylab.perft.rows import Rows, load_position

Floats = NDArray[np.float32]
real = np.float32
compiled = numba.njit(fastmath=True, error_model="numpy")

_POINTS = 220
"""The lead at which the odds of winning are e to 1. While they are fitted, weights count in this unit."""
_OUTPUT_UNIT = _POINTS * weights.OUTPUT_PER_POINT / CLIP**2
_MOST_INPUTS = 34
# Limits on the weights, so that no lane overflows.
_MOST_HIDDEN, _MOST_OUTPUT = (2**15 - 1) // _MOST_INPUTS / CLIP, 127 / _OUTPUT_UNIT
_HELD_OUT_ONE_IN = 60
_BATCH = 4096
_RATE, _WARM_UP_STEPS, _DECAY = 0.005, 200, 0.03
_MOMENTUM_STEP, _VARIANCE_STEP = real(0.1), real(0.002)


class Model(NamedTuple):
    hidden: Floats
    output: Floats
    squares: Floats
    leads: Floats


_SHAPES = Model(
    (inputs.INPUTS, WIDTH), (2 * inputs.STAGES, WIDTH), (inputs.PLACEMENTS, 2), (len(inputs.LEADS), 2)
)


def as_model(flat: Floats) -> Model:
    parts = np.split(flat, np.cumsum([prod(shape) for shape in _SHAPES])[:-1])
    return Model(*(part.reshape(shape) for part, shape in zip(parts, _SHAPES, strict=True)))


@compiled
def _list_inputs(board: Board, active: Rows) -> tuple[int, tuple[int, ...]]:
    """Write each player's inputs, the two pressures first. Returns their number, and the leads."""
    mine, theirs = mobility_of(board), mobility_of(board.pass_turn())
    active[0, 0], active[0, 1] = inputs.pressure_inputs(mine, theirs)
    active[1, 0], active[1, 1] = inputs.pressure_inputs(theirs, mine)
    count, men, planes = 2, board.mine | board.theirs, inputs.planes_of(board)
    while men:
        active[0, count], active[1, count] = inputs.placements(board, planes, lowest_index(men))
        count, men = count + 1, without_lowest(men)
    return count, inputs.leads_of(board, mine, theirs)


@compiled
def squared_error(like: Board, rows: Rows, model: Model, slopes: Model) -> float:
    """The mean over these positions, in winning chances. Its gradient is added to `slopes`."""
    active, layers, total = np.empty((2, _MOST_INPUTS), np.uint64), np.empty((2, WIDTH), real), 0.0
    for row in range(len(rows)):
        board = load_position(like, rows, row)
        count, leads = _list_inputs(board, active)
        stage, early = inputs.stage_of(board), real(inputs.phase_of(board) / inputs.OPENING_PHASE)
        late, value = real(1) - early, real(0)
        for index in range(len(leads)):
            value += real(leads[index]) * (early * model.leads[index, 0] + late * model.leads[index, 1])
        for side in range(2):
            layer, output, sign = layers[side], model.output[2 * stage + side], real(1 - 2 * side)
            layer[:] = 0
            for each in active[side, :count]:
                for lane in range(WIDTH):
                    layer[lane] += model.hidden[each, lane]
            for each in active[side, 2:count]:
                value += sign * (early * model.squares[each, 0] + late * model.squares[each, 1])
            for lane in range(WIDTH):
                layer[lane] = min(max(layer[lane], real(0)), real(1))
                value += layer[lane] * layer[lane] * output[lane]

        share = share_of_lead(board if value >= 0 else board.pass_turn()) / WHOLE_LEAD
        chance = 1 / (1 + np.exp(-value * share))
        miss = chance - 1 / (1 + np.exp(-rows[row, -1] / _POINTS))
        slope, total = real(miss * chance * (1 - chance) * share), total + miss * miss

        for index in range(len(leads)):
            slopes.leads[index, 0] += slope * real(leads[index]) * early
            slopes.leads[index, 1] += slope * real(leads[index]) * late
        for side in range(2):
            layer, output, signed = layers[side], model.output[2 * stage + side], slope * real(1 - 2 * side)
            for lane in range(WIDTH):
                slopes.output[2 * stage + side, lane] += slope * layer[lane] * layer[lane]
                layer[lane] *= real(2) * slope * output[lane] * real(layer[lane] < 1)
            for each in active[side, :count]:
                for lane in range(WIDTH):
                    slopes.hidden[each, lane] += layer[lane]
            for each in active[side, 2:count]:
                slopes.squares[each, 0] += signed * early
                slopes.squares[each, 1] += signed * late
    return total / len(rows)


@compiled
def _descend(flat: Floats, slopes: Floats, mean: Floats, square: Floats, decay: Floats, rate: real) -> None:
    tiny = real(1e-12)  # also keeps unused entries from sinking to the slow, subnormal floats
    for index in range(len(flat)):
        mean[index] += _MOMENTUM_STEP * (slopes[index] + tiny * tiny - mean[index])
        square[index] += _VARIANCE_STEP * (slopes[index] * slopes[index] + tiny - square[index])
        flat[index] -= rate * (mean[index] / np.sqrt(square[index]) + decay[index] * flat[index])
        slopes[index] = 0


def fit(rows: Rows, passes: int, random: np.random.Generator) -> Model:
    flat, slopes, mean, square, decay = np.zeros((5, sum(map(prod, _SHAPES))), real)
    model, gradient, like = as_model(flat), as_model(slopes), Chess.start
    model.hidden[:] = random.normal(0, 0.05, model.hidden.shape)
    model.hidden[inputs.PLACEMENTS :] = 0.1
    model.output[:] = np.outer([1, -1] * inputs.STAGES, random.normal(0, 0.1, WIDTH))
    model.leads[:5] = np.array(USUAL_VALUES[:5])[:, None] / _POINTS
    decay[: -model.leads.size] = _DECAY
    starts = np.concatenate([random.permutation(range(0, len(rows), _BATCH)) for _ in range(passes)])
    for step, start in enumerate(starts):
        squared_error(like, rows[start : start + _BATCH], model, gradient)
        rate = _RATE * min(step / _WARM_UP_STEPS, 1 - step / len(starts))
        _descend(flat, slopes, mean, square, decay, real(rate))
        model.hidden.clip(-_MOST_HIDDEN, _MOST_HIDDEN, out=model.hidden)
        model.output.clip(-_MOST_OUTPUT, _MOST_OUTPUT, out=model.output)
    return model


def main(path: str, passes: str) -> None:
    random, rows = np.random.default_rng(0), np.fromfile(path, np.int64).reshape(-1, len(Board._fields) + 1)
    # Split before shuffling, so that a game's positions stay on one side.
    held_out, training = np.split(rows, [len(rows) // _HELD_OUT_ONE_IN])
    training = training[random.permutation(len(training))]
    model = fit(training, int(passes), random)
    for name, sample in (("training", training[: len(held_out)]), ("held-out", held_out)):
        error = squared_error(Chess.start, sample, model, Model(*map(np.zeros_like, model)))
        print(f"{name}: root mean square error {4 * _POINTS * error**0.5:.1f} points, as if near level")
    units = Model(hidden=CLIP, output=_OUTPUT_UNIT, squares=_POINTS, leads=_POINTS)
    whole = Model(*(np.rint(part * unit).astype(np.int16) for part, unit in zip(model, units, strict=True)))
    np.savez_compressed(weights.FILE, **whole._asdict())
    print(
        *(f"{name}: {pair}" for name, pair in zip(inputs.LEADS, whole.leads.tolist(), strict=True)), sep="\n"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
