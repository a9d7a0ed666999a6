"""What a study shows in MLflow. Its optional `tracking.py` has `comparisons(tables)`, which yields these."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import pandas as pd
from scipy.special import betaincinv

from plylab.intervals import mean_of


@dataclass(frozen=True)
class Comparison:
    """One question, and so one experiment. Each row is a run: a thing that a user compares."""

    name: str
    """A word. The experiment is `plylab-STUDY-NAME`."""
    about: str
    """Markdown: the question, and what the metrics mean."""
    rows: pd.DataFrame
    run: str
    """A run's name, with columns in braces: `{agent}`."""
    metrics: Sequence[str]
    """Columns, the main one first. Where the rows have `NAME_low` and `NAME_high`, those come too."""
    params: Sequence[str] = ()
    """Columns that describe a run, besides those in its name."""
    step: str | None = None
    """A column of whole numbers. Rows that differ only in it are then one run, and its metrics are series."""
    headlines: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """Metrics for the pipeline's own run: by a name that no other study uses, a run and its metric."""


Comparisons: TypeAlias = Iterator[Comparison]


def means(rows: pd.DataFrame, by: list[str], *columns: str) -> pd.DataFrame:
    """The mean of these columns in each group of rows, with the ends of its 95% interval."""
    pooled = []
    for key, group in rows.groupby(by, sort=False) if len(rows) else ():
        row = dict(zip(by, key, strict=True))
        for column in columns:
            mean = mean_of(group[column])
            row |= interval(column, mean.estimate, mean.margin)
        pooled.append(row)
    return pd.DataFrame(pooled)


def interval(name: str, estimate: float | pd.Series, margin: float | pd.Series) -> dict[str, object]:
    return {name: estimate, f"{name}_low": estimate - margin, f"{name}_high": estimate + margin}


def share(name: str, count: pd.Series, total: pd.Series) -> dict[str, object]:
    """With Clopper and Pearson's 95% interval."""
    low, high = betaincinv(count, total - count + 1, 0.025), betaincinv(count + 1, total - count, 0.975)
    return {name: count / total, f"{name}_low": low.fillna(0), f"{name}_high": high.fillna(1)}
