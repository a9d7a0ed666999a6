"""A user's file that imports modules from its own folder."""

import sys
from pathlib import Path

import pytest

from plylab import exact_perft, load_game
from plylab.arena.agents import make_agent
from plylab.neighbours import with_neighbours
from plylab.pipeline.plan import Plan

DEFAULT = Path(__file__).parents[1] / "config" / "config.yaml"
GAME = """\
from typing import NamedTuple

from plylab import LOSS, Game, position
from pile_rules import most

@position
class Pile(NamedTuple):
    stones: int

    def moves(self, out):
        for index in range(most(self.stones)):
            out[index] = index + 1
        return most(self.stones)

    def play(self, move):
        return Pile(self.stones - move)

    def outcome(self):
        return LOSS

    def key(self):
        return self.stones

    def evaluate(self, heuristic):
        return 0

class TakeAway(Game):
    start = Pile(30)
    max_moves = max_plies = 30
"""
RULES = "import plylab\n@plylab.inline\ndef most(stones):\n    return min(stones, {})\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_every_form_of_import_is_followed_and_nothing_else(tmp_path):
    used = {
        "game.py": "import os, a as b\ndef f():\n    from kit.deep import c\n",
        "a.py": "from loose import d\nimport game\n",
        "kit/__init__.py": "from . import e\n",
        "kit/e.py": "from ... import outside\nimport f\n",
        "kit/deep/c.py": "from ..g import *\n",
        "kit/g.py": "",
        "loose/d.py": "",
        "f.py": "not ( python",
    }
    write(tmp_path, used | {"unused.py": "", "kit/f.py": "", "loose/unused.py": ""})
    assert with_neighbours(tmp_path / "game.py") == {tmp_path / name for name in used}


def test_an_edit_to_a_neighbour_changes_the_game_and_its_job(tmp_path):
    game, jobs = str(tmp_path / "game.py"), []
    for most in (2, 10):
        write(tmp_path, {"game.py": GAME, "pile_rules.py": RULES.format(most)})
        assert exact_perft(load_game(game), 3).nodes == most**3
        jobs.append(Plan([DEFAULT], {"own_games": {"games": [game]}}).job_files("own_games"))
    assert len(set(jobs[0]) - set(jobs[1])) == 1


@pytest.mark.parametrize("move", [2, 5])
def test_each_agent_gets_its_own_neighbour_and_hides_no_package(tmp_path, monkeypatch, move):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    agent = "import colorsys, favourite\ndef choose(turn):\n    return favourite.MOVE\n"
    write(tmp_path, {"agent.py": agent, "favourite.py": f"MOVE = {move}", "colorsys.py": "1 / 0"})
    game = load_game("connect4")
    assert make_agent(game, str(tmp_path / "agent.py")).choose([game.start], 0).move == move
