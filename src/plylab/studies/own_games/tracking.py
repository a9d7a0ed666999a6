"""The config's own games in MLflow."""

from plylab.pipeline.frames import Frames
from plylab.pipeline.tracking.comparison import Comparison, Comparisons


def comparisons(tables: Frames) -> Comparisons:
    yield Comparison(
        "trees",
        "How many move sequences has each game? `estimate` is by random walks, and `count` is exact.",
        tables["tree_sizes"].rename(columns={"low": "estimate_low", "high": "estimate_high"}),
        run="{game}",
        metrics=["estimate", "count"],
        step="depth",
    )
    yield Comparison(
        "search",
        "How many nodes does each search need to solve tic-tac-toe, and in how many positions is it right?",
        tables["variants"],
        run="{variant}",
        metrics=["nodes_from_start", "agreed"],
        params=["positions"],
    )
