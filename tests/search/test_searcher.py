"""Budgets, limits, stopping and seeds."""

import signal
import threading
import time
from dataclasses import replace

import pytest

from plylab.agents import searcher as searcher_module
from plylab.agents.registry import SEARCH_AGENTS
from plylab.agents.searcher import Searcher
from plylab.agents.spec import Budget, parse_agent
from plylab.errors import InputError
from plylab.games.loader import load_game
from plylab.search.forecast import needs_more_than

CONNECT4 = load_game("connect4")
START = [CONNECT4.start]


def searcher(agent, game=CONNECT4):
    return Searcher(game, parse_agent(agent))


def untimed(result):
    return replace(result, cpu_seconds=0)


@pytest.mark.parametrize("agent", SEARCH_AGENTS)
@pytest.mark.parametrize("nodes", [1, 2, 9, 777, 20_000])
def test_a_node_budget_is_exact_and_the_last_finished_depth_decides(agent, nodes):
    result = searcher(f"{agent}:{nodes}n,hash=1").search(START, 5)
    assert result.nodes == nodes
    assert result.move in CONNECT4.legal_moves(CONNECT4.start)
    if result.depth:
        finished = searcher(f"{agent}:{result.depth},hash=1").search(START, 5)
        assert (result.move, result.value) == (finished.move, finished.value)


@pytest.mark.parametrize("agent", SEARCH_AGENTS)
def test_clear_makes_a_used_searcher_like_a_new_one(agent):
    used = searcher(f"{agent}:30000n,hash=1")
    for moves in ("4", "44", "", "3"):
        used.search(CONNECT4.history(moves), 1)
    used.new_game()
    assert untimed(used.search(START, 2)) == untimed(searcher(f"{agent}:30000n,hash=1").search(START, 2))


def test_the_table_lasts_from_move_to_move_and_hash_0_means_none():
    table = searcher("table:6")
    first, second = table.search(START), table.search(START)
    assert second.nodes < first.nodes / 10
    assert searcher("table:6,hash=0").search(START).nodes == searcher("alphabeta:6").search(START).nodes


def test_counters_of_a_full_tree():
    result = searcher("minimax:3").search(START)
    assert (result.nodes, result.evaluations, result.expanded, result.moves_searched) == (400, 343, 57, 399)


@pytest.mark.parametrize("agent", ["minimax", "mtdf", "engine"])
def test_a_time_budget_is_used_up_and_ends_the_search(agent):
    """How closely it is kept is a benchmark."""
    result = searcher(f"{agent}:20ms").search(START)
    assert 0.02 <= result.cpu_seconds < 0.5
    assert result.depth >= 2


def test_each_finished_depth_is_reported():
    heard = []
    result = searcher("pvs:5").search(START, on_iteration=heard.append)
    assert [each.depth for each in heard] == [1, 2, 3, 4, 5]
    assert untimed(heard[-1]) == untimed(result)


def test_the_seed_breaks_ties_evenly():
    search = searcher("alphabeta:2,eval=constant").search
    moves = [search(START, seed).move for seed in range(-350, 350)]
    # Each count is 100 +- 9.3, so a fair shuffle fails about once in 10,000 sets of seeds.
    assert all(60 <= moves.count(move) <= 140 for move in CONNECT4.legal_moves(CONNECT4.start))
    assert search(START, 2**70 + 1).move in moves


def test_ignore_overlooks_a_win_with_that_chance():
    history = CONNECT4.history("414243")
    search = searcher("table:1,ignore=0.25,hash=1").search
    missed = sum(search(history, seed).mate_in is None for seed in range(1000))
    assert 195 <= missed <= 305  # four standard deviations: a false alarm once in 15,000
    assert searcher("pvs:4,ignore=1").search(history).move in CONNECT4.legal_moves(history[-1])


