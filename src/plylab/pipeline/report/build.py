"""Puts the studies' answers and checks together into report.md and its figures."""

import io
import re
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from plylab.files import write_atomically
from plylab.pipeline.config.model import STUDIES, Config
from plylab.pipeline.config.study import Study
from plylab.pipeline.report import cost, prose
from plylab.pipeline.report.answers import MAX_STANDARD_ERRORS, SIGNIFICANT, Answer, Check
from plylab.pipeline.report.checks import write_checks
from plylab.pipeline.tables import StudyFiles
from plylab.text import slug

_OUR_FIGURE = re.compile(rf"({'|'.join(STUDIES)})--[a-z0-9-]+\.png")
_WORDS_IN_FIGURE_NAME = 8
_MOST_OPEN_ROWS = 10
"""A longer table under a figure is folded away."""


@dataclass(frozen=True)
class _Chapter:
    study: str
    title: str
    intro: str
    answers: list[Answer]
    checks: list[Check]

    def figure_name(self, answer: Answer) -> str:
        words = slug(answer.question).split("-")[:_WORDS_IN_FIGURE_NAME]
        twins = [other for other in self.answers if slug(other.question).split("-")[: len(words)] == words]
        place = next(index for index, other in enumerate(twins) if other is answer)
        return f"{self.study}--{'-'.join(words)}{f'-{place + 1}' if place else ''}.png"


def build_report(config: Config) -> None:
    results_dir, folder = Path(config.general.results_dir), Path(config.general.reports_dir)
    places = {study: StudyFiles(results_dir, study) for study in config.studies}
    chapters = [_chapter(places[study], settings) for study, settings in config.studies.items()]
    figures = {
        chapter.figure_name(answer): answer.figure
        for chapter in chapters
        for answer in chapter.answers
        if answer.figure
    }
    _replace_figures(folder / "figures", figures)
    checks = [{"study": chapter.study, **asdict(check)} for chapter in chapters for check in chapter.checks]
    write_checks(results_dir / "checks.csv", checks)

    results = {chapter.title: places[chapter.study].results() for chapter in chapters}
    text = (
        _environment()
        .get_template("report.md.j2")
        .render(
            chapters=[chapter for chapter in chapters if chapter.answers],
            checks=_checks_table(chapters),
            failed=sum(not check["passed"] for check in checks),
            max_standard_errors=MAX_STANDARD_ERRORS,
            significant=f"{SIGNIFICANT:.0%}",
            most_open_rows=_MOST_OPEN_ROWS,
            cost=cost.answer(results),
            seed=config.general.seed,
        )
    )
    write_atomically(folder / "report.md", text)


def _chapter(place: StudyFiles, settings: Study) -> _Chapter:
    module = import_module(f"plylab.studies.{place.study}.report")
    parts = list(module.section(place.frames(), settings))
    answers = [part for part in parts if isinstance(part, Answer)]
    checks = [part for part in parts if isinstance(part, Check)]
    return _Chapter(place.study, module.TITLE, getattr(module, "INTRO", ""), answers, checks)


def _replace_figures(folder: Path, figures: dict[str, Figure]) -> None:
    for old in folder.glob("*.png"):
        if _OUR_FIGURE.fullmatch(old.name) and old.name not in figures:
            old.unlink()
    for name, figure in figures.items():
        picture = io.BytesIO()
        figure.savefig(picture, format="png", metadata={"Software": None})
        write_atomically(folder / name, picture.getvalue())


def _checks_table(chapters: list[_Chapter]) -> pd.DataFrame:
    rows = [
        (check.what, check.source, check.expected, check.found, "passed" if check.passed else "FAILED")
        for chapter in chapters
        for check in chapter.checks
    ]
    return pd.DataFrame(rows, columns=["Check", "Against", "Expected", "Found", "Verdict"])


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("plylab.pipeline.report"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"table": prose.markdown_table, "text": prose.escape, "anchor": _anchor}
    return environment


def _anchor(heading: str) -> str:
    """The link target that GitHub gives a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
