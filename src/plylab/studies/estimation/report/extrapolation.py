"""Whether the trend of the branching factor can stand in for random walks."""

import pandas as pd
from matplotlib.figure import Figure

from plylab.pipeline.report.answers import Answer, Frames, Section, select
from plylab.pipeline.report.prose import scientific
from plylab.pipeline.report.style import BLUE, GREEN, MARKERS, ORANGE, decimal_ticks, new_figure
from plylab.studies.estimation.published import CHESS_EXTRAPOLATIONS, CHESS_EXTRAPOLATIONS_SOURCE
from plylab.studies.estimation.report.chess_size import chess_sizes
from plylab.studies.estimation.report.common import signed_percent, unsigned_percent
from plylab.studies.estimation.report.sizes import Run
from plylab.studies.perft.published import CHESS_PERFT

_FORMS = {False: ("one polynomial", ORANGE), True: ("odd and even apart", BLUE)}
_SHOWN_CUTOFF = 12
"""The last depth known to the 2011 thread."""


def answers(tables: Frames) -> Section:
    guesses = tables["extrapolation"]
    if guesses.empty:
        return
    sizes = {depth: run for depth, run in chess_sizes(tables).items() if not run.exact}
    tested = guesses[guesses["depth"].isin(list(CHESS_PERFT))]
    truths = tested["depth"].map({depth: float(count) for depth, count in CHESS_PERFT.items()})
    tested = tested.assign(
        error=(tested["estimate"] / truths - 1).abs(), ahead=tested["depth"] - tested["cutoff"]
    )
    cutoff = min(guesses["cutoff"], key=lambda each: abs(each - _SHOWN_CUTOFF))
    yield Answer(
        "Can the branching factor be extrapolated instead?",
        _verdict(tested, sizes) + _published_error(),
        None if tested.empty else _figure(tested, sizes),
        _table(select(guesses, cutoff=cutoff), sizes),
        "**Published exact counts are the input here**, and nowhere else. A branching factor is a count over "
        "the one before. A quadratic is fitted to the last six, or one each to the last three odd and even "
        f"ones. The back-test repeats that from {guesses['cutoff'].nunique()} cut-off depths. The table "
        f"extrapolates from depth {cutoff}, and shows the distance from the exact count or, where none is "
        "known, from the random walks' estimate. An extrapolation has no error bar of its own, and the "
        "published one has its own polynomials and cut-offs.",
    )


def _verdict(tested: pd.DataFrame, sizes: dict[int, Run]) -> str:
    if tested.empty:
        return "No known depth lies beyond these cut-offs, so nothing can be back-tested."
    single, apart = (select(tested, by_parity=form).groupby("ahead")["error"] for form in _FORMS)
    typical, ahead = apart.median(), tested["ahead"].max()
    text = (
        f"One ply past the known counts, a fit to odd and even depths apart is typically off by "
        f"{unsigned_percent(typical[1])}, and a single polynomial by {unsigned_percent(single.median()[1])}."
    )
    if ahead > 1:
        tests = apart.size()[ahead]
        text += (
            f" At {ahead} plies past, the former is off by {unsigned_percent(typical[ahead])}, in "
            f"{'the one back-test' if tests == 1 else f'{tests} back-tests'} reaching that far."
        )
    if not sizes:
        return text
    widest = max(run.margin / run.estimate for run in sizes.values())
    matched = int((typical <= widest).cummin().sum())
    plies = "one ply" if matched == 1 else f"{matched} plies"
    answer = f"**{'Only for' if matched < ahead else 'For at least'} {plies}**" if matched else "**No**"
    return (
        f"{answer}, if these fits are to match this run's random walks, whose widest interval is "
        f"±{unsigned_percent(widest)}. {text}"
    )


def _published_error() -> str:
    known = [depth for depth in CHESS_EXTRAPOLATIONS if depth in CHESS_PERFT]
    worst = max(abs(CHESS_EXTRAPOLATIONS[depth] / CHESS_PERFT[depth] - 1) for depth in known)
    return (
        f" {CHESS_EXTRAPOLATIONS_SOURCE}'s published extrapolations are within {unsigned_percent(worst)} of "
        f"the exact counts at depths {min(known)} to {max(known)}."
    )


def _table(guesses: pd.DataFrame, sizes: dict[int, Run]) -> pd.DataFrame:
    rows = []
    for depth, pair in guesses.groupby("depth"):
        run, values = sizes.get(depth), dict(zip(pair["by_parity"], pair["estimate"], strict=True))
        if not (reference := CHESS_PERFT.get(depth) or (run and run.estimate)):
            continue
        theirs = CHESS_EXTRAPOLATIONS.get(depth)
        rows.append(
            {
                "Depth": depth,
                "Against": "exact" if depth in CHESS_PERFT else "random walks",
                "Count": scientific(reference, 4),
                **{
                    name.capitalize(): f"{values[form] / reference - 1:+z.2%}"
                    for form, (name, _) in _FORMS.items()
                },
                f"Published by {CHESS_EXTRAPOLATIONS_SOURCE}": theirs and f"{theirs / reference - 1:+z.2%}",
                "Random walks": run and _distance(run, CHESS_PERFT.get(depth)),
            }
        )
    return pd.DataFrame(rows)


def _distance(run: Run, truth: int | None) -> str:
    """An estimate that is itself the reference has a margin, but no distance to show."""
    if not truth:
        return f"± {unsigned_percent(run.margin / run.estimate)}"
    return signed_percent(run.estimate / truth - 1, run.margin / truth)


def _figure(tested: pd.DataFrame, sizes: dict[int, Run]) -> Figure:
    figure, [axes] = new_figure()
    for marker, (form, (name, colour)) in zip(MARKERS, _FORMS.items(), strict=False):
        own = select(tested, by_parity=form)
        axes.plot(own["ahead"], 100 * own["error"], marker, color=colour, alpha=0.5, label=name)
        axes.plot(100 * own.groupby("ahead")["error"].median(), color=colour)
    if sizes:
        widths = [100 * run.margin / run.estimate for run in sizes.values()]
        axes.axhspan(min(widths), max(widths), color=GREEN, alpha=0.2, label="the random walks' 95% margins")
    axes.set(
        yscale="log", xlabel="Plies past the cut-off", ylabel="Error (%)", xticks=sorted(set(tested["ahead"]))
    )
    decimal_ticks(axes.yaxis)
    axes.set_title("Back-test on known depths: a point for each cut-off, and their median")
    axes.legend()
    return figure
