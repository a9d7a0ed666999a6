"""What the answers on the sizes of the two trees share."""

from collections.abc import Iterable
from typing import Protocol

from plylab.pipeline.report.prose import listing, plus_minus, scientific
from plylab.studies.estimation.report.common import unsigned_percent

HEAVY_TAIL = 0.01
_LONGEST_IN_FULL = 10**12
_NEGLIGIBLE_SHARE = 1e-5
METHOD = (
    f"All by `best`, with 95% intervals. If one walk makes more than {HEAVY_TAIL:.0%} of an estimate, rare "
    "walks matter and others like it may have been missed: the estimate is then likely too low, and its "
    "interval too narrow."
)


class Run(Protocol):
    """A row of the table `pooled`."""

    depth: int
    walks: int
    exact: bool
    estimate: float
    std_error: float
    margin: float
    largest_share: float
    cpu_seconds: float


def known_cases(sizes: dict[int, Run], truths: dict[int, int]) -> dict[str, tuple[float, float, float]]:
    return {
        f"depth {depth}": (truths[depth], run.estimate, run.std_error)
        for depth, run in sizes.items()
        if depth in truths
    }


def table_row(depth: str, run: Run, truth: int | None) -> dict[str, object]:
    return {
        "Depth": depth,
        "Estimate": plus_minus(run.estimate, run.margin),
        "Exact": None if truth is None else _count_text(truth),
        "Walks": run.walks,
        "Largest walk's share": _share_text(run.largest_share) if run.walks else None,
    }


def _count_text(count: int) -> str:
    return f"{count:,}" if count < _LONGEST_IN_FULL else scientific(count, 6)


def _share_text(share: float) -> str:
    return f"at most {_NEGLIGIBLE_SHARE:.3%}" if share <= _NEGLIGIBLE_SHARE else unsigned_percent(share)


def tail_warning(runs: Iterable[Run]) -> str:
    """Names every depth whose estimate leans on one walk."""
    doubtful = [run for run in runs if run.largest_share > HEAVY_TAIL]
    if not doubtful:
        return ""
    shares = listing(f"{run.largest_share:.0%} of the estimate at depth {run.depth}" for run in doubtful)
    return f"One walk makes {shares}, so distrust {'them' if len(doubtful) > 1 else 'it'}."
