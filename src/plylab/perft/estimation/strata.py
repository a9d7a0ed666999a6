"""Where guided walks start: the exact frontier some plies down, with a predicted size for each position."""

from dataclasses import dataclass

import numpy as np

from plylab.games.hooks import size_features
from plylab.games.protocol import MoveBuffer, Position
from plylab.native.jit import kernel
from plylab.native.memory import Words
from plylab.perft.estimation.task import Floats, Indices, Task
from plylab.perft.estimation.walks import walk_from_each
from plylab.perft.frontier import Frontier
from plylab.perft.rows import Rows, load_position

MAX_FEATURES = 32
_MAX_FRONTIER_BYTES = 2**29
_MAX_PATHS = 2**62
"""What a word holds, less a margin for rounding."""
_CHUNK_ROWS = 2**13
_RIDGE = 3.0
"""In walks. It holds the coefficient of a feature near 0 until the walks say otherwise."""
_MAX_RESIDUAL = 3.0
_MIN_SHARE = 0.02
"""No position is predicted to be smaller than this share of the average, so that all stay within reach."""


@dataclass(frozen=True)
class Strata:
    """Transpositions are merged within each root move, so that every walk belongs to one."""

    ply: int
    rows: Rows
    paths: Words
    root_moves: Indices
    branching: Words
    """Each position's number of moves. Finished games are left out."""

    def next_ply_by_move(self, root_moves: int) -> list[int]:
        """The exact perft one ply on."""
        counts = [0] * root_moves
        for move in np.unique(self.root_moves).tolist():
            own = self.root_moves == move
            counts[move] = int(self.paths[own] @ self.branching[own])
        return counts


def grow_strata(task: Task, most_positions: int) -> Strata:
    """The deepest frontier that takes no more than this many positions to build, short of the last ply."""
    game, root = task.game, task.root
    frontiers = [Frontier.at(game, game.play(root, move)) for move in game.legal_moves(root)]
    ply, random = 1, task.random("strata")
    while True:
        branching = [walk_from_each(task, each.rows, 1, 1, random)["total"] for each in frontiers]
        children = sum(counts.sum() for counts in branching)
        paths = sum(each.paths @ counts for each, counts in zip(frontiers, branching, strict=True))
        most_positions -= children
        too_large = children * 8 * len(root) > _MAX_FRONTIER_BYTES or paths * game.max_moves > _MAX_PATHS
        if ply == task.depth - 1 or most_positions < 0 or too_large or not children:
            break
        frontiers, ply = [each.advance() if len(each) else each for each in frontiers], ply + 1
    moves = np.concatenate(branching).astype(np.int64)
    owners = np.repeat(np.arange(len(frontiers)), [len(each) for each in frontiers])
    rows = np.concatenate([each.rows[counts > 0] for each, counts in zip(frontiers, branching, strict=True)])
    alive = moves > 0
    return Strata(
        ply, rows, np.concatenate([each.paths for each in frontiers])[alive], owners[alive], moves[alive]
    )


def features_of(task: Task, rows: Rows) -> Floats:
    features = np.empty((len(rows), MAX_FEATURES))
    return features[:, : _fill_features(task.root, rows, task.move_buffer(), task.move_buffer(), features)]


@kernel
def _fill_features(root: Position, rows: Rows, moves: MoveBuffer, replies: MoveBuffer, out: Floats) -> int:
    count = 0
    for row in range(len(rows)):
        count = size_features(load_position(root, rows, row), moves, replies, out[row])
    return count


class SizeModel:
    """A log-linear guess at a position's perft, fitted to walks as a gamma regression."""

    def __init__(self, features: Floats, average: float) -> None:
        self._centre, self._average = features.mean(axis=0), average
        self._coefficients = np.zeros(1 + features.shape[1])

    def predict(self, features: Floats) -> Floats:
        slopes = self._coefficients[1:]
        exponents = features @ slopes + (self._coefficients[0] - self._centre @ slopes)
        return self._average * np.exp(np.clip(exponents, np.log(_MIN_SHARE), -2 * np.log(_MIN_SHARE)))

    def predict_rows(self, task: Task, rows: Rows) -> Floats:
        chunks = (rows[first : first + _CHUNK_ROWS] for first in range(0, len(rows), _CHUNK_ROWS))
        return np.concatenate([self.predict(features_of(task, chunk)) for chunk in chunks])

    def improve(self, features: Floats, starts: Indices, ratios: Floats) -> None:
        """One step of Fisher scoring, from walks that began at `starts` and their values over the guesses."""
        walks = np.bincount(starts, minlength=len(features))
        residuals = np.bincount(starts, np.minimum(ratios - 1, _MAX_RESIDUAL), len(features))
        seen = walks > 0
        design = np.column_stack([np.ones(seen.sum()), features[seen] - self._centre])
        information = design.T @ (design * walks[seen, None]) + _RIDGE * np.eye(design.shape[1])
        self._coefficients += np.linalg.solve(information, design.T @ residuals[seen])
