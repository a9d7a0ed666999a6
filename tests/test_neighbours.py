"""A user's file that imports modules from its own folder."""

import sys

import pytest

from plylab import load_game
from plylab.agents.base import make_agent
from plylab.neighbours import with_neighbours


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


@pytest.mark.parametrize("move", [2, 5])
def test_each_agent_gets_its_own_neighbour_and_hides_no_package(tmp_path, monkeypatch, move):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    agent = "import colorsys, favourite\ndef choose(turn):\n    return favourite.MOVE\n"
    write(tmp_path, {"agent.py": agent, "favourite.py": f"MOVE = {move}", "colorsys.py": "1 / 0"})
    game = load_game("connect4")
    assert make_agent(game, str(tmp_path / "agent.py")).choose([game.start], 0).move == move
