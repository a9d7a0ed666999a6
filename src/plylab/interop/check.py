"""Runs a test suite, of whichever kind the file holds."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from plylab.errors import InputError
from plylab.games.chess.game import Chess
from plylab.games.connect4.game import ConnectFour
from plylab.games.loader import load_game
from plylab.games.protocol import Game
from plylab.interop.move_suite import asks_for_moves, check_moves
from plylab.interop.perft_suite import check_counts, has_counts
from plylab.interop.pons import check_scores
from plylab.interop.suite import SuiteResult, read_lines
from plylab.native.stopwatch import Stopwatch


def check_suite(
    game: str | Game,
    path: str | Path,
    *,
    max_nodes: int = 10**8,
    agent: str | None = None,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> SuiteResult:
    """Check a file of perft counts (any game), solver scores (Connect Four) or best moves (chess).

    Perft counts above `max_nodes` are skipped. Best moves need the `agent` that is to find them.
    """
    game = load_game(game)
    if max_nodes < 0:
        raise InputError(f"the most nodes to count cannot be negative, as {max_nodes:,} is")
    lines = read_lines(path)
    counts_given = any(has_counts(line.text) for line in lines)
    watch = Stopwatch()
    if agent is not None:
        if not isinstance(game, Chess):
            raise InputError(f"only chess has suites for an agent. Leave it out to check {game.name}")
        result = check_moves(game, path, lines, agent, seed, progress)
    elif isinstance(game, ConnectFour) and not counts_given:
        result = check_scores(game, path, progress=progress)
    elif isinstance(game, Chess) and not counts_given and any(asks_for_moves(line.text) for line in lines):
        raise InputError(f"{path} asks for best moves, so it needs an agent, such as --agent engine:1s")
    else:
        result = check_counts(game, path, lines, max_nodes, progress)
    return replace(result, cpu_seconds=watch.seconds)
