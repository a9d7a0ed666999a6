"""A seeded set of solved positions, and what each agent's move does to their value."""

from contextlib import closing
from itertools import accumulate
from random import Random
from statistics import fmean

from plylab.agents.base import make_agent
from plylab.agents.spec import parse_agent
from plylab.games.connect4.game import ConnectFour
from plylab.games.connect4.positions import quiet_line, safe_columns
from plylab.games.connect4.solver import Solver
from plylab.games.protocol import DRAW, LOSS, OUTCOME_NAMES, WIN
from plylab.pipeline.results import Measurement, Row
from plylab.seeds import derive_seed

_GAME = ConnectFour()


def solve_positions(first: int, count: int, min_discs: int, max_discs: int, seed: int) -> Measurement:
    """Won and drawn positions in turn. Each depends on the seed and its number alone."""
    solver, rows = Solver(_GAME), []
    for number in range(first, first + count):
        draws = Random(derive_seed(seed, "solved position", number))
        discs = draws.randint(min_discs, max_discs)
        rows.append({"position": number + 1, **_find(solver, DRAW if number % 2 else WIN, discs, draws)})
    return Measurement({"positions": rows}, {"positions": count, "nodes": solver.nodes})


def _find(solver: Solver, outcome: int, discs: int, draws: Random) -> Row:
    """A position with this outcome, which some move spoils without losing at once."""
    while True:
        moves, board = quiet_line(_GAME, discs, draws)
        safe = safe_columns(board)
        if len(safe) < 2 or solver.outcome(board) != outcome:
            continue
        after = {move: -solver.outcome(_GAME.play(board, move)) for move in safe}
        if min(after.values()) < outcome:
            return {
                "moves": _written(moves),
                "discs": discs,
                "outcome": OUTCOME_NAMES[outcome],
                "winning_moves": _written([move for move in safe if after[move] == WIN]),
                "drawing_moves": _written([move for move in safe if after[move] == DRAW]),
            }


def grade_agent(agent: str, needs: list[Measurement], seed: int) -> Measurement:
    """Ask for one move in each position. All agents get the same seeds, so they break ties alike."""
    timed, rows = parse_agent(agent).budget.seconds is not None, []
    with closing(make_agent(_GAME, agent)) as player:
        for solved in (row for batch in needs for row in batch.tables["positions"]):
            columns = [int(digit) - 1 for digit in solved["moves"]]
            player.new_game()
            history = list(accumulate(columns, _GAME.play, initial=_GAME.start))
            found = player.choose(history, derive_seed(seed, "grading", solved["position"]))
            move = _written([found.move])
            after = (
                WIN if move in solved["winning_moves"] else DRAW if move in solved["drawing_moves"] else LOSS
            )
            rows.append(
                {
                    "agent": agent,
                    "position": solved["position"],
                    "move": found.move + 1,
                    "before": solved["outcome"],
                    "after": OUTCOME_NAMES[after],
                    "depth": found.depth,
                    "nodes": found.nodes,
                    "timed": timed,
                }
            )
    metrics = {
        "kept_share": fmean(row["after"] == row["before"] for row in rows),
        "thrown_share": fmean(row["after"] != "win" for row in rows if row["before"] == "win"),
    }
    return Measurement({"moves": rows}, metrics)


def _written(moves: list[int]) -> str:
    return "".join(_GAME.move_name(_GAME.start, move) for move in moves)
