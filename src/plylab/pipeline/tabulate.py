"""Sums a study's result files up in its tidy tables."""

from importlib import import_module
from pathlib import Path

from plylab.pipeline.config.model import study_model
from plylab.pipeline.results import Tables, read_result
from plylab.pipeline.tables import StudyFiles


def tabulate(place: StudyFiles, job_files: list[Path]) -> None:
    names = study_model(place.study).tables
    tables: Tables = {name: [] for name in names}
    for file in job_files:
        for name, rows in read_result(file).measurement.tables.items():
            tables.setdefault(name, []).extend(rows)
    if summarize := getattr(import_module(f"plylab.studies.{place.study}.jobs"), "summarize", None):
        tables |= summarize(tables)
    place.write({name: tables[name] for name in names}, job_files)