def test_stop_ends_a_running_search():
    running, started = searcher("pvs:42"), threading.Event()
    stopper = threading.Thread(target=lambda: started.wait() and running.stop())
    stopper.start()
    result = running.search(START, on_iteration=lambda so_far: so_far.depth == 4 and started.set())
    stopper.join()
    assert 4 <= result.depth < 42


def test_an_early_stop_ends_one_search_unless_withdrawn():
    stopped = searcher("alphabeta:8")
    stopped.stop()
    assert stopped.search(START).depth == 0
    assert stopped.search(START).depth == 8
    stopped.stop()
    stopped.resume()
    assert stopped.search(START).depth == 8


def test_ctrl_c_interrupts_compiled_code():
    endless = searcher("minimax:40")
    endless.search(START, budget=Budget(depth=1))
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    started = time.thread_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
    try:
        with pytest.raises(KeyboardInterrupt):
            endless.search(START)
    finally:
        signal.signal(signal.SIGVTALRM, previous)
    assert time.thread_time() - started < 1
    assert endless.search(START, budget=Budget(depth=2)).depth == 2


def test_a_very_long_game_is_searched_to_a_depth():
    game = load_game("stones:1000000")
    assert searcher("table:3", game).search([game.start]).depth == 3


@pytest.mark.parametrize(
    ("name", "agent", "message"),
    [
        ("backgammon", "alphabeta:2", "has dice"),
        ("connect4", "random", "unknown searching agent"),
        ("connect4", "pvs:2,eval=nonesuch", "unknown evaluation"),
        ("coins:100", "table:2", "62"),
        ("coins:40", "minimax", "far more than the limit of 200,000,000 nodes.*`perfect`"),
        ("coins:40", "alphabeta", "far more than the limit"),
        ("coins:40", "table", "far more than the limit"),
        ("chomp:17x17", "mtdf", "far more than the limit"),
        ("connect4", "minimax", "far more than the limit"),
        ("stones:1000000", "table", "1,000,000 plies, and the limit is 4,095"),
        ("stones:100000,take=primes", "table:500", "at most 217 plies deep"),
    ],
)
def test_what_cannot_be_searched_is_refused(name, agent, message):
    game = load_game(name)
    with pytest.raises(InputError, match=message):
        searcher(agent, game).search([game.start])


def test_a_search_with_no_budget_gives_up_at_its_limit(monkeypatch):
    monkeypatch.setattr(searcher_module, "MAX_NODES_TO_END", 5000)
    game = load_game("connect4:5x5")  # too small for the forecast to refuse it
    with pytest.raises(InputError, match="more than 5,000 nodes"):
        searcher("table", game).search([game.start])


@pytest.mark.parametrize("agent", ["minimax", "alphabeta"])
@pytest.mark.parametrize("name", ["tictactoe", "connect4:3x4", "coins:8", "chomp:3x4", "stones:20"])
def test_the_forecast_refuses_no_search_that_would_finish(name, agent):
    game = load_game(name)
    nodes = searcher(agent, game).search([game.start]).nodes
    assert not needs_more_than(nodes, game, game.start, pruning=agent == "alphabeta", table=False)


@pytest.mark.parametrize("agent", ["table", "ordered", "mtdf", "engine"])
@pytest.mark.parametrize(
    "name", ["coins:17,take=1", "coins:13,take=2", "coins:13,play=misere", "coins:12,take=12", "chomp:6x9"]
)
def test_a_games_floor_lies_under_what_a_search_with_a_table_needs(name, agent):
    game = load_game(name)
    assert 0 < game.least_nodes_to_end(game.start) < searcher(agent, game).search([game.start]).nodes / 4


def test_a_small_position_of_a_large_game_is_still_searched():
    game = load_game("coins:40")
    assert searcher("table", game).search([game.parse("OOO" + "." * 37)]).mate_in == 1


def test_a_finished_game_is_refused():
    with pytest.raises(InputError, match="game is over"):
        searcher("alphabeta:2").search(CONNECT4.history("1212121"))
