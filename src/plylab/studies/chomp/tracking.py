"""The weakened Chomp players in MLflow."""

from plylab.pipeline.frames import Frames
from plylab.pipeline.tracking.comparison import Comparison, Comparisons, share


def comparisons(tables: Frames) -> Comparisons:
    rows = tables["weakened"]
    yield Comparison(
        "weakened",
        "How often does a perfect first player win, if it overlooks each move with the chance `ignore`?",
        rows if rows.empty else rows.assign(**share("win_share", rows.wins, rows.games)),
        run="{opponent}, ignore {ignore:g}",
        metrics=["win_share"],
        params=["rows", "columns", "games"],
    )
