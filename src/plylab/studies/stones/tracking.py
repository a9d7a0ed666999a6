"""The rules of the stone game in MLflow."""

from plylab.pipeline.frames import Frames
from plylab.pipeline.tracking.comparison import Comparison, Comparisons


def comparisons(tables: Frames) -> Comparisons:
    yield Comparison(
        "rules",
        "What share of the piles up to `limit` does the player to move win, under each rule?",
        tables["stones"],
        run="{play} {rule}",
        metrics=["hot_percent"],
        step="limit",
        headlines={"stones_hot_percent": ("misere divisors", "hot_percent")},
    )
    yield Comparison(
        "speed",
        "What does it cost each method to solve a pile of so many stones?",
        tables["speed"],
        run="{method}",
        metrics=["positions", "cpu_seconds"],
        step="pile",
    )
