"""The searches with dice in MLflow."""

import numpy as np

from plylab.pipeline.frames import Frames
from plylab.pipeline.tracking.comparison import Comparison, Comparisons, means


def comparisons(tables: Frames) -> Comparisons:
    if len(searches := tables["dice"].copy()):
        costs = ["nodes", "cpu_seconds"]
        searches[costs] = np.log(searches[costs].clip(lower=1e-9))  # a time too short to measure is 0
        logs = means(searches, ["agent", "depth"], *costs).set_index(["agent", "depth"])
        yield Comparison(
            "search",
            "What does one search of backgammon cost? The metrics are geometric means over the positions.",
            np.exp(logs).reset_index(),
            run="{agent}",
            metrics=costs,
            step="depth",
        )
    yield Comparison(
        "matches",
        "How well does each agent play backgammon? `elo` is its lead over its own `opponent`.",
        tables["matches"],
        run="{agent} v {opponent}",
        metrics=["elo", "wins"],
        params=["games"],
    )
