"""Which files the config asks for, and what each step must be told. The Snakefile reads only this."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from plylab.neighbours import with_neighbours
from plylab.pipeline.config.load import merge_files, validate
from plylab.pipeline.config.study import Job
from plylab.pipeline.tables import StudyFiles
from plylab.pipeline.tracking.store import Store
from plylab.sources import PACKAGE, module_file, source_digest
from plylab.text import slug


@dataclass(frozen=True)
class PlannedJob:
    file: str
    order: str
    """Everything that the job's process needs to know, as JSON."""
    needs: list[str]
    memory_mb: int
    minutes: int
    user_game: str | None


class Plan:
    def __init__(self, files: Iterable[str | Path], overrides: Mapping[str, Any] | None = None) -> None:
        settings, places = merge_files(files, overrides)
        self.config = validate(settings, places)
        self.studies = list(self.config.studies)
        general = self.config.general
        self.results_dir = Path(general.results_dir)
        self.report = str(Path(general.reports_dir) / "report.md")
        self.report_settings = json.dumps({key: settings[key] for key in settings if key != "tracking"})
        self.store = Store.chosen(Path(general.tracking.store)) if general.tracking.enabled else None
        self._code_digest = cache(lambda *names: source_digest(*_source_files(names)))
        self.jobs: dict[str, dict[str, PlannedJob]] = {study: {} for study in self.studies}
        """By study, then by the stem of the result file."""
        for study, study_settings in self.config.studies.items():
            for job in study_settings.jobs():
                self._add(study, job)

    def job_files(self, study: str) -> list[str]:
        return [job.file for job in self.jobs[study].values()]

    def table_files(self, *studies: str) -> list[str]:
        """The tables and indexes of these studies."""
        files = []
        for study in studies:
            place = StudyFiles(self.results_dir, study)
            files += [*place.tables(self.config.studies[study].tables).values(), place.index]
        return [str(file) for file in files]

    def untried_games(self) -> list[str]:
        """The users' games whose jobs are still to run."""
        jobs = (job for planned in self.jobs.values() for job in planned.values())
        return [job.user_game for job in jobs if job.user_game and not Path(job.file).exists()]

    def report_code(self) -> str:
        patterns = (
            "pipeline/report/**/*.py",
            "pipeline/report/**/*.j2",
            "studies/*/report.py",
            "studies/*/report/*.py",
        )
        return source_digest(*(file for pattern in patterns for file in PACKAGE.glob(pattern)))

    def path(self, *parts: str) -> str:
        return str(self.results_dir.joinpath(*parts))

    def _add(self, study: str, job: Job) -> str:
        """Plan `job` after those it needs. Return its file, whose name changes with all it depends on."""
        needs = [self._add(study, needed) for needed in job.needs]
        code = self._code_digest(f"plylab.studies.{study}.jobs")
        order = json.dumps(
            {
                "study": study,
                "job": job.name,
                "task": job.task,
                "params": job.params,
                "seed": self.config.general.seed,
                "sources": code,
            }
        )
        identity = json.dumps([order, [Path(file).name for file in needs]])
        stem = f"{slug(job.name)}.{sha256(identity.encode()).hexdigest()[:10]}"
        file = self.path(study, "jobs", f"{stem}.json")
        self.jobs[study][stem] = PlannedJob(file, order, needs, job.memory_mb, job.minutes, job.user_game)
        return file


def _source_files(names: Iterable[str]) -> Iterator[Path]:
    for name in names:
        if name.lower().endswith(".py"):
            yield from with_neighbours(Path(name))
        elif file := module_file(name):
            yield file
        else:
            raise ModuleNotFoundError(name)
