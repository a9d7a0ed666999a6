"""The exact counts in MLflow."""

from plylab.pipeline.frames import Frames
from plylab.pipeline.tracking.comparison import Comparison, Comparisons


def comparisons(tables: Frames) -> Comparisons:
    if len(counts := tables["counts"]):
        yield Comparison(
            "counts",
            "How many move sequences (`nodes`) and distinct positions has each game, so many plies deep?",
            counts,
            run="{game} {position}",
            metrics=["nodes", "distinct_positions"],
            step="depth",
        )
