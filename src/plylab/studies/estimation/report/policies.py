"""Which rule for sharing walks among the first moves is best."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from plylab.intervals import Mean, mean_of
from plylab.perft.estimation.spec import POLICIES
from plylab.pipeline.report.answers import Answer, Check, Frames, Section, select
from plylab.pipeline.report.marks import write_beside
from plylab.pipeline.report.prose import code, code_listing, number
from plylab.pipeline.report.style import BLUE, GREY, MARKERS, new_figure
from plylab.studies.estimation.published import SHAWUL_DEPTH, SHAWUL_POLICIES, SHAWUL_SOURCE, SHAWUL_VISITS
from plylab.studies.estimation.report.common import errors_of, percent, unsigned_percent
from plylab.studies.perft.published import CHESS_PERFT

_WALKS_TO_COMPARE_VISITS = 10**6
_VISIT_TOLERANCE = 0.08
"""A million walks fix a share under `variance` to about 1.5%. The policies differ by 14% or more."""
_FAVOURS = {
    "uniform": "nothing",
    "size": "subtree size",
    "log-size": "log of size",
    "uct": "log of size, and few visits",
    "variance": "variance",
    "softmax": "exponential of size",
    "softmax-decreasing": "exponential of size, ever more sharply",
    "exp3": "exponential of size, a fifth evenly",
}
_POWER_FACTOR = (1.96 + 0.84) ** 2
"""For a two-sided test at 5% that succeeds four times in five."""


def answers(tables: Frames) -> Section:
    moves = select(tables["moves"], question="methods", split=False)
    moves = moves if moves.empty else moves[moves["method"].isin(POLICIES)]
    if moves.empty:
        return
    runs = select(tables["runs"], question="methods", split=False)
    depth, replicates = int(moves["depth"].iloc[0]), moves["replicate"].unique()
    whole = _variances(moves).sort_values()
    leaving_one_out = pd.DataFrame([_variances(moves[moves["replicate"] != each]) for each in replicates])
    best = whole.index[0]
    variance = {name: _jackknife(whole[name], leaving_one_out[name]) for name in whole.index}
    excess = {
        name: _jackknife(whole[name] / whole[best] - 1, leaving_one_out[name] / leaving_one_out[best] - 1)
        for name in whole.index[1:]
    }
    shares = _visit_shares(moves) if depth == SHAWUL_DEPTH else {}

    figure, panels = new_figure(2 if shares else 1)
    _draw_variances(panels[0], variance, excess)
    if shares:
        _draw_shares(panels[1], shares)
    table = pd.DataFrame(
        {
            "Policy": name,
            "Favours moves by": _FAVOURS.get(name),
            "Relative variance a walk": f"{variance[name].estimate:.3f} ± {variance[name].margin:.3f}",
            "Above the best": percent(excess[name]) if name in excess else None,
            "Error of the runs' mean": percent(mean_of(errors_of(select(runs, method=name)))),
        }
        for name in whole.index
    )
    yield Answer(
        "Which policy estimates best?",
        "\n\n".join(filter(None, [_verdict(best, excess), _one_run(best, whole), _agreement(shares)])),
        figure,
        table,
        f"{len(replicates)} runs of {moves['budget'].iloc[0]:,} walks a policy at depth {depth}, without "
        "splitting. A policy's variance is the sum over the first moves of v/n, times the walks: n is the "
        "move's walks, and v the variance of one, pooled over all runs so that the policies compare closely. "
        "Intervals are 95%, by the jackknife over runs. The rewards and temperatures of `softmax` and `exp3` "
        "are our reading of the thread.",
    )
    if len(replicates) * moves["budget"].iloc[0] >= _WALKS_TO_COMPARE_VISITS:
        for name, pair in shares.items():
            gap = _largest_gap(pair)
            expected, found = f"each within {_VISIT_TOLERANCE:.0%}", f"largest gap {gap:.1%}"
            yield Check(f"Visit shares under {name}", SHAWUL_SOURCE, expected, found, gap <= _VISIT_TOLERANCE)


def _variances(moves: pd.DataFrame) -> pd.Series:
    """Each policy's relative variance, scaled to one walk."""
    freedom = moves["visits"] - 1
    by_move = (moves["variance"] * freedom).groupby(moves["move"]).sum() / freedom.groupby(
        moves["move"]
    ).sum()
    parts = moves["move"].map(by_move) / moves["visits"] * moves["budget"]
    truth = float(CHESS_PERFT[moves["depth"].iloc[0]])
    return parts.groupby(moves["method"]).sum() / moves["replicate"].nunique() / truth**2


