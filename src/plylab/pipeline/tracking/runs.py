"""Turns a study's comparisons into the experiments and runs that MLflow should hold."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from importlib import import_module
from importlib.util import find_spec
from os.path import commonprefix
from string import Formatter

import pandas as pd

from plylab.pipeline.tables import LARGEST_EXACT_FLOAT, StudyFiles
from plylab.pipeline.tracking.comparison import Comparison
from plylab.pipeline.tracking.store import experiment_name

ENDS = ("_low", "_high")
_TELLING = 21
"""The UI shows 25 characters of a name, and a pipeline's number may come first."""


@dataclass(frozen=True)
class Run:
    name: str
    params: dict[str, str]
    points: list[tuple[str, int, float]]
    """Metrics and series alike, as (name, step, value)."""

    @property
    def digest(self) -> str:
        """Its identity: a run that says the same as an earlier one is not logged again."""
        return sha256(json.dumps([self.name, self.params, self.points]).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Experiment:
    name: str
    description: str
    runs: list[Run]
    metrics: list[str]
    params: list[str]
    """With `metrics`, the columns that its table opens with."""
    headlines: dict[str, float]


class _OnDemand(dict[str, pd.DataFrame]):
    """A study's largest tables take long to read, and no comparison needs them."""

    def __init__(self, place: StudyFiles) -> None:
        self._place = place

    def __missing__(self, name: str) -> pd.DataFrame:
        return self.setdefault(name, self._place.frame(name))


def study_experiments(place: StudyFiles) -> list[Experiment]:
    module = f"plylab.studies.{place.study}.tracking"
    declared = import_module(module).comparisons(_OnDemand(place)) if find_spec(module) else ()
    return [experiment(place.study, comparison) for comparison in declared if len(comparison.rows)]


def experiment(study: str, comparison: Comparison) -> Experiment:
    rows, step = comparison.rows, comparison.step
    named = [column for _, column, _, _ in Formatter().parse(comparison.run) if column]
    keys = list(dict.fromkeys([*named, *comparison.params]))
    metrics = [
        name + end for name in comparison.metrics for end in ("", *ENDS) if not end or name + end in rows
    ]
    grouped: dict[tuple[object, ...], dict[int, dict[str, object]]] = {}
    for row in rows.to_dict("records"):
        grouped.setdefault(tuple(row[key] for key in keys), {})[int(row[step]) if step else 0] = row
    # Tables compare runs at one step. Each at its own last, a slow search would look as cheap as a fast one.
    shared = max(set.intersection(*map(set, grouped.values())), default=None)
    last = max(map(max, grouped.values()))

    described = [dict(zip(keys, key, strict=True)) for key in grouped]
    names = _names(comparison.run, described)
    runs, values = [], {}
    for name, short, given, steps in zip(names, _told_apart(names), described, grouped.values(), strict=True):
        row = dict.fromkeys(metrics) if shared is None else steps[shared]
        values[name] = dict(_numbers(row, metrics))
        params = given | ({step: shared} if step and shared is not None else {})
        params |= {f"{key}_exact": row[key] for key in metrics if _is_beyond_doubles(row[key])}
        points = [(metric, 0, value) for metric, value in values[name].items()]
        if step:
            points += _series(steps, metrics, step, last)
        runs.append(Run(short, {key: str(value) for key, value in params.items()}, points))
    headlines = {
        label + end: values[run][metric + end]
        for label, (run, metric) in comparison.headlines.items()
        for end in ("", *ENDS)
        if metric + end in values.get(run, {})
    }
    return Experiment(
        experiment_name(f"{study}-{comparison.name}"),
        _description(comparison, metrics),
        runs,
        metrics,
        [*comparison.params, *([step] if step else [])],
        headlines,
    )


def _numbers(row: dict[str, object], metrics: list[str]) -> Iterator[tuple[str, float]]:
    for metric in metrics:
        if isinstance(cell := row[metric], int | float) and not pd.isna(cell):
            yield metric, float(cell)


def _is_beyond_doubles(cell: object) -> bool:
    return isinstance(cell, int) and abs(cell) > LARGEST_EXACT_FLOAT


def _series(
    steps: dict[int, dict[str, object]], metrics: list[str], step: str, last: int
) -> Iterator[tuple[str, int, float]]:
    """MLflow's table shows a series' last value, so one that ends before the others' is closed with NaN."""
    for metric in metrics:
        section = f"intervals_by_{step}" if metric.endswith(ENDS) else f"by_{step}"  # in the UI's charts
        curve = {at: value for at in sorted(steps) for _, value in _numbers(steps[at], [metric])}
        for at, value in (curve | {last: curve.get(last, math.nan)}).items() if curve else ():
            yield f"{section}/{metric}", at, value


def _names(pattern: str, described: list[dict[str, object]]) -> list[str]:
    """Runs that would share a name get the params in which they differ added to it."""
    names = []
    for params in described:
        name = pattern.format(**params)
        twins = [other for other in described if pattern.format(**other) == name]
        differing = [str(value) for key, value in params.items() if any(twin[key] != value for twin in twins)]
        names.append(f"{name} ({', '.join(differing)})" if differing else name)
    return names


def _told_apart(names: list[str]) -> list[str]:
    """Names that begin alike lose the start that they share."""
    told = []
    for name in names:
        alike = {other for other in names if other[:_TELLING] == name[:_TELLING]}
        shared = max((len(commonprefix([name, other])) for other in alike - {name}), default=0)  # noqa: RUF071
        told.append(f"{name[:8]}…{name[shared - 8 :]}" if shared else name)
    return told


def _description(comparison: Comparison, metrics: list[str]) -> str:
    sentences = [comparison.about]
    if any(name.endswith(ENDS) for name in metrics):
        sentences.append("`_low` and `_high` are the ends of a 95% interval; an unbounded end is left out.")
    if step := comparison.step:
        sentences.append(
            f"In the series `by_{step}/...`, the step is `{step}`, and NaN means that a run has no value "
            f"there. The other metrics are at the param `{step}`, the highest that all runs reached."
        )
    return " ".join(sentences)
