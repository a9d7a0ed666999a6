"""How much cheaper `best` is than the plain walk."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import chdtri

from plylab.intervals import Mean, average, mean_of
from plylab.pipeline.report.answers import Answer, Frames, Section, check_estimate, select
from plylab.pipeline.report.prose import listing, number, with_ends
from plylab.pipeline.report.style import BLUE, GREY, ORANGE, new_figure
from plylab.studies.estimation.report.common import DIVIDE_DEPTH, costs_of, unsigned_percent
from plylab.studies.perft.published import CHESS_DIVIDE_12, CHESS_PERFT, CHESS_PERFT_SOURCE

_NAMES = {"start": "the start position", "kiwipete": "Kiwipete", "endgame": "a rook endgame"}


class _Gain(NamedTuple):
    value: float
    low: float
    high: float


def answers(tables: Frames) -> Section:
    runs = select(tables["runs"], question="gain")
    walked = select(runs, method="best", exact=False)
    if walked.empty:
        return
    depth, gains, rows, confirmed = int(runs["depth"].iloc[0]), {}, [], None
    for run, cost in zip(walked.itertuples(), costs_of(walked), strict=True):
        plain = mean_of(costs_of(select(runs, case=run.case, method="plain")))
        gains[_NAMES[run.case]] = gain = _gain(plain, cost, run.degrees_of_freedom)
        rows.append(
            {
                "Position": _NAMES[run.case],
                "CPU seconds": run.cpu_seconds,
                "Independent batches": run.batches,
                "Relative standard error": unsigned_percent(run.std_error / run.estimate),
                "Cost of plain (µs)": 1e6 * plain.estimate,
                "Cost of best (µs)": 1e6 * cost,
                "Gain": with_ends(*gain),
            }
        )
        if run.case == "start" and depth == DIVIDE_DEPTH:
            variance, freedom = _squared_error(select(tables["replicates"], case="start"))
            confirmed = _gain(plain, variance * run.cpu_seconds, freedom)

    (name, gain), *others = gains.items()
    seconds = [number(row["CPU seconds"], 2) for row in rows]
    headline = (
        f"In {seconds[0]} CPU seconds on {name} at depth {depth}, the estimator `best` reaches its precision "
        f"{with_ends(*gain)} times as fast as plain random walks would."
    )
    if gain.high < 1:
        headline += " So it is the slower of the two in this run."
    verdict = headline
    if confirmed:
        verdict += (
            f" Judged by its true errors, not its own error bars, that gain is {with_ends(*confirmed)}."
        )
    if others:
        places = (
            f"{number(each.value, 2)} on {place} (in {time} s)"
            for (place, each), time in zip(others, seconds[1:], strict=True)
        )
        verdict += f" On other positions the gain is {listing(places)}."
    yield Answer(
        "How much faster is the best estimator than the plain walk?",
        verdict,
        _figure(gains, confirmed),
        pd.DataFrame(rows),
        "The gain is the ratio of the costs, with all the set-up of `best` included, and it grows with the "
        "budget. It also depends much on the processor's vector instructions. `plain` is timed just before "
        "and after, in the same process. The variance of `best` comes from the spread of its independent "
        "batches; the true errors are those of each of its replicates for each first move, against the "
        "published counts. Kiwipete is a well-known test position, a crowded middlegame.",
        headline,
    )
    for run in select(walked, case="start").itertuples():
        what = f"perft({depth}) from the timed run of best"
        yield check_estimate(what, CHESS_PERFT_SOURCE, float(CHESS_PERFT[depth]), run.estimate, run.std_error)


def _figure(gains: dict[str, _Gain], confirmed: _Gain | None) -> Figure:
    figure, [axes] = new_figure(height=2.4)
    points = [(BLUE, place, each) for place, each in gains.items()]
    if confirmed:
        points.insert(1, (ORANGE, "the same, by its true errors", confirmed))
    for colour, place, each in points:
        bars = [[each.value - each.low], [each.high - each.value]]
        axes.errorbar(each.value, place, xerr=bars, fmt="o", color=colour)
    axes.axvline(1, color=GREY, linewidth=1)
    axes.set(xlabel="Gain: cost of plain / cost of best, with 95% interval", xlim=(0, None))
    axes.set_ylim(len(points) - 0.5, -0.5)
    return figure


def _gain(plain: Mean, cost: float, freedom: float) -> _Gain:
    """The variance of `best` is scaled chi-squared. The baseline's error adds to that on a log scale."""
    sides = np.log(chdtri(freedom, [0.975, 0.025]) / freedom)
    low, high = np.sign(sides) * np.hypot(sides, plain.margin / plain.estimate)
    value = plain.estimate / cost
    return _Gain(value, value * np.exp(low), value * np.exp(high))


def _squared_error(replicates: pd.DataFrame) -> tuple[float, float]:
    """The relative variance of the whole run, measured against the truth, and its degrees of freedom."""
    truths = replicates["move"].map(CHESS_DIVIDE_12).astype(float)
    squares = ((replicates["estimate"] - truths) / float(CHESS_PERFT[DIVIDE_DEPTH])) ** 2
    count = len(replicates) / len(CHESS_DIVIDE_12)
    # A move's variance is about proportional to its size, since its walks are.
    freedom = average([Mean(0, float(size) ** 0.5, count) for size in CHESS_DIVIDE_12.values()]).freedom
    return squares.sum() / count**2, freedom