def _jackknife(value: float, leaving_one_out: pd.Series) -> Mean:
    count = len(leaving_one_out)
    return Mean(value, float(leaving_one_out.std(ddof=0)) * (count - 1) ** 0.5, count - 1)


def _verdict(best: str, excess: dict[str, Mean]) -> str:
    if not excess:
        return f"Only {code(best)} was run."
    text = f"The policy {code(best)} gives the most precise estimate for its walks."
    beaten = [name for name, gap in excess.items() if gap.excludes_zero(len(excess))]
    if tied := [name for name in excess if name not in beaten]:
        text += f" This sample is too small to separate it from {code_listing(tied)}."
    if beaten:
        gap = unsigned_percent(excess[beaten[0]].estimate)
        text += f" The nearest that is significantly worse, {code(beaten[0])}, has {gap} more variance."
    return text


def _one_run(best: str, variances: pd.Series) -> str:
    """Whether the thread's way to compare, by the error of one run each, could have found the order."""
    others = list(variances.index.drop(best))
    if not others:
        return ""
    rival = "uniform" if "uniform" in others else others[-1]
    ratio = variances[rival] / variances[best]
    # The ratio of two independent normal errors has a Cauchy distribution.
    chance = 2 / np.pi * np.arctan(ratio**0.5)
    runs = 4 * _POWER_FACTOR / max(np.log(ratio), 1e-6) ** 2
    return (
        f"One run of each {'could not' if chance < 0.95 else 'could'} have shown the order. With "
        f"{unsigned_percent(ratio - 1)} more variance, {code(rival)} would still land nearer the truth "
        f"{1 - chance:.0%} of the time, and telling the two apart by their errors would take about "
        f"{number(runs, 2)} runs each."
    )


def _visit_shares(moves: pd.DataFrame) -> dict[str, pd.DataFrame]:
    theirs = pd.DataFrame.from_dict(SHAWUL_VISITS, orient="index", columns=list(SHAWUL_POLICIES))
    shares = {}
    for name in SHAWUL_POLICIES:
        if not (own := select(moves, method=name)).empty:
            pair = pd.DataFrame({"ours": own.groupby("move")["visits"].sum(), "theirs": theirs[name]})
            shares[name] = pair / pair.sum()
    return shares


def _largest_gap(pair: pd.DataFrame) -> float:
    return float((pair["ours"] / pair["theirs"] - 1).abs().max())


def _agreement(shares: dict[str, pd.DataFrame]) -> str:
    if not shares:
        return ""
    gap = max(map(_largest_gap, shares.values()))
    return (
        "The first moves' shares of the walks differ from Daniel Shawul's 2011 tables by at most "
        f"{gap:.1%} of a share."
    )


def _draw_variances(axes: Axes, variance: dict[str, Mean], excess: dict[str, Mean]) -> None:
    for place, (name, mean) in enumerate(variance.items()):
        axes.errorbar(mean.estimate, name, xerr=mean.margin, fmt="o", color=BLUE)
        text = f"+{unsigned_percent(excess[name].estimate)}" if name in excess else "least"
        write_beside(axes, text, mean.estimate + mean.margin, place)
    axes.set(
        title="Variance by policy (lower is better)", xlabel="Relative variance a walk, with 95% interval"
    )
    axes.margins(x=0.2)
    axes.grid(False, axis="y")
    axes.invert_yaxis()


def _draw_shares(axes: Axes, shares: dict[str, pd.DataFrame]) -> None:
    axes.axline((5, 5), slope=1, color=GREY, linewidth=1, label="equal")
    for marker, (name, pair) in zip(MARKERS, shares.items(), strict=False):
        axes.plot(100 * pair["theirs"], 100 * pair["ours"], marker, label=name, fillstyle="none")
    axes.set(title="Share of the walks for each first move", xlabel="Shawul, 2011 (%)", ylabel="This run (%)")
    axes.legend()
