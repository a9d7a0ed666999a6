"""The shortcut for the last two plies, against playing every move and listing every reply."""

import random
import warnings

import numpy as np

from plylab.errors import IllegalError
from plylab.games.chess.game import Chess
from plylab.perft.counter import Counter
from plylab.perft.frontier import Frontier
from plylab.perft.rows import as_rows, children_of, load_position

GAME = Chess(chess960=True)


def random_position(rng):
    """Scattered pieces: far more pins, checks, promotions and odd castling than games have."""
    while True:
        cells, rights = ["1"] * 64, ""
        for letters, back_rank in (("KRRPPPPNBRQ", 56), ("krrppppnbrq", 0)):
            for square in rng.sample(range(8, 56), rng.randrange(1, 12)):
                cells[square] = rng.choice(letters[3:])
            if rng.random() < 0.6:
                left, king, right = sorted(rng.sample(range(back_rank, back_rank + 8), 3))
                cells[left], cells[king], cells[right] = letters[1], letters[0], letters[2]
                rights += "kq" if back_rank == 0 else "KQ"
            else:
                cells[rng.randrange(64)] = letters[0]
        ranks = "/".join("".join(cells[first : first + 8]) for first in range(0, 64, 8))
        try:
            with warnings.catch_warnings(action="ignore"):
                return GAME.parse(f"{ranks} {rng.choice('wb')} {rights or '-'}")
        except IllegalError:
            continue


def test_it_agrees_on_scattered_positions_and_those_that_follow():
    rng, counter = random.Random(1), Counter(GAME, GAME.start, 2, hash_mb=0)
    seeds = as_rows(random_position(rng) for _ in range(2000))
    rows = Frontier(GAME, GAME.start, 0, seeds, np.ones(len(seeds), np.int64)).advance().rows
    expected = np.zeros(len(rows), np.int64)
    for children, parents in children_of(GAME, GAME.start, rows):
        np.add.at(expected, parents, counter.count(children, 1))
    wrong = np.flatnonzero(counter.count(rows, 2) != expected)
    assert len(rows) > 20_000
    assert [GAME.fen(load_position(GAME.start, rows, row)) for row in wrong[:5]] == []
