"""Selections, names and intervals that the page's parts share."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from plylab.intervals import Mean
from plylab.pipeline.report.answers import Section, check_estimate
from plylab.pipeline.report.prose import number
from plylab.studies.perft.published import CHESS_PERFT

ARM = ["method", "split", "unbiased"]
DIVIDE_DEPTH = 12
"""The depth at which each first move's count is published."""


def percent(mean: Mean) -> str:
    """With two decimals, or as many as it takes to show the margin."""
    decimals = max(2, -math.floor(math.log10(100 * mean.margin))) if mean.margin > 0 else 2
    return f"{mean.estimate:+z.{decimals}%} ± {mean.margin:.{decimals}%}"


def unsigned_percent(share: float) -> str:
    return f"{number(100 * share, 2)}%"


def arm_name(method: str, split: bool = False, unbiased: bool = False) -> str:
    """As typed after `--method`."""
    return method + " --split" * bool(split) + " --unbiased" * bool(unbiased)


def errors_of(runs: pd.DataFrame) -> pd.Series:
    """Each run's relative error, for runs from the start position at one known depth."""
    return runs["estimate"] / float(CHESS_PERFT[runs["depth"].iloc[0]]) - 1


def costs_of(runs: pd.DataFrame) -> pd.Series:
    return (runs["std_error"] / runs["estimate"]) ** 2 * runs["cpu_seconds"]


def check_furthest(what: str, source: str, cases: Mapping[str, tuple[float, float, float]]) -> Section:
    """One check of many (truth, estimate, standard error): that of the one furthest from its truth."""

    def distance(name: str) -> float:
        truth, estimate, std_error = cases[name]
        return abs(estimate - truth) / std_error if std_error else np.inf if estimate != truth else 0

    if cases:
        name = max(cases, key=distance)
        label = f"{what}: {name}" + (f", the furthest of {len(cases)}" if len(cases) > 1 else "")
        yield check_estimate(label, source, *map(float, cases[name]))
