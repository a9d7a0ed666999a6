"""What a study's page of the report is made of.

A study's `section(tables, settings)` yields an `Answer` per question and a `Check` per comparison with a
published value. `tables` maps each name in `settings.tables` to a data frame, which may be empty.
Beside it stand the page's `TITLE` and, in markdown, an optional `INTRO` of a few lines on its terms.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

import pandas as pd

from plylab.pipeline.frames import Frames as Frames
from plylab.pipeline.frames import select as select
from plylab.pipeline.report.charts import Chart
from plylab.pipeline.report.checks import Check as Check

MAX_STANDARD_ERRORS = 5


@dataclass(frozen=True)
class Answer:
    question: str
    verdict: str
    """Markdown, computed from the data. Its first paragraph is the answer, in one sentence."""
    figure: Chart | None = None
    table: pd.DataFrame | None = None
    """Headed in words with units. Any text is safe in it. A long one goes to the end of the page."""
    method: str = ""
    """Markdown, for the end of the page: sample sizes, what the intervals mean, sources."""
    headline: bool = False
    """Whether the summary has this question and its answer. If none is marked, it has the study's first."""
    summary_table: pd.DataFrame | None = None
    """A small table for the summary's first screen, under a headline answer."""

    @property
    def rows(self) -> int:
        return 0 if self.table is None else len(self.table)


Section: TypeAlias = Iterator[Answer | Check]
Case = TypeVar("Case")


def check_equal(
    what: str, source: str, expected: Mapping[Case, object], found: Mapping[Case, object]
) -> Section:
    """One check of all the cases that both mappings have, or none if they share no case."""
    cases = [case for case in found if case in expected]
    wrong = [case for case in cases if found[case] != expected[case]]
    if wrong or len(cases) == 1:
        case = (wrong or cases)[0]
        label = f"{what}: {case}" + (f" and {len(wrong) - 1} more" if len(wrong) > 1 else "")
        yield Check(label, source, _shown(expected[case]), _shown(found[case]), not wrong)
    elif cases:
        yield Check(what, source, f"{len(cases):,} values", "all equal", True)


def check_estimate(what: str, source: str, truth: float, estimate: float, std_error: float) -> Check:
    """An unbiased estimate must lie within `MAX_STANDARD_ERRORS` of the truth."""
    error = estimate - truth
    distance = f" ({error / std_error:+.1f} standard errors)" if std_error else ""
    passed = abs(error) <= MAX_STANDARD_ERRORS * std_error
    return Check(what, source, f"{truth:.7g}", f"{estimate:.7g}{distance}", bool(passed))


def _shown(value: object) -> str:
    return f"{value:,}" if type(value) is int else str(value)
