"""The solved boards and the graded agents in MLflow."""

from plylab.pipeline.frames import Frames
from plylab.pipeline.tracking.comparison import Comparison, Comparisons


def comparisons(tables: Frames) -> Comparisons:
    yield Comparison(
        "agents",
        "How near to perfect is each agent? `kept` is the share of solved positions in which its move keeps "
        "the value, and `thrown` the share of won ones in which it gives the win away.",
        tables["grades"]
        .drop(columns=["kept", "thrown"], errors="ignore")
        .rename(columns={"kept_share": "kept", "thrown_share": "thrown"}),
        run="{agent}",
        metrics=["kept", "thrown", "mean_depth", "mean_nodes"],
        params=["positions"],
        headlines={"ordered_kept_share": ("ordered:5000n", "kept")},
    )
    yield Comparison(
        "boards",
        "Who wins each Connect Four board, and what does the proof cost? `outcome` is the first player's.",
        tables["boards"],
        run="{board}",
        metrics=["nodes", "cpu_seconds", "score", "length"],
        params=["outcome"],
    )
