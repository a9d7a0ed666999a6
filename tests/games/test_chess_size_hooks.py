"""Chess's hooks for the perft estimator."""

import random

import numpy as np
import pytest

from plylab.games.chess.fen import START_FEN
from plylab.games.chess.game import Chess
from plylab.studies.estimation.settings import POSITIONS

GAME = Chess()


def fresh():
    return np.zeros(GAME.max_moves, np.int64)


@pytest.mark.parametrize("fen", [fen or START_FEN for fen in POSITIONS.values()])
def test_each_legal_move_is_drawn_by_exactly_one_number(fen, monkeypatch):
    monkeypatch.setattr("plylab.games.chess.random_move.multiply_high", lambda number, _count: number)
    position, choices = GAME.parse(fen), random.Random(2)
    for _ in range(40):
        legal = GAME.legal_moves(position)
        if not legal:
            break
        drawn = [position.draw_move(number, fresh()) for number in range(len(legal))]
        assert sorted(drawn) == [(len(legal), move) for move in sorted(legal)]
        position = GAME.play(position, choices.choice(legal))
