"""The generic search on Connect Four: its speed against OpenSpiel's, and how well it keeps time."""

from collections.abc import Iterator
from functools import partial
from statistics import median
from unittest.mock import patch

from benchmarks.harness import CONNECT4_OPENINGS, Line, Options, cpu_seconds, interleaved, peer_module
from plylab.agents.registry import SEARCH_AGENTS
from plylab.agents.searcher import Searcher
from plylab.agents.spec import parse_agent
from plylab.games.loader import load_game

_DEPTH = 9
_PEER_DEPTH = 8
_BUDGET_SECONDS = (0.002, 0.02)
_CALLS = 2000


def node_rate(_options: Options) -> Iterator[Line]:
    ours, theirs = interleaved(_our_rate, _open_spiel_rate)
    detail = f"{ours / 1e6:.1f}M with eval=threats against {theirs / 1e6:.2f}M with a constant"
    yield Line("Connect Four alphabeta: nodes a second vs OpenSpiel", ours / theirs, detail)


def _our_rate() -> float:
    game = load_game("connect4")
    searcher = Searcher(game, parse_agent(f"alphabeta:{_DEPTH},eval=threats"))
    results = [searcher.search(game.history(opening)) for opening in CONNECT4_OPENINGS]
    return sum(result.nodes for result in results) / sum(result.cpu_seconds for result in results)


def _open_spiel_rate() -> float:
    """Its nodes are counted in a second run, so that counting does not slow it."""
    game, minimax = (
        peer_module("pyspiel").load_game("connect_four"),
        peer_module("open_spiel.python.algorithms.minimax"),
    )
    states = [game.new_initial_state() for _ in CONNECT4_OPENINGS]
    for state, opening in zip(states, CONNECT4_OPENINGS, strict=True):
        for column in opening:
            state.apply_action(int(column) - 1)

    def search() -> None:
        for state in states:
            minimax.alpha_beta_search(game, state, lambda _state: 0, _PEER_DEPTH)

    seconds = cpu_seconds(search)
    nodes, recurse = 0, minimax._alpha_beta

    def counted(*arguments: object, **named: object) -> object:
        nonlocal nodes
        nodes += 1
        return recurse(*arguments, **named)

    with patch.object(minimax, "_alpha_beta", counted):
        search()
    return nodes / seconds


def time_keeping(_options: Options) -> Iterator[Line]:
    game = load_game("connect4")
    for budget in _BUDGET_SECONDS:
        errors = []
        for agent in SEARCH_AGENTS:
            searcher = Searcher(game, parse_agent(f"{agent}:{budget}s"))
            searcher.search([game.start])  # loads the kernels
            for history in map(game.history, CONNECT4_OPENINGS):
                errors.append(1000 * abs(cpu_seconds(partial(searcher.search, history)) - budget))
        what = f"a budget of {1000 * budget:g} ms: the most that any agent misses it by, in ms"
        yield Line(what, max(errors), f"median {median(errors):.2f} ms")


def call_overhead(_options: Options) -> Iterator[Line]:
    game = load_game("connect4")
    searcher, history = Searcher(game, parse_agent("table:1")), [game.start]
    seconds = cpu_seconds(lambda: [searcher.search(history, seed) for seed in range(_CALLS)])
    yield Line("microseconds for a search of one ply, nearly all of it Python", 1e6 * seconds / _CALLS, "")


BENCHMARKS = (node_rate, time_keeping, call_overhead)
