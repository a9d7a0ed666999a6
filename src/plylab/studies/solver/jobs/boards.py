"""Solves an empty board."""

from plylab.games.connect4.game import ConnectFour
from plylab.games.connect4.solver import Solver
from plylab.games.protocol import OUTCOME_NAMES
from plylab.native.stopwatch import Stopwatch
from plylab.pipeline.results import Measurement


def solve_board(columns: int, rows: int, table_mb: int) -> Measurement:
    game, watch = ConnectFour(columns, rows), Stopwatch()
    solver = Solver(game, table_mb)
    score = solver.score(game.start)
    metrics = {
        "score": score,
        "length": _game_length(game.max_plies, score),
        "nodes": solver.nodes,
        "cpu_seconds": watch.seconds,
    }
    outcome = OUTCOME_NAMES[(score > 0) - (score < 0)]
    row = {"board": f"{columns}x{rows}", "columns": columns, "rows": rows, "outcome": outcome, **metrics}
    return Measurement({"boards": [row]}, metrics)


def _game_length(cells: int, score: int) -> int:
    """The discs played in a perfect game. The first player's are the odd ones."""
    if score == 0:
        return cells
    winners_last_chance = cells if cells % 2 == (score > 0) else cells - 1
    return winners_last_chance - 2 * (abs(score) - 1)
