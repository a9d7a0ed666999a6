"""The rules for vectors of positions, against the rules for one."""

import random

import numpy as np
import pytest

from plylab.games.chess.fen import START_FEN
from plylab.games.chess.game import Chess
from plylab.games.hooks import GROUP_ROWS, MAX_GROUPS
from plylab.native.jit import kernel
from plylab.native.vectors import LANES, load
from plylab.studies.estimation.settings import POSITIONS

GAME = Chess()
BOARD_FIELDS = 8
FENS = [
    *(fen or START_FEN for fen in POSITIONS.values()),
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
    "8/8/8/8/k1p4R/8/1P1P4/4K3 w - - 0 1",  # en passant would uncover a check along the rank
    "8/8/8/2k5/2p1p3/8/3P4/4K3 w - - 0 1",  # or take the pawn that gives one
    "k7/8/8/8/2p1p3/8/3P2B1/4K3 w - - 0 1",
    "qR1K3R/8/8/8/8/8/8/4k3 w - - 0 1",
    "1r2k1r1/8/8/8/8/8/8/qR1K2R1 w GBgb - 0 1",  # Chess960, with a pinned rook
    "rk5r/8/8/8/8/8/8/R5KR w HAha - 0 1",
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
    "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
]


@kernel
def _list(like, lanes, groups):
    return like.simd_moves(lanes, groups)


@kernel
def _play(like, lanes, moves):
    like.simd_play(lanes, load(moves, 0), load(moves, 1))


def moves_by_lane(like, lanes):
    groups = np.zeros((MAX_GROUPS * GROUP_ROWS, LANES), np.int64)
    count = _list(like, lanes, groups)
    by_lane = groups[: count * GROUP_ROWS].T.reshape(LANES, count, GROUP_ROWS).tolist()
    bits = (1 << np.arange(64)).tolist()
    return [
        [(code, bit) for code, *words in own for word in words if word for bit in bits if word & bit]
        for own in by_lane
    ]


def children(like, fields, moves):
    found = []
    for first in range(0, len(moves), LANES):
        lanes, some = np.repeat(fields[:, None], LANES, axis=1), moves[first : first + LANES]
        _play(like, lanes, np.resize(some, (LANES, 2)).T.copy())
        found += lanes.T.tolist()[: len(some)]
    return found


def play_and_compare(fens, plies, choices):
    """Each lane has a game of its own, and stays at its end."""
    positions = [GAME.parse(fen) for fen in fens]
    lanes, like = np.array(positions).T.copy(), positions[0]
    for _ in range(plies):
        for lane, moves in enumerate(moves_by_lane(like, lanes)):
            after = [GAME.play(positions[lane], move) for move in GAME.legal_moves(positions[lane])]
            found = children(like, lanes[:, lane], moves)
            boards = [tuple(child[:BOARD_FIELDS]) for child in found]
            assert sorted(boards) == sorted(child[:BOARD_FIELDS] for child in after), fens[lane]
            if after:
                positions[lane] = choices.choice(after)
                lanes[:, lane] = found[boards.index(positions[lane][:BOARD_FIELDS])]


@pytest.mark.parametrize(("games", "plies"), [(60, 3), (6, 60)])
def test_random_games_have_the_same_moves(games, plies):
    choices = random.Random(1)
    for _ in range(games):
        play_and_compare(choices.choices(FENS, k=LANES), plies, choices)


@pytest.mark.parametrize("suite", ["perftsuite", "chess960", "ferdy_double_checks"])
def test_games_from_published_suites_have_the_same_moves(suite, reference_data):
    lines = (reference_data / "perft" / f"{suite}.epd").read_text().splitlines()
    fens, choices = (
        [" ".join(line.split(";")[0].split()[:4]) for line in lines if "/" in line],
        random.Random(2),
    )
    for _ in range(15):
        play_and_compare(choices.choices(fens, k=LANES), 6, choices)
