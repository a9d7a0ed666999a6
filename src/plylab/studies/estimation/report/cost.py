"""What a given precision costs each method, and whether the precision that it claims is real."""

import numpy as np
import pandas as pd
from scipy.special import bdtr, chdtri

from plylab.intervals import Mean, average, mean_of
from plylab.perft.estimation.spec import is_biased
from plylab.pipeline.report.answers import Answer, Frames, Section, check_estimate, select
from plylab.pipeline.report.charts import Chart
from plylab.pipeline.report.plots import lines
from plylab.pipeline.report.prose import capital, code, listing, number, paragraphs, with_ends
from plylab.studies.estimation.report.common import ARM, DIVIDE_DEPTH, arm_name, check_furthest, costs_of
from plylab.studies.perft.published import CHESS_DIVIDE_12, CHESS_PERFT, CHESS_PERFT_SOURCE

_POSITIONS = {"start": "the start position", "kiwipete": "Kiwipete", "endgame": "a rook endgame"}
_COMPARISONS = ("methods", "splitting", "convergence", "calibration")
_ENOUGH_RUNS = 100


def gain(tables: Frames) -> Section:
    timed, runs, curves = (
        select(tables["runs"], question=each) for each in ("gain", "methods", "convergence")
    )
    walked = select(timed, method="best", exact=False)
    verdicts = _timed_gains(walked, timed, tables["replicates"]) if len(walked) else []
    costs = {arm[:2]: mean_of(1e6 * costs_of(own)) for arm, own in runs.groupby(ARM)} if len(runs) else {}
    costs = dict(sorted(costs.items(), key=lambda item: item[1].estimate))
    if costs:
        verdicts.append(_cheapest(costs, runs.budget.iloc[0]))
    if verdicts:
        rows = [
            (arm_name(*arm), is_biased(arm[0]), f"{number(cost.estimate)} ± {number(cost.margin, 2)}")
            for arm, cost in costs.items()
        ]
        yield Answer(
            "How fast can perft be estimated?",
            paragraphs(*verdicts),
            _convergence(curves) if len(curves) else None,
            pd.DataFrame(rows, columns=["Method", "Biased", "Cost (µs)"]),
            "A method's **cost** is its relative variance times its CPU time, set-up included: 1 µs means a "
            "standard error of 0.1% in a second. It leaves out bias, which more time does not reduce. A gain "
            "is the cost of `plain`, timed just before and after in the same process, over that of `best`; "
            "it grows with the budget, and depends much on the processor's vector instructions. The true "
            "errors are each replicate's for each first move. Kiwipete is a crowded middlegame. In the "
            "table each method is timed in its own job. `weighted` is Michel Van den Bergh's.",
            headline=True,
        )
    for run in select(walked, case="start").itertuples():
        what, truth = f"perft({run.depth}) from the timed run of best", float(CHESS_PERFT[run.depth])
        yield check_estimate(what, CHESS_PERFT_SOURCE, truth, run.estimate, run.std_error)
    cases = {
        f"{arm_name(run.method, run.split, run.unbiased)} ({run.question}, {run.budget:,} walks)": (
            CHESS_PERFT[run.depth],
            run.estimate,
            run.std_error,
        )
        for run in select(tables["pooled"], biased=False).itertuples()
        if run.question in _COMPARISONS
    }
    yield from check_furthest("Unbiased methods, replicates pooled", CHESS_PERFT_SOURCE, cases)


def _timed_gains(walked: pd.DataFrame, timed: pd.DataFrame, replicates: pd.DataFrame) -> list[str]:
    """The answer on the first position, and a paragraph on the others."""
    plain = {case: mean_of(costs_of(select(timed, case=case, method="plain"))) for case in walked.case}
    (first, ratio), *others = [
        (run, _ratio(plain[run.case], cost, run.degrees_of_freedom))
        for run, cost in zip(walked.itertuples(), costs_of(walked), strict=True)
    ]
    answer = (
        f"Given {number(first.cpu_seconds, 2)} s on {_POSITIONS[first.case]} at depth {first.depth}, "
        f"plylab's `best` is **{with_ends(*ratio)} times** as fast as plain random walks"
    )
    detail = ""
    if first.case == "start" and first.depth == DIVIDE_DEPTH:
        variance, freedom = _squared_error(select(replicates, case="start"))
        confirmed = with_ends(*_ratio(plain["start"], variance * first.cpu_seconds, freedom))
        detail = f"Judged by its true errors, not its own error bars, that gain is {confirmed}."
    if others:
        places = listing(f"{with_ends(*each)} on {_POSITIONS[run.case]}" for run, each in others)
        detail += f" Elsewhere it is {places}."
    return [f"{answer}, and so the slower." if ratio[2] < 1 else f"{answer}.", detail]


