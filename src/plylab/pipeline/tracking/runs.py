"""What each MLflow run holds: one run per job, and one per study for its tables and figures."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from plylab.pipeline.results import Result, read_result
from plylab.pipeline.tables import LARGEST_EXACT_FLOAT, StudyFiles

_LONGEST_PARAM = 6000


@dataclass(frozen=True)
class Run:
    name: str
    files: list[Path]
    """The run's artifacts. Their content is its identity."""
    started: float
    finished: float
    params: dict[str, str] = field(default_factory=dict)
    points: list[tuple[str, int, float]] = field(default_factory=list)
    """Metrics and series alike, as (name, step, value)."""
    tags: dict[str, str] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        return sha256(b"".join(sha256(file.read_bytes()).digest() for file in self.files)).hexdigest()


def study_runs(place: StudyFiles, report: Path) -> Iterator[Run]:
    files = place.job_files()
    results = [read_result(file) for file in files]
    yield from map(_job_run, files, results)
    if results:
        figures = sorted((report.parent / "figures").glob(f"{place.study}--*.png"))
        finished = max(result.finished for result in results)
        yield Run(
            "summary",
            [place.index, *place.table_files().values(), *figures],
            started=finished,  # which puts it at the top of the runs table
            finished=finished,
            params={"seed": str(results[0].seed), "jobs": str(len(results))},
            points=[("cpu_seconds", 0, sum(result.cpu_seconds for result in results))],
            tags={"task": "summary"},
        )


def _job_run(file: Path, result: Result) -> Run:
    metrics = {"cpu_seconds": result.cpu_seconds, **result.measurement.metrics}
    # Metrics are doubles, so a count too large for one is kept as a param as well.
    exact = {
        f"{name}_exact": value
        for name, value in metrics.items()
        if isinstance(value, int) and abs(value) > LARGEST_EXACT_FLOAT
    }
    series = {name: [(0, value)] for name, value in metrics.items()} | result.measurement.series
    return Run(
        result.job,
        [file],
        result.started,
        result.finished,
        params={
            _key(name): (value if isinstance(value, str) else json.dumps(value))[:_LONGEST_PARAM]
            for name, value in {"seed": result.seed, **result.params, **exact}.items()
        },
        points=[
            (_key(name), int(step), float(value))
            for name, points in series.items()
            for step, value in points
            if value is not None
        ],
        tags={
            "task": result.task,
            **{f"code.{name}": value for name, value in result.code.items()},
            **{f"machine.{name}": value for name, value in result.machine.items()},
        },
    )


def _key(name: str) -> str:
    """MLflow refuses most punctuation in names, and anything that looks like a path."""
    return re.sub(r"[^\w -]+", "_", name)[:250]
