"""`best_move`, its command and its trace."""

import os
import subprocess
import sys

import pytest

from plylab.agents.registry import SEARCH_AGENTS
from plylab.arena.best import best_move


@pytest.mark.parametrize("agent", SEARCH_AGENTS)
def test_the_winner_hurries_and_the_loser_holds_out(agent):
    win = best_move("connect4", f"{agent}:5,hash=1", position="445566")
    assert (win.move in "37", win.mate_in) == (True, 1)
    for depth in (2, 3, 6):
        assert best_move("connect4", f"{agent}:{depth},hash=1", position="14131").move == "1"


@pytest.mark.parametrize("agent", SEARCH_AGENTS)
def test_table_values_keep_their_bounds(agent):
    assert best_move("tictactoe", f"{agent},hash=1", position="...XXOO..").value == 0
    assert best_move("tictactoe", f"{agent},hash=1", position="..O...XXO").mate_in < 0


def test_json_has_the_promised_keys(cli):
    best = cli("best", "connect4", "ordered:4", "--position", "445566", "--json").json
    assert {"move", "value", "mate_in", "depth", "nodes", "evaluations", "cpu_seconds"} <= set(best)
    assert best["principal_variation"] == [best["move"]]


def test_text_gives_move_score_and_line(cli):
    lines = cli("best", "tictactoe", "alphabeta", "--moves", "0 1 4").out.splitlines()
    assert lines[:2] == ["move   8", "score  loses in 2"]
    assert lines[2].startswith("line   8, ")


def test_a_search_that_finished_no_depth_claims_no_score(cli):
    assert "score  none" in cli("best", "tictactoe", "alphabeta:1n").out
    assert "score  0" in cli("best", "tictactoe", "alphabeta:9").out


def test_agents_that_do_not_search_are_served_too():
    best = best_move("tictactoe", "random", position="XOXXOOOX.")
    assert (best.move, best.principal_variation, best.nodes) == ("8", ("8",), 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["connect4", "pvs:3", "--position", "1212121"], "game is over"),
        (["connect4", "random", "--trace"], "a trace needs"),
        (["connect4", "pvs:1s", "--trace"], "depth or a node budget"),
        (["tictactoe", "minimax:5", "--trace"], "limited to 2,000 nodes"),
    ],
)
def test_bad_requests_name_their_cause(cli, arguments, message):
    finished = cli("best", *arguments)
    assert finished.code == 2
    assert message in finished.err


@pytest.mark.parametrize(
    ("game", "agent", "moves"),
    [
        *(("connect4", f"{agent}:3,hash=1", "4453") for agent in SEARCH_AGENTS),
        ("chess", "engine:4,hash=1", "e2e4 d7d5"),
    ],
)
def test_a_trace_is_the_compiled_search_node_for_node(game, agent, moves):
    plain, traced = (best_move(game, agent, moves=moves, trace=trace) for trace in (False, True))
    for name in ("move", "value", "nodes", "evaluations", "principal_variation"):
        assert getattr(traced, name) == getattr(plain, name)
    drawn = [line for line in traced.trace.splitlines() if "─ " in line or line.startswith("depth ")]
    assert len(drawn) == plain.nodes


def test_a_trace_shows_windows_cutoffs_and_table_hits(cli):
    drawing = cli("best", "tictactoe", "table:4", "--position", "XO..X..O.", "--trace").out
    assert "depth 4 [-inf, inf] = win@1" in drawing
    assert "cutoff: 3 of 4 moves skipped" in drawing
    assert "table hit" in drawing


def test_the_search_runs_uncompiled():
    code = (
        "from plylab.arena.best import best_move as b; r = b('connect4', 'engine:3'); print(r.value, r.nodes)"
    )
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output([sys.executable, "-W", "error", "-c", code], env=environment, text=True)
    compiled = best_move("connect4", "engine:3")
    assert printed.split() == [str(compiled.value), str(compiled.nodes)]


def test_a_table_that_does_not_fit_in_memory_is_refused(cli, monkeypatch):
    monkeypatch.setattr("plylab.memory.available_bytes", lambda: 10**9)
    done = cli("best", "connect4", "table:1,hash=2000")
    assert done.code == 2
    assert "a hash table of this size needs about 2.1 GB" in done.err
