"""Fits backgammon's evaluation by self-play, and prints the weights for `games/backgammon/weights.py`.

    python tools/fit_backgammon.py        # about 20 seconds

Each round plays games one move deep with the weights so far, then refits them by logistic regression to
TD(lambda) targets (Sutton; Tesauro).
"""

import numpy as np
from scipy.special import expit

from plylab.games.backgammon.evaluation import contact_features, has_contact, race_features, winning_chance
from plylab.games.backgammon.game import Backgammon
from plylab.games.backgammon.weights import CONTACT_WEIGHTS, RACE_WEIGHTS
from plylab.native.jit import inline, kernel
from plylab.native.random import advance, below, fraction

ROUNDS = 20
POSITIONS = 150_000
LAMBDA = 0.8
EXPLORATION = 0.04  # the share of random moves, so that the model also sees positions that it would avoid
RIDGE = 1e-2
SAMPLE = np.dtype(
    [
        ("contact", np.bool_),
        ("features", np.float64, (len(CONTACT_WEIGHTS), 2)),
        ("target", np.float64),  # the mover's chance after the best move
        ("line_ends", np.bool_),  # the next sample does not follow from that move
    ]
)


@inline
def store(sample, mine, theirs):
    for index in range(len(mine)):
        sample.features[index, 0], sample.features[index, 1] = mine[index], theirs[index]


@kernel
def play(start, race, contact, seed, moves, samples):
    board = start
    for sample in samples:
        mine, theirs = board.mine(), board.theirs()
        sample.contact = has_contact(mine, theirs)
        if sample.contact:
            store(sample, contact_features(mine, theirs), contact_features(theirs, mine))
        else:
            store(sample, race_features(mine, theirs), race_features(theirs, mine))
        seed, roll = advance(seed), 0
        draw = fraction(seed) - board.roll_chance(0)
        while draw > 0 and roll + 1 < board.roll_count():
            roll += 1
            draw -= board.roll_chance(roll)
        rolled = board.after_roll(roll)
        count, sample.target = rolled.moves(moves), -1.0
        for move in moves[:count]:
            child = rolled.play(move)
            chance = (
                1 - winning_chance(child.mine(), child.theirs(), race, contact) if child.their_pips else 1
            )
            if chance > sample.target:
                board, sample.target = child, chance
        seed = advance(seed)
        sample.line_ends = board.their_pips == 0 or fraction(seed) < EXPLORATION
        if sample.line_ends:
            seed = advance(seed)
            board = rolled.play(moves[below(seed, count)]) if board.their_pips else start
            board = board if board.their_pips else start
    for index in range(len(samples) - 2, -1, -1):
        if not samples[index].line_ends:
            samples[index].target += LAMBDA * (1 - samples[index + 1].target - samples[index].target)


def refit(weights, samples):
    """A few steps of Newton's method, from the weights so far."""
    inputs, flat = samples["features"][:, : len(weights)].reshape(len(samples), -1), weights.ravel()
    for _ in range(3):
        chances = expit(inputs @ flat)
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + RIDGE * np.eye(len(flat))
        flat = flat + np.linalg.solve(curvature, inputs.T @ (samples["target"] - chances) - RIDGE * flat)
    return flat.reshape(weights.shape)


def main():
    race, contact = (
        np.array([(-0.5, 0.5) if name == "pips" else (0.0, 0.0) for name in names])
        for names in (RACE_WEIGHTS, CONTACT_WEIGHTS)
    )
    moves = np.empty(Backgammon.max_moves, np.int64)
    for seed in range(ROUNDS):
        samples = np.zeros(POSITIONS * (4 if seed == ROUNDS - 1 else 1), SAMPLE)
        play(Backgammon.start, race, contact, seed, moves, samples)
        race, contact = refit(race, samples[~samples["contact"]]), refit(contact, samples[samples["contact"]])
    for title, names, weights in (("RACE", RACE_WEIGHTS, race), ("CONTACT", CONTACT_WEIGHTS, contact)):
        rows = (
            f'    "{name}": ({mine:.4g}, {theirs:.4g}),'
            for name, (mine, theirs) in zip(names, weights, strict=True)
        )
        print(f"{title}_WEIGHTS = {{", *rows, "}", sep="\n")


if __name__ == "__main__":
    main()
