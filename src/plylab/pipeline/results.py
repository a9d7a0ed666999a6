"""The result file: what one job measured, and how to tell where it came from. See docs/results.md."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from plylab.errors import PlylabError
from plylab.files import write_atomically
from plylab.pipeline.loaded import Loaded

FORMAT_VERSION = 1

Row: TypeAlias = dict[str, Any]
Tables: TypeAlias = dict[str, list[Row]]


@dataclass(frozen=True)
class Measurement:
    """What a task returns."""

    tables: Tables = field(default_factory=dict)
    """Rows for the study's tidy tables. A cell is text, a number, a boolean or None."""
    metrics: dict[str, float] = field(default_factory=dict)
    series: dict[str, list[tuple[int, float]]] = field(default_factory=dict)
    """Like `metrics`, filled only in the first release's files. MLflow's numbers come from the tables."""


@dataclass(frozen=True)
class Result:
    study: str
    job: str
    task: str
    params: dict[str, Any]
    seed: int
    needs: list[str]
    """The jobs whose results this one read."""
    code: dict[str, str]
    machine: dict[str, str]
    started: float
    """Seconds since the Unix epoch, like `finished`."""
    finished: float
    cpu_seconds: float
    """Computing alone."""
    compile_cpu_seconds: float
    """Compiling kernels, or loading them from the cache."""
    process_cpu_seconds: float
    """With start-up, imports and compiling."""
    measurement: Measurement
    loaded: Loaded | None = None
    """What decides whether the job must run again. The first release did not record it."""
    kernels: dict[str, float] = field(default_factory=dict)
    """Those that the job used, by their names in the compile cache, and its CPU seconds on compiling each."""


def write_result(path: Path, result: Result) -> None:
    record = {"format": FORMAT_VERSION, **asdict(result)}
    write_atomically(path, json.dumps(record, allow_nan=False, default=lambda number: number.item()) + "\n")


def read_result(path: Path) -> Result:
    record = read_versioned(path)
    try:
        return Result(**{**record, "measurement": Measurement(**record["measurement"])})
    except (KeyError, TypeError):
        raise damaged(path) from None


def read_versioned(path: Path) -> dict[str, Any]:
    """A stored JSON object, without its `format` key. A new format's migration belongs here."""
    try:
        record: dict[str, Any] = json.loads(path.read_bytes())
        version = record.pop("format")
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise damaged(path) from None
    if version != FORMAT_VERSION:
        raise PlylabError(f"{path} has format {version}, which needs a later release of plylab")
    return record


def damaged(path: Path) -> PlylabError:
    return PlylabError(f"{path} is missing or damaged. Delete it and run snakemake again to remake it.")
