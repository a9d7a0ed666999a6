"""The Connect Four agents in MLflow."""

import pandas as pd

from plylab.pipeline.frames import Frames, select
from plylab.pipeline.tracking.comparison import Comparison, Comparisons, means
from plylab.studies.connect4.settings import HEURISTICS, LADDER, LINKS, ORDERING, OVERALL

_COSTS = ["nodes_per_move", "evaluations_per_move", "branching_factor", "ms_per_move", "depth"]
_ROUND_ROBIN = (
    "`elo` comes from all the games of the agent's round robin (`tournament`), whose mean is 0, so compare "
    "it only within one. The costs are from the agent's games against itself, both sides together."
)


def comparisons(tables: Frames) -> Comparisons:
    depths, times = _round_robins(tables)
    for name, rows in (("depth", depths), ("time", times)):
        about = f"How do the agents compare at equal {name}? {_ROUND_ROBIN}"
        yield Comparison(name, about, rows, "{agent}", ["elo", *_COSTS], params=["tournament"])
    yield Comparison(
        "overall",
        "How strong is each agent, with every depth and time on one scale? The mean `elo` is 0.",
        select(tables["ratings"], tournament=OVERALL),
        run="{agent}",
        metrics=["elo", "ms_per_move", "depth"],
    )
    yield Comparison(
        "eval",
        "What is each heuristic worth? `elo` is its lead over `second`, which has a constant evaluation.",
        select(tables["matches"], tournament=HEURISTICS),
        run="{first}",
        metrics=["elo", "wins", "draws", "losses"],
        params=["second", "games"],
    )
    yield Comparison(
        "search",
        "What does one search cost? The metrics are means over a common set of positions.",
        means(tables["positions"], ["agent", "depth"], "nodes", "evaluations", "search_ms"),
        run="{agent}",
        metrics=["nodes", "evaluations", "search_ms"],
        step="depth",
    )


def _round_robins(tables: Frames) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each agent of those at equal depth, and of those at equal time."""
    rows, ratings = tables["costs"], tables["ratings"]
    if rows.empty:
        return rows, rows
    rows = rows[(rows.agent == rows.opponent) & ~rows.tournament.isin([LADDER, LINKS, ORDERING, HEURISTICS])]
    ratings = ratings.reindex(columns=["tournament", "agent", "elo", "elo_low", "elo_high"])  # even if empty
    rows = rows.merge(ratings.astype({"tournament": str, "agent": str}), how="left")
    by_time = rows.tournament.str.endswith("ms")
    return rows[~by_time], rows[by_time]
