"""A user's game that breaks a rule in one position, too rare for the check at load to meet."""

import os
import subprocess
import sys

import pytest

from plylab import (
    InputError,
    best_move,
    distinct_positions,
    estimate_perft,
    exact_perft,
    load_game,
    perft_breakdown,
    play_game,
    play_match,
    solve,
)
from plylab.perft.estimation.spec import METHODS

# Only move 777 of the 1000 first ones leads to `rare` positions, from ply 3 on.
GAME = """\
from typing import NamedTuple
import numpy as np
from plylab import LOSS, Game, position

TABLE = np.arange(4)

@position
class Line(NamedTuple):
    ply: int
    path: int
    fault: int

    def has(self, fault):
        return self.fault == fault and self.path == 777 and self.ply >= 3

    def moves(self, out):
        if self.ply >= (9 if self.has(1) else 6):
            return 0
        count = 1000 if self.ply == 0 else 1001 if self.has(2) else 10**12 if self.has(3) else 1
        for index in range(count):
            out[index] = index
        return 1001 if self.has(4) else count

    def play(self, move):
        path = self.path + move + 0 // (0 if self.has(5) else 1)
        path += TABLE[4 if self.has(6) else 0]
        return Line(self.ply + 1, path, self.fault)

    def outcome(self):
        return LOSS

    def evaluate(self, heuristic):
        return 0

    def captures(self, out):
        out[1000 if self.has(7) else 0] = 0
        return 0

class Lines(Game):
    max_moves, max_plies = 1000, 6

    @classmethod
    def from_spec(cls, argument, options):
        game = cls()
        game.start = Line(0, 0, int(argument))
        return game
"""
DICE = """\
from typing import NamedTuple
from plylab import LOSS, DiceGame, position

@position
class Throw(NamedTuple):
    ply: int
    path: int
    rolled: int

    def roll_count(self):
        return 0 if self.rolled or self.ply == 4 else 3 if self.path == 777 and self.ply == 2 else 2

    def roll_chance(self, roll):
        return 1 / self.roll_count()

    def after_roll(self, roll):
        return Throw(self.ply, self.path, 1 + roll)

    def moves(self, out):
        count = 0 if self.ply == 4 else 1 if self.ply else 1000
        for index in range(count):
            out[index] = index
        return count

    def play(self, move):
        return Throw(self.ply + 1, self.path + move, 0)

    def moves_again(self, move):
        return False

    def outcome(self):
        return LOSS

    def evaluate(self, heuristic):
        return 0

class Throws(DiceGame):
    start = Throw(0, 0, 1)
    max_moves, max_plies, max_rolls = 1000, 4, 2
"""
NONE, TOO_LONG, ONE_TOO_MANY, FAR_TOO_MANY, ONLY_COUNTED, DIVISION, INDEX, CAPTURES = range(8)
TOO_WIDE = "max_moves is 1,000, but a position has more moves"
COMPLAINTS = {
    TOO_LONG: "max_plies is 6, but a game goes on for longer",
    ONE_TOO_MANY: TOO_WIDE,
    FAR_TOO_MANY: TOO_WIDE,
    ONLY_COUNTED: TOO_WIDE,
    DIVISION: r"game\.py, line 25: ZeroDivisionError",
    INDEX: r"game\.py, line 26: IndexError",
}
USES = {
    "perft": lambda game, depth: exact_perft(game, depth),
    "perft on threads": lambda game, depth: exact_perft(game, depth, hash_mb=0, threads=3),
    "breakdown": perft_breakdown,
    "distinct": distinct_positions,
    **{
        method: lambda game, depth, method=method: estimate_perft(game, depth, method=method, walks=30_000)
        for method in METHODS
    },
    "minimax": lambda game, depth: best_move(game, f"minimax:{depth}"),
    "solve": lambda game, depth: solve(game, moves="777"),
    "play": lambda game, depth: play_game(game, "random", "random", position="777"),
    "match": lambda game, depth: play_match(game, "minimax:1", "minimax:1", games=2, moves="777"),
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("faulty") / "game.py"
    path.write_text(GAME)
    return path


@pytest.fixture(scope="module")
def games(file):
    return [load_game(f"{file}:{fault}") for fault in range(CAPTURES + 1)]


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("fault", COMPLAINTS)
def test_a_fault_is_named_and_never_counted(games, fault, use):
    with pytest.raises(InputError, match=COMPLAINTS[fault]):
        USES[use](games[fault], 8 if fault == TOO_LONG else 6)


def test_a_game_at_its_limits_is_no_fault(games):
    game = games[NONE]
    assert [exact_perft(game, depth).nodes for depth in (6, 7, 50)] == [1000, 0, 0]
    assert (perft_breakdown(game, 7).nodes, estimate_perft(game, 7).estimate) == (0, 0)
    assert distinct_positions(game, 7).by_ply[-2:] == (1000, 0)


def test_a_leaf_and_a_list_of_captures_are_held_to_the_limit_too(games):
    for fault, agent in (ONE_TOO_MANY, "minimax:2"), (CAPTURES, "engine:3"):
        with pytest.raises(InputError, match=TOO_WIDE):
            best_move(games[fault], agent, moves="777")


@pytest.mark.parametrize("fault", [FAR_TOO_MANY, DIVISION])
def test_kernels_in_plain_python_say_the_same(file, fault):
    command = [sys.executable, "-m", "plylab", "perft", f"{file}:{fault}", "5", "--moves", "777"]
    done = subprocess.run(
        command, env={**os.environ, "NUMBA_DISABLE_JIT": "1"}, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert (TOO_WIDE if fault == FAR_TOO_MANY else "line 25: ZeroDivisionError") in done.stderr


def test_lines_that_only_a_draw_ends_are_counted_past_max_plies(games, monkeypatch):
    monkeypatch.setattr(type(games[TOO_LONG]), "result", lambda game, history: None)
    assert exact_perft(games[TOO_LONG], 9).nodes == 1


def test_a_limit_too_slow_to_check_is_believed_with_a_warning(request):
    with pytest.warns(UserWarning, match="0 only if max_plies, 24, is right"):
        assert exact_perft(f"{request.config.rootpath}/examples/domineering.py:7x7", 30).nodes == 0


def test_a_write_may_count_from_the_end_of_the_buffer(tmp_path):
    (tmp_path / "game.py").write_text(GAME.replace("out[index] = index", "out[index - len(out)] = index"))
    assert distinct_positions(f"{tmp_path}/game.py:{NONE}", 2).by_ply == (1, 1000, 1000)


@pytest.mark.parametrize("agent", ["expectimax:4", "star1:4", "star2:4"])
def test_too_many_rolls(tmp_path, agent):
    (tmp_path / "dice.py").write_text(DICE)
    with pytest.raises(InputError, match="max_rolls is 2, but a position has more rolls"):
        best_move(tmp_path / "dice.py", agent, moves="777")
    with pytest.raises(InputError, match="max_rolls is 2, but a position has more rolls"):
        play_game(tmp_path / "dice.py", "random", "random", position="777")
