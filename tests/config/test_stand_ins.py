"""The config checks games and positions without numba. Its verdicts must be those of the real readers."""

import random

import pytest

from plylab import InputError
from plylab.games.loader import load_game
from plylab.pipeline.config.games import known_game
from plylab.pipeline.config.positions import is_start

GAMES = """
    stones stones:0 stones:x stones:10 stones:1e8 stones:9,divides=start stones:9,divides=end
    stones:9,take=1,62 stones:9,take=1,63 stones:9,take=squares stones:9,take=sqares stones:9,colour=red
    stones:9,take=squares,divides=start coins coins:62 coins:63 coins:9,play=Misere coins:9,play=hard
    coins:9,take=0 chomp chomp:0x3 chomp:31x31 chomp:31x32 Connect4 connect4:8x7 connect4:8x8
    connect4,play=normal chess chess:960 chess:961 tictactoe tictactoe:4 backgammon backgammon,cube=on go
"""
FENS = (
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "B6b/8/8/8/2K5/5k2/8/b6B b - - 0 1",
    "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9",
    "QQQQQQ2/8/8/8/8/8/5ppp/K5bk b - e3",
)


def accepts(read, text):
    try:
        read(text)
    except InputError:
        return False
    return True


@pytest.mark.parametrize("game", GAMES.split())
def test_the_config_accepts_just_the_games_that_can_be_searched(game):
    assert accepts(known_game, game) == accepts(lambda name: load_game(name).check_compilable(), game)


@pytest.mark.filterwarnings("ignore:.*is dropped")
def test_every_position_that_the_config_accepts_can_be_read():
    chess, dice, accepted = load_game("chess"), random.Random(1), 0
    assert all(accepts(is_start, fen) for fen in FENS)
    for _ in range(3000):
        fen = dice.choice(FENS)
        at = dice.randrange(len(fen))
        fen = fen[:at] + dice.choice(["", *"KkQRPpwb01389/ -~+"]) + fen[at + dice.randrange(2) :]
        if accepts(is_start, fen):
            accepted += 1
            assert accepts(chess.parse, fen), fen
    assert 100 < accepted < 2900
