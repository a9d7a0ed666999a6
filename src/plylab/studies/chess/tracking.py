"""The parts of the chess engine in MLflow."""

from plylab.pipeline.frames import Frames
from plylab.pipeline.tracking.comparison import Comparison, Comparisons


def comparisons(tables: Frames) -> Comparisons:
    yield Comparison(
        "matches",
        "What is each change to the engine worth? `elo` is the lead of `first`, which has it, over `second`.",
        tables["matches"],
        run="{change} ({factor})",
        metrics=["elo", "holm_p", "wins", "draws", "losses", "first_nodes_per_move", "second_nodes_per_move"],
        params=["first", "second", "games"],
        headlines={"quiescence_elo": ("equal nodes (quiescence)", "elo")},
    )
    yield Comparison(
        "switches",
        "What does each technique save? `node_ratio` is the nodes to reach `depth` without it over with.",
        tables["switch_costs"],
        run="{switch}",
        metrics=["node_ratio"],
        params=["depth", "positions"],
    )
