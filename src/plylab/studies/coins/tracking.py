"""The searches of the ring of coins in MLflow."""

from plylab.pipeline.frames import Frames
from plylab.pipeline.tracking.comparison import Comparison, Comparisons


def comparisons(tables: Frames) -> Comparisons:
    yield Comparison(
        "search",
        "What does it cost each search to solve a ring of so many coins?",
        tables["search"],
        run="{agent}",
        metrics=["nodes", "cpu_seconds"],
        params=["take"],
        step="coins",
    )
