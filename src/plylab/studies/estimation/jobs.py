"""Monte Carlo perft: replicated runs of each method, the gain of `best`, and extrapolation."""

from dataclasses import asdict
from functools import partial

from plylab.games.chess.game import Chess
from plylab.intervals import Mean
from plylab.perft.estimation.estimate import estimate_perft
from plylab.perft.estimation.extrapolation import extrapolate
from plylab.perft.estimation.result import PerftEstimate, pool
from plylab.perft.estimation.spec import Tuning
from plylab.pipeline.results import Measurement, Row, Tables
from plylab.seeds import derive_seed
from plylab.studies.perft.published import CHESS_PERFT
from plylab.studies.rows import grouped

_KEY = ("question", "case", "depth", "method", "split", "unbiased", "threshold", "budget")
_QUESTIONS_BY_MOVE = ("methods", "size")
_LAST_EXTRAPOLATED_DEPTH = 20
_WARM_UP_WALKS = 1000
"""The first call in a process is slow, which would count against whichever run came first."""
_PLAIN_RUNS = 12
_PLAIN_SECONDS = (0.02, 0.3)
"""The least and the most for one run of the baseline."""


def replicate(
    question: str,
    case: str,
    game: str,
    fen: str | None,
    depth: int,
    arms: list[Row],
    walks: int,
    first: int,
    replicates: int,
    seed: int,
) -> Measurement:
    """Independent runs of each arm. A run's random stream depends on what it is, not on its job."""
    tables: Tables = {"runs": [], "moves": []}
    for arm in arms:
        key = {"question": question, "case": case, "depth": depth, **arm, "budget": walks}
        run = partial(
            estimate_perft,
            game,
            depth,
            position=fen,
            method=arm["method"],
            split=arm["split"],
            unbiased=arm["unbiased"],
            tuning=Tuning(split_threshold=arm["threshold"]),
        )
        run(walks=_WARM_UP_WALKS)
        for number in range(first, first + replicates):
            result = run(walks=walks, seed=derive_seed(seed, *(key[column] for column in _KEY), number))
            tables["runs"].append({**key, "replicate": number, **_cells(result), "timed": False})
            if question in _QUESTIONS_BY_MOVE:
                tables["moves"] += [{**key, "replicate": number, **row} for row in _move_rows(result)]
    return Measurement(tables)


def gain(case: str, fen: str | None, depth: int, seconds: float, seed: int) -> Measurement:
    """One timed run of `best`, with short runs of `plain` before and after it on the same processor."""
    short = min(max(seconds / (2 * _PLAIN_RUNS), _PLAIN_SECONDS[0]), _PLAIN_SECONDS[1])
    plan = [("plain", short)] * _PLAIN_RUNS
    plan.insert(_PLAIN_RUNS // 2, ("best", max(seconds, _PLAIN_SECONDS[0])))
    tables: Tables = {"runs": [], "replicates": []}
    for method in ("best", "plain"):  # meanwhile another job compiles `plain`
        estimate_perft(Chess(), depth, position=fen, method=method, walks=_WARM_UP_WALKS)
    for number, (method, budget) in enumerate(plan):
        stream = derive_seed(seed, "gain", case, number)
        result = estimate_perft(Chess(), depth, position=fen, method=method, seconds=budget, seed=stream)
        key = dict(
            zip(_KEY, ("gain", case, depth, method, False, False, Tuning.split_threshold, 0), strict=True)
        )
        tables["runs"].append({**key, "replicate": number, **_cells(result), "timed": True})
        tables["replicates"] += [
            {"case": case, "depth": depth, "move": name, "estimate": estimate, "timed": True}
            for name, move in result.moves.items()
            for estimate in move.replicates
        ]
    return Measurement(tables)


def extrapolation(cutoffs: list[int]) -> Measurement:
    """The one place where published counts are an input."""
    rows = [
        {"cutoff": cutoff, "by_parity": by_parity, "depth": depth, "estimate": size}
        for cutoff in cutoffs
        for by_parity in (False, True)
        for depth, size in extrapolate(
            CHESS_PERFT, cutoff, _LAST_EXTRAPOLATED_DEPTH, by_parity=by_parity
        ).items()
    ]
    return Measurement({"extrapolation": rows})


def summarize(tables: Tables) -> Tables:
    """Pools the replicates of each arm, and so the jobs of a long run."""
    return {"pooled": [_pooled_row(runs) for runs in grouped(tables["runs"], *_KEY)]}


def warm() -> None:
    for game, depth in (("chess", 12), ("connect4", 20)):
        estimate_perft(game, depth, walks=_WARM_UP_WALKS)
        estimate_perft(game, 5, walks=_WARM_UP_WALKS)
        for unbiased in (False, True):
            estimate_perft(game, depth, method="size", split=True, unbiased=unbiased, walks=_WARM_UP_WALKS)


def _cells(result: PerftEstimate) -> Row:
    cells = {name: cell for name, cell in asdict(result).items() if name not in ("method", "moves")}
    return cells | {name: float(cells[name]) for name in ("estimate", "low", "high")}


def _move_rows(result: PerftEstimate) -> list[Row]:
    """For a policy without splitting, `variance` is that of one walk."""
    return [
        {
            "move": name,
            "visits": move.visits,
            "estimate": float(move.estimate),
            "std_error": move.std_error,
            "variance": move.std_error**2 * move.visits,
        }
        for name, move in result.moves.items()
    ]


def _pooled_row(runs: list[Row]) -> Row:
    # The runs had equal budgets, so they get equal weights.
    means = [Mean(run["estimate"], run["std_error"], run["degrees_of_freedom"]) for run in runs]
    mean = pool(means, [1] * len(runs))
    largest = max(run["largest_share"] * run["estimate"] for run in runs) / len(runs)
    return {
        **{column: runs[0][column] for column in (*_KEY, "biased", "exact", "timed")},
        "runs": len(runs),
        "walks": sum(run["walks"] for run in runs),
        "estimate": mean.estimate,
        "std_error": mean.std_error,
        "margin": float(mean.margin),
        "largest_share": largest / mean.estimate if largest else 0.0,
        "cpu_seconds": sum(run["cpu_seconds"] for run in runs),
    }
