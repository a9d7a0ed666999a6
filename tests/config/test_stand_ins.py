"""The config checks games and positions without numba, by the readers that the commands use."""

import random
import subprocess
import sys

import chess
import pytest

from plylab import InputError
from plylab.games.chess.fen import is_start
from plylab.games.loader import load_game
from plylab.pipeline.config.games import known_game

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


def test_no_check_loads_numba():
    code = f"""
import sys
from contextlib import suppress
from plylab import InputError
from plylab.games.chess.fen import searchable
from plylab.pipeline.config.games import known_game
for game in {GAMES.split()}:
    with suppress(InputError):
        known_game(game)
searchable("startpos")
assert "numba" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.filterwarnings("ignore:.*is dropped")
def test_every_position_that_the_config_accepts_can_be_read():
    game, dice, accepted = load_game("chess"), random.Random(1), 0
    assert all(accepts(is_start, fen) for fen in FENS)
    for _ in range(3000):
        fen = dice.choice(FENS)
        at = dice.randrange(len(fen))
        fen = fen[:at] + dice.choice(["", *"KkQRPpwb01389/ -~+"]) + fen[at + dice.randrange(2) :]
        if accepts(is_start, fen):
            accepted += 1
            assert accepts(game.parse, fen), fen
    assert 100 < accepted < 2900


def test_a_check_on_the_waiting_side_is_seen_as_python_chess_sees_it():
    dice, refused = random.Random(2), 0
    for _ in range(2000):
        pieces = map(chess.Piece.from_symbol, ["K", "k", *dice.choices("PNBRQpnbrq", k=6)])
        board = chess.Board.empty()
        board.set_piece_map(dict(zip(dice.sample(range(64), 8), pieces, strict=True)))
        board.turn = dice.random() < 0.5
        faults = board.status() & (chess.STATUS_OPPOSITE_CHECK | chess.STATUS_PAWNS_ON_BACKRANK)
        assert accepts(is_start, board.fen()) == (not faults), board.fen()
        refused += faults == chess.STATUS_OPPOSITE_CHECK
    assert refused > 200
