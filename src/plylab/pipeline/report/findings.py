"""What a study's page hands on to the summary, and where the report's files lie."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from plylab.files import write_atomically
from plylab.pipeline.report.checks import Check
from plylab.pipeline.results import FORMAT_VERSION, Result, damaged, read_versioned


def findings_file(results_dir: str | Path, study: str) -> Path:
    return Path(results_dir, study, "findings.json")


def page_path(study: str) -> str:
    """From the reports folder, like `figures_path`."""
    return f"studies/{study}.md"


def figures_path(study: str) -> str:
    return f"figures/{study}"


@dataclass(frozen=True)
class Headline:
    question: str
    answer: str
    table: str
    """Markdown, like `answer`, and empty for most."""


@dataclass(frozen=True)
class SavedFigure:
    path: str
    """From the reports folder, and without the endings .png, .svg and .csv."""
    title: str
    featured: bool


@dataclass(frozen=True)
class Cost:
    """A study's jobs, and their CPU seconds."""

    jobs: int
    computing: float
    compiling: float
    starting: float

    @classmethod
    def of(cls, results: list[Result]) -> Self:
        computing = sum(job.cpu_seconds for job in results)
        compiling = sum(job.compile_cpu_seconds for job in results)
        whole = sum(job.process_cpu_seconds for job in results)
        return cls(len(results), computing, compiling, whole - computing - compiling)


@dataclass(frozen=True)
class Findings:
    title: str
    headlines: list[Headline]
    checks: list[Check]
    figures: list[SavedFigure]
    cost: Cost
    versions: list[str]
    machines: list[str]

    def write(self, path: Path) -> None:
        write_atomically(path, json.dumps({"format": FORMAT_VERSION, **asdict(self)}, indent=1))

    @classmethod
    def read(cls, path: Path) -> Self:
        record = read_versioned(path)
        try:
            for key, kind in (("headlines", Headline), ("checks", Check), ("figures", SavedFigure)):
                record[key] = [kind(**fields) for fields in record[key]]
            record["cost"] = Cost(**record["cost"])
            return cls(**record)
        except (KeyError, TypeError):
            raise damaged(path) from None
