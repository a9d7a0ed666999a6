"""One study's page of the report, with its figures."""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from plylab.files import write_atomically
from plylab.pipeline.config.model import Config
from plylab.pipeline.report.answers import MAX_STANDARD_ERRORS, Answer, Check
from plylab.pipeline.report.charts import Chart
from plylab.pipeline.report.findings import (
    Cost,
    Findings,
    Headline,
    SavedFigure,
    figures_path,
    findings_file,
    page_path,
)
from plylab.pipeline.report.layout import remove_figures, render
from plylab.pipeline.report.prose import markdown_table
from plylab.pipeline.results import Result
from plylab.pipeline.tables import StudyFiles

_MOST_ROWS_UNDER_ANSWER = 7
_MACHINE = "{processor} with {cores} cores, {system}, Python {python}, numba {numba}"


def build_page(config: Config, study: str) -> None:
    """Write the study's page and figures from its tables, and last its findings file."""
    place, folder = StudyFiles(Path(config.general.results_dir), study), Path(config.general.reports_dir)
    module = import_module(f"plylab.studies.{study}.report")
    parts = list(module.section(place.frames(), config.studies[study]))
    answers = [part for part in parts if isinstance(part, Answer)]
    checks = [part for part in parts if isinstance(part, Check)]
    charts = [answer.figure for answer in answers if answer.figure]
    _replace_figures(folder / figures_path(study), charts)
    text = render(
        "page.md.j2",
        title=module.TITLE,
        intro=getattr(module, "INTRO", ""),
        answers=answers,
        checks=checks,
        figures=f"../{figures_path(study)}",
        most_rows=_MOST_ROWS_UNDER_ANSWER,
        max_standard_errors=MAX_STANDARD_ERRORS,
    )
    write_atomically(folder / page_path(study), text)
    jobs = place.results()
    Findings(
        module.TITLE,
        [_headline(answer) for answer in [each for each in answers if each.headline] or answers[:1]],
        checks,
        [SavedFigure(f"{figures_path(study)}/{each.name}", each.title, each.featured) for each in charts],
        Cost.of(jobs),
        sorted({_version(job) for job in jobs}),
        sorted({_MACHINE.format(**job.machine) for job in jobs}),
    ).write(findings_file(place.results_dir, study))


def _replace_figures(folder: Path, charts: Collection[Chart]) -> None:
    if len({chart.name for chart in charts}) < len(charts):
        raise ValueError(f"two figures in {folder} share a name")
    files = {name: content for chart in charts for name, content in chart.files().items()}
    remove_figures(folder, keep=files)
    for name, content in files.items():
        write_atomically(folder / name, content)


def _headline(answer: Answer) -> Headline:
    table = "" if answer.summary_table is None else markdown_table(answer.summary_table)
    return Headline(answer.question, answer.verdict.partition("\n\n")[0], table)


def _version(job: Result) -> str:
    commit = job.code.get("commit")
    return job.code["version"] + (f" (commit {commit[:7]})" if commit else "")
