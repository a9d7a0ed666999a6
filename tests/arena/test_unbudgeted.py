import logging

import pytest

from plylab import best_move, load_game
from plylab.agents import searcher
from plylab.agents.spec import parse_agent
from plylab.arena.unbudgeted import announce_long_search


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        ("best connect4 table", "200,000,000 nodes"),
        ("best connect4:8x7 engine", "200,000,000 nodes"),
        ("play connect4 table random", "200,000,000 nodes"),
        ("best coins:27 table", "200,000,000 nodes"),
        ("best coins:27,play=misere mtdf", "200,000,000 nodes"),
        ("best coins:63 table", "at most 62"),
    ],
)
def test_a_hopeless_start_is_refused_with_its_limit_and_no_search(cli, monkeypatch, command, limit):
    monkeypatch.delattr(searcher.Searcher, "_compile")
    finished = cli(*command.split())
    [line] = finished.err.splitlines()
    assert (finished.code, limit in line) == (2, True)


@pytest.mark.parametrize(
    ("name", "moves"),
    [("connect4", "4"), ("connect4:6x5", None), ("coins:26", None), ("coins:27,take=1", None)],
)
def test_what_may_finish_is_left_to_try(name, moves):
    game = load_game(name)
    assert game.least_nodes_to_end(game.history(None, moves)[-1]) < searcher.MAX_NODES_TO_END


@pytest.mark.parametrize("play", ["normal", "misere"])
@pytest.mark.parametrize("agent", ["table", "mtdf", "engine"])
def test_the_limit_on_rings_follows_from_what_smaller_ones_cost(play, agent):
    small, large = (best_move(f"coins:{size},play={play}", agent).nodes for size in (13, 17))
    assert large / small > 2**4
    assert large * 2 ** (27 - 17) > searcher.MAX_NODES_TO_END


@pytest.mark.parametrize(
    ("name", "agent", "announced"),
    [
        ("connect4:6x6", "table", True),
        ("coins:25,take=2", "ordered", True),
        ("chomp:14x14", "table", True),
        ("coins:12", "minimax", True),
        ("coins:10", "table", False),
        ("tictactoe", "minimax", False),
        ("connect4", "table:4", False),
        ("connect4", "minimax", False),  # refused at once
        ("chess", "table", False),  # likewise
    ],
)
def test_only_a_search_that_may_be_long_is_announced(caplog, name, agent, announced):
    game = load_game(name)
    with caplog.at_level(logging.INFO, "plylab"):
        announce_long_search(game, game.start, parse_agent(agent))
    assert ("gives up after 200,000,000 nodes" in caplog.text) == announced


@pytest.mark.parametrize(
    "command",
    ["best connect4 table --moves 4", "play connect4 table random --moves 4"],
)
def test_each_command_announces_it_first(cli, monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(searcher, "MAX_NODES_TO_END", 5000)
    finished = cli(*command.split())
    assert (finished.code, finished.err.startswith("Searching connect4 to the end")) == (2, True)
