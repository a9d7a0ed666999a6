"""A user's file that imports modules from its own folder."""

import sys
import time

import pytest

from plylab import load_game, neighbours
from plylab.agents.base import make_agent


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def move_of(agent):
    game = load_game("connect4")
    return make_agent(game, str(agent)).choose([game.start], 0).move


def test_an_edit_is_read_afresh_even_in_a_package_and_within_the_second(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    agent = "def choose(turn):\n    from kit.deep import c\n    return c.MOVE\n"
    write(tmp_path, {"agent.py": agent, "kit/deep/c.py": "from ..g import *\n"})
    for move in (1, 2, 3):
        write(tmp_path, {"kit/g.py": f"MOVE = {move}"})
        assert move_of(tmp_path / "agent.py") == move


def test_an_unedited_neighbour_runs_once_unless_another_folder_has_its_name(tmp_path, monkeypatch):
    agent = "import tally\ndef choose(turn):\n    return next(tally.MOVES)\n"
    for folder, first in (("a", 0), ("b", 4)):
        write(tmp_path / folder, {"agent.py": agent, "tally.py": f"MOVES = iter(range({first}, 7))"})
    monkeypatch.setattr(neighbours, "_COARSEST_TIME_STAMP", 0)
    monkeypatch.setattr(neighbours, "_read_since", time.time())
    assert [move_of(tmp_path / folder / "agent.py,timeout=off") for folder in "aabba"] == [0, 1, 4, 5, 0]
    assert [move_of(tmp_path / folder / "agent.py") for folder in "bb"] == [4, 4]  # once in each process


@pytest.mark.parametrize("move", [2, 5])
def test_each_agent_gets_its_own_neighbour_and_hides_no_package(tmp_path, monkeypatch, move):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    agent = "import colorsys, favourite\ndef choose(turn):\n    return favourite.MOVE\n"
    write(tmp_path, {"agent.py": agent, "favourite.py": f"MOVE = {move}", "colorsys.py": "1 / 0"})
    assert move_of(tmp_path / "agent.py") == move
