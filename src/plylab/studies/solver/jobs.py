"""Who wins each Connect Four board, and how well agents' moves stand up to perfect play."""

from collections import defaultdict
from contextlib import closing
from itertools import accumulate, pairwise
from random import Random
from statistics import fmean

from plylab.agents.base import make_agent
from plylab.agents.spec import parse_agent
from plylab.arena.elo import holm
from plylab.games.connect4.game import ConnectFour
from plylab.games.connect4.positions import quiet_line, safe_columns
from plylab.games.connect4.solver import ConnectFourSolver
from plylab.games.protocol import DRAW, LOSS, OUTCOME_NAMES, WIN
from plylab.native.stopwatch import Stopwatch
from plylab.pipeline.results import Measurement, Row, Tables
from plylab.seeds import derive_seed
from plylab.studies.rows import grouped, is_timed

_GAME = ConnectFour()


def solve_board(columns: int, rows: int, table_mb: int) -> Measurement:
    game, watch = ConnectFour(columns, rows), Stopwatch()
    solver = ConnectFourSolver(game, table_mb)
    score = solver.score(game.start)
    row = {
        "board": f"{columns}x{rows}",
        "columns": columns,
        "rows": rows,
        "outcome": OUTCOME_NAMES[(score > 0) - (score < 0)],
        "score": score,
        "length": _game_length(game.max_plies, score),
        "nodes": solver.nodes,
        "cpu_seconds": watch.seconds,
    }
    return Measurement({"boards": [row]})


def _game_length(cells: int, score: int) -> int:
    """The discs played in a perfect game. The first player's are the odd ones."""
    if score == 0:
        return cells
    winners_last_chance = cells if cells % 2 == (score > 0) else cells - 1
    return winners_last_chance - 2 * (abs(score) - 1)


def solve_positions(first: int, count: int, min_discs: int, max_discs: int, seed: int) -> Measurement:
    """Won and drawn positions in turn. Each depends on the seed and its number alone."""
    solver, rows = ConnectFourSolver(_GAME), []
    for number in range(first, first + count):
        draws = Random(derive_seed(seed, "solved position", number))
        discs = draws.randint(min_discs, max_discs)
        rows.append({"position": number + 1, **_find(solver, DRAW if number % 2 else WIN, discs, draws)})
    return Measurement({"positions": rows})


def _find(solver: ConnectFourSolver, outcome: int, discs: int, draws: Random) -> Row:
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
    timed, rows = is_timed(agent), []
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
    return Measurement({"moves": rows})


def _written(moves: list[int]) -> str:
    return "".join(_GAME.move_name(_GAME.start, move) for move in moves)


def summarize(tables: Tables) -> Tables:
    """Each agent's rates, and a paired test of each step in depth."""
    moves = {rows[0]["agent"]: rows for rows in grouped(tables["moves"], "agent")}
    return {"grades": [_grade(agent, rows) for agent, rows in moves.items()], "steps": _steps(moves)}


def _kept(row: Row) -> bool:
    return bool(row["after"] == row["before"])


def _grade(agent: str, rows: list[Row]) -> Row:
    wins = [row for row in rows if row["before"] == "win"]
    return {
        "agent": agent,
        "positions": len(rows),
        **_rate("kept", sum(map(_kept, rows)), len(rows)),
        "won_positions": len(wins),
        **_rate("thrown", sum(not _kept(row) for row in wins), len(wins)),
        "mean_depth": fmean(row["depth"] for row in rows),
        "mean_nodes": fmean(row["nodes"] for row in rows),
        "timed": rows[0]["timed"],
    }


def _rate(name: str, count: int, total: int) -> Row:
    """A share, with Wilson's 95% interval, which holds at 0 and 1 too."""
    from scipy.stats import binomtest  # slow to load, and the jobs do not need it

    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return {
        name: count,
        f"{name}_share": count / total,
        f"{name}_low": float(low),
        f"{name}_high": float(high),
    }


def _steps(moves: dict[str, list[Row]]) -> list[Row]:
    """Compare each agent with the next deeper one that is the same in all else: McNemar's exact test."""
    from scipy.stats import binomtest

    families: dict[str, dict[int, str]] = defaultdict(dict)
    for agent in moves:
        spec = parse_agent(agent)
        if spec.budget.depth:
            family = ",".join([spec.name, *(f"{key}={value}" for key, value in sorted(spec.options.items()))])
            families[family][spec.budget.depth] = agent
    steps: list[Row] = []
    for family, agents in families.items():
        for shallow, deep in pairwise(sorted(agents)):
            pairs = zip(moves[agents[shallow]], moves[agents[deep]], strict=True)
            changes = [_kept(deeper) - _kept(shallower) for shallower, deeper in pairs]
            mended, spoiled = changes.count(1), changes.count(-1)
            steps.append(
                {
                    "family": family,
                    "shallow": agents[shallow],
                    "deep": agents[deep],
                    "shallow_depth": shallow,
                    "deep_depth": deep,
                    "mended": mended,
                    "spoiled": spoiled,
                    "p_value": float(binomtest(mended, mended + spoiled).pvalue) if any(changes) else 1.0,
                }
            )
    corrected = holm([step["p_value"] for step in steps])
    return [{**step, "p_holm": p_holm} for step, p_holm in zip(steps, corrected, strict=True)]


def warm() -> None:
    for game in (_GAME, ConnectFour(5, 4)):
        ConnectFourSolver(game).score(game.parse("121212"))
    make_agent(_GAME, "ordered:2").choose([_GAME.start], 0)
