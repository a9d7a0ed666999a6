"""The estimators and their estimates in MLflow."""

import pandas as pd

from plylab.pipeline.frames import Frames, select
from plylab.pipeline.tracking.comparison import Comparison, Comparisons, interval, means, share
from plylab.studies.perft.published import CHESS_PERFT

_ARM = ["estimator", "method", "split", "unbiased", "biased", "depth"]


def comparisons(tables: Frames) -> Comparisons:
    if tables["runs"].empty:
        return
    runs = _scored(tables["runs"])
    yield Comparison(
        "cost",
        "Which estimator is cheapest? `cost_us` is its relative variance times its CPU time, in "
        "microseconds: half the cost reaches any precision in half the time. It leaves out the bias, "
        "which is `error_percent`.",
        means(select(runs, question="methods"), [*_ARM, "budget"], "cost_us", "error_percent"),
        run="{estimator}",
        metrics=["cost_us", "error_percent"],
        params=[*_ARM, "budget"],
        headlines={"best_cost_us": ("best", "cost_us"), "plain_cost_us": ("plain", "cost_us")},
    )
    yield Comparison(
        "bias",
        "Does splitting bias a policy? `error_percent` is the mean error of runs of `budget` walks each.",
        means(select(runs, question="splitting"), [*_ARM, "threshold", "budget"], "error_percent"),
        run="{estimator}",
        metrics=["error_percent"],
        params=[*_ARM, "threshold"],
        step="budget",
    )
    trials = select(runs, question="calibration").groupby(_ARM, sort=False).covered.agg(["sum", "size"])
    yield Comparison(
        "bars",
        "Do the error bars hold? `coverage` is the share of 95% intervals that contain the true count.",
        trials.assign(runs=trials["size"], **share("coverage", trials["sum"], trials["size"])).reset_index(),
        run="{estimator}",
        metrics=["coverage"],
        params=[*_ARM, "runs"],
    )
    sizes = tables["pooled"][tables["pooled"].question.isin(["size", "long"])]
    sizes = sizes.sort_values("walks").drop_duplicates(["case", "depth"], keep="last")
    sizes = sizes.assign(
        tree=sizes.case.replace({"start": "chess"}), **interval("estimate", sizes.estimate, sizes.margin)
    )
    yield Comparison(
        "sizes",
        "How many move sequences has each tree? Distrust an estimate whose `largest_share`, the part of it "
        "that comes from one walk, is above 0.01.",
        sizes.sort_values(["tree", "depth"]),
        run="{tree} depth {depth}",
        metrics=["estimate", "largest_share", "cpu_seconds"],
        params=["walks"],
        headlines={"chess_perft_13": ("chess depth 13", "estimate")},
    )


def _scored(runs: pd.DataFrame) -> pd.DataFrame:
    truth = runs.depth.map({depth: float(count) for depth, count in CHESS_PERFT.items()})
    split, unbiased = (runs[flag].map({False: "", True: f" --{flag}"}) for flag in ("split", "unbiased"))
    return runs.assign(
        estimator=runs.method + split + unbiased,
        cost_us=1e6 * (runs.std_error / runs.estimate) ** 2 * runs.cpu_seconds,
        error_percent=100 * (runs.estimate / truth - 1),
        covered=(runs.low <= truth) & (truth <= runs.high),
    )
