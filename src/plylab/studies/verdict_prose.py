"""Verdicts in the report's tables and sentences."""

from collections.abc import Iterable

import pandas as pd

from plylab.pipeline.report.prose import listing
from plylab.studies.verdicts import HELPS, HURTS, NO_EFFECT, Verdict, judge_matches


def with_verdicts(matches: pd.DataFrame) -> pd.DataFrame:
    """Matches that answer one question, with a `Verdict` for each in the column `verdict`."""
    return matches.assign(verdict=judge_matches(matches.to_dict("records")))


def summed_up(names: Iterable[str], verdicts: Iterable[Verdict]) -> str:
    """`a and b help; c (marginal) has no effect larger than 12 Elo`."""
    named, clauses = list(zip(names, verdicts, strict=True)), []
    for kind in (HELPS, HURTS, NO_EFFECT):
        if alike := [(name, verdict) for name, verdict in named if verdict.kind == kind]:
            claim = max((verdict for _, verdict in alike), key=lambda verdict: verdict.bound).claim
            one, many = (f"has {claim}", f"have {claim}") if kind == NO_EFFECT else (claim, claim[:-1])
            subjects = listing(name + verdict.mark for name, verdict in alike)
            clauses.append(f"{subjects} {many if alike[1:] else one}")
    return "; ".join(clauses)
