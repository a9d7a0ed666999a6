"""Which files the config asks for, and what each step must be told. The Snakefile reads only this.

A step is out of date when its file is missing. A file is named `NAME.DIGEST.VERSION.json`: the digest is of
what the step was asked, and the version moves on when no earlier one matches the code and data as they are.
So neither time stamps nor Snakemake's own records decide. Planning writes nothing.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from plylab.errors import PlylabError
from plylab.pipeline.config.load import merge_files, validate
from plylab.pipeline.config.study import Job
from plylab.pipeline.loaded import Present
from plylab.pipeline.results import read_versioned
from plylab.pipeline.tables import StudyFiles
from plylab.pipeline.tracking.store import Store
from plylab.text import slug


class Plan:
    def __init__(self, files: Iterable[str | Path], overrides: Mapping[str, object] | None = None) -> None:
        settings, places = merge_files(files, overrides)
        self.config = validate(settings, places)
        self.studies = list(self.config.studies)
        general = self.config.general
        self.results_dir = Path(general.results_dir)
        self.report = str(Path(general.reports_dir) / "report.md")
        self.report_settings = json.dumps({key: settings[key] for key in settings if key != "tracking"})
        self.store = Store.chosen(Path(general.tracking.store)) if general.tracking.enabled else None
        self._present = Present(self.results_dir)
        self._versions = cache(_versions)
        self._file = cache(self._current_file)
        self.jobs: dict[str, dict[str, Job]] = {study: {} for study in self.studies}
        """By study, then by `NAME.DIGEST`."""
        for study, study_settings in self.config.studies.items():
            for job in study_settings.jobs():
                self._add(study, job)

    def job_file(self, study: str, job: Job) -> str:
        return self._file(self.path(study, "jobs"), self._stem(study, job))

    def job_files(self, study: str) -> list[str]:
        return [self._file(self.path(study, "jobs"), stem) for stem in self.jobs[study]]

    def table_files(self, *studies: str) -> list[str]:
        """The tables and indexes of these studies."""
        files = []
        for study in studies:
            place = StudyFiles(self.results_dir, study)
            files += [*place.tables(self.config.studies[study].tables).values(), place.index]
        return [str(file) for file in files]

    def tables_receipt(self, study: str) -> str:
        return self._receipt(f"{study}_tables", [Path(file).name for file in self.job_files(study)])

    def report_receipt(self) -> str:
        tables = [Path(self.tables_receipt(study)).name for study in self.studies]
        return self._receipt("report", [self.report_settings, tables])

    def track_receipt(self, store: Store) -> str:
        return self._receipt("track", [store.identity, Path(self.report_receipt()).name])

    def untried_games(self) -> list[str]:
        """The users' games whose jobs are still to run."""
        return [
            job.user_game
            for study, jobs in self.jobs.items()
            for job in jobs.values()
            if job.user_game and not Path(self.job_file(study, job)).exists()
        ]

    def path(self, *parts: str) -> str:
        return str(self.results_dir.joinpath(*parts))

    def _add(self, study: str, job: Job) -> None:
        for needed in job.needs:
            self._add(study, needed)
        self.jobs[study][self._stem(study, job)] = job

    def _stem(self, study: str, job: Job) -> str:
        needs = [Path(self.job_file(study, needed)).name for needed in job.needs]
        return _stem(slug(job.name), [job.name, job.task, job.params, self.config.general.seed, needs])

    def _receipt(self, view: str, asked: object) -> str:
        return self._file(self.path("receipts"), _stem(view, asked))

    def _current_file(self, folder: str, stem: str) -> str:
        """The version that is still right, or else the next."""
        versions = sorted(self._versions(folder)[stem], reverse=True)
        for file in (Path(folder, f"{stem}.{version}.json") for version in versions):
            with suppress(PlylabError):  # a damaged one is made again
                if (loaded := read_versioned(file).get("loaded")) and self._present.matches(loaded):
                    return str(file)
        return str(Path(folder, f"{stem}.{max(versions, default=0) + 1}.json"))


def _stem(name: str, asked: object) -> str:
    return f"{name}.{sha256(json.dumps(asked).encode()).hexdigest()[:10]}"


def _versions(folder: str) -> dict[str, list[int]]:
    found = defaultdict(list)
    for file in Path(folder).glob("*.json"):
        if parts := re.fullmatch(r"(.*\.\w{10})\.(\d+)\.json", file.name):
            found[parts[1]].append(int(parts[2]))
    return found