def _ratio(plain: Mean, cost: float, freedom: float) -> tuple[float, float, float]:
    """The variance of `best` is scaled chi-squared. The baseline's error adds to that on a log scale."""
    sides = np.log(chdtri(freedom, [0.975, 0.025]) / freedom)
    low, high = np.sign(sides) * np.hypot(sides, plain.margin / plain.estimate)
    value = plain.estimate / cost
    return value, value * np.exp(low), value * np.exp(high)


def _squared_error(replicates: pd.DataFrame) -> tuple[float, float]:
    """The relative variance of the whole run, measured against the truth, and its degrees of freedom."""
    truths = replicates["move"].map(CHESS_DIVIDE_12).astype(float)
    squares = ((replicates["estimate"] - truths) / float(CHESS_PERFT[DIVIDE_DEPTH])) ** 2
    count = len(replicates) / len(CHESS_DIVIDE_12)
    # A move's variance is about proportional to its size, since its walks are.
    freedom = average([Mean(0, float(size) ** 0.5, count) for size in CHESS_DIVIDE_12.values()]).freedom
    return squares.sum() / count**2, freedom


def _cheapest(costs: dict[tuple[str, bool], Mean], walks: int) -> str:
    (first, least), *others = costs.items()
    text = f"In runs of {walks:,} walks, {code(arm_name(*first))} costs least, {number(least.estimate)} µs"
    for arm, cost in others[:1]:
        clear = least.estimate + least.margin < cost.estimate - cost.margin
        text += f", {'ahead of' if clear else 'but is too close to tell from'} "
        text += f"{'the biased ' * is_biased(arm[0])}{code(arm_name(*arm))} ({number(cost.estimate)} µs)"
    plain = costs.get(("plain", False))
    return f"{text}. The plain walk costs {number(plain.estimate)} µs." if plain else f"{text}."


def _convergence(runs: pd.DataFrame) -> Chart:
    points = [
        (
            arm_name(*arm) + " (biased)" * bool(own.biased.any()),
            own.cpu_seconds.mean(),
            100 * ((own.std_error / own.estimate) ** 2).mean() ** 0.5,
        )
        for (*arm, _), own in runs.groupby([*ARM, "budget"], sort=False)
    ]
    data = pd.DataFrame(points, columns=["Method", "CPU seconds a run", "Standard error (%)"])
    name, seconds, error = min(points, key=lambda point: point[1] * point[2] ** 2)
    title = (
        f"The method “{name}” is the most precise for its time: {number(error, 2)}% in {number(seconds, 2)} s"
    )
    return Chart("precision", title, data, lines(data, xscale="log", yscale="log"))


def calibration(tables: Frames) -> Section:
    runs = select(tables["runs"], question="calibration")
    if runs.empty:
        return
    depth, count = int(runs.depth.iloc[0]), runs.replicate.nunique()
    truth = float(CHESS_PERFT[depth])
    fewest, most = np.searchsorted(bdtr(np.arange(count + 1), count, 0.95), [0.005, 0.995])
    rows, names = [], {"yes": list[str](), "no": list[str]()}
    for arm, own in runs.groupby(ARM, sort=False):
        scores, biased = (own.estimate - truth) / own.std_error, bool(own.biased.any())
        held, centre = int(((own.low <= truth) & (truth <= own.high)).sum()), mean_of(scores)
        names["yes" if fewest <= held <= most else "no"].append("the biased " * biased + code(arm_name(*arm)))
        rows.append((arm_name(*arm), held, f"{centre.estimate:+.2f} ± {centre.margin:.2f}", scores.std()))
    splits = [
        f" `--split` splits after {each:,} walks." for each in select(runs, split=True).threshold.unique()
    ]
    yield Answer(
        "Do the error bars hold?",
        capital("; ".join(f"{word} for {listing(each)}" for word, each in names.items() if each))
        + f".\n\nA sound method's interval contains the true count in {fewest} to {most} of {count:,} runs."
        + " So few runs can reveal only a gross fault." * (count < _ENOUGH_RUNS),
        table=pd.DataFrame(
            rows, columns=["Method", "Intervals that hold", "Mean z", "Standard deviation of z"]
        ),
        method=f"Independent runs of {runs.budget.iloc[0]:,} walks at depth {depth}.{''.join(splits)} A "
        "run's z is its error over its standard error, and should have mean 0 and standard deviation 1. A "
        "sound method falls outside the stated range less than once in 100 reports.",
    )
