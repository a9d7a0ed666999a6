"""Whether the trend of the branching factor can stand in for random walks."""

import pandas as pd

from plylab.pipeline.report.answers import Answer, Frames, Section, select
from plylab.studies.estimation.published import CHESS_EXTRAPOLATIONS, CHESS_EXTRAPOLATIONS_SOURCE
from plylab.studies.estimation.report.common import unsigned_percent
from plylab.studies.estimation.report.sizes import Run, by_depth
from plylab.studies.perft.published import CHESS_PERFT


def extrapolation(tables: Frames) -> Section:
    guesses = tables["extrapolation"]
    if guesses.empty:
        return
    sizes = {depth: run for depth, run in by_depth(tables, "start").items() if not run.exact}
    tested = guesses[guesses["depth"].isin(list(CHESS_PERFT))]
    truths = tested["depth"].map({depth: float(count) for depth, count in CHESS_PERFT.items()})
    tested = tested.assign(
        error=(tested["estimate"] / truths - 1).abs(), ahead=tested["depth"] - tested["cutoff"]
    )
    errors = tested.groupby(["ahead", "by_parity"]).error.median().map(unsigned_percent).unstack()
    table = errors.rename(columns={False: "Error of one polynomial", True: "Of odd and even depths apart"})
    yield Answer(
        "Can the branching factor be extrapolated instead?",
        f"{_verdict(tested, sizes)}\n\n{_published_error()}",
        table=table.assign(Tests=tested.groupby("ahead").cutoff.nunique()).reset_index(names="Plies ahead"),
        method="**Published exact counts are the input here**, and nowhere else. A branching factor is a "
        "count over the one before. A quadratic is fitted to the last six, or one each to the last three odd "
        "and even ones. The errors are medians of such tests against the known counts, from "
        f"{guesses['cutoff'].nunique()} cut-off depths.",
    )


def _verdict(tested: pd.DataFrame, sizes: dict[int, Run]) -> str:
    if tested.empty:
        return "No known depth lies beyond these cut-offs, so nothing can be back-tested."
    typical = select(tested, by_parity=True).groupby("ahead").error.median()
    text = (
        f"a fit to odd and even depths apart is typically off by {unsigned_percent(typical[1])} one ply ahead"
    )
    if not sizes:
        return f"In tests on known counts, {text}."
    widest = max(run.margin / run.estimate for run in sizes.values())
    matched = int((typical <= widest).cummin().sum())
    plies = "one ply" if matched == 1 else f"{matched} plies"
    answer = (
        f"**{'Only for' if matched < len(typical) else 'For at least'} {plies}**" if matched else "**No**"
    )
    walks = f"this run's random walks, whose widest interval is ±{unsigned_percent(widest)}"
    return f"{answer}, if it is to match {walks}: {text}."


def _published_error() -> str:
    known = [depth for depth in CHESS_EXTRAPOLATIONS if depth in CHESS_PERFT]
    worst = max(abs(CHESS_EXTRAPOLATIONS[depth] / CHESS_PERFT[depth] - 1) for depth in known)
    return (
        f"{CHESS_EXTRAPOLATIONS_SOURCE}'s published extrapolations are within {unsigned_percent(worst)} of "
        f"the exact counts at depths {min(known)} to {max(known)}."
    )
