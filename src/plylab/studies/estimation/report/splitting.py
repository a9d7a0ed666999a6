"""Whether splitting biases the adaptive policies, and why."""

import pandas as pd
from matplotlib.figure import Figure

from plylab.intervals import Mean, average, mean_of
from plylab.perft.estimation.spec import Tuning
from plylab.pipeline.report.answers import Answer, Frames, Section, select
from plylab.pipeline.report.prose import code, code_listing, listing
from plylab.pipeline.report.style import COLOURS, GREY, MARKERS, new_figure
from plylab.studies.estimation.published import SHAWUL_DEPTH, SHAWUL_SPLIT_TOTALS
from plylab.studies.estimation.report.common import errors_of, percent, unsigned_percent
from plylab.studies.perft.published import CHESS_PERFT

Curves = dict[str, dict[int, Mean]]
"""The bias by policy and budget."""


def answers(tables: Frames) -> Section:
    runs = select(tables["runs"], question="splitting")
    if runs.empty:
        return
    as_run, in_rounds = (_curves(select(runs, unbiased=unbiased)) for unbiased in (False, True))
    before, after = (
        {name: average(list(curve.values())) for name, curve in curves.items()}
        for curves in (as_run, in_rounds)
    )
    threshold, depth = int(runs["threshold"].iloc[0]), int(runs["depth"].iloc[0])
    at_default = select(tables["runs"], question="methods", split=True)
    default_column = f"Bias at the default of {Tuning.split_threshold:,}"
    rows = []
    for name, bias in before.items():
        own, total = select(at_default, method=name), SHAWUL_SPLIT_TOTALS.get(name)
        rows.append(
            {
                "Policy": name,
                f"Bias, split at {threshold:,} walks": percent(bias),
                "The same in rounds": percent(after[name]) if name in after else None,
                default_column: None if own.empty else percent(mean_of(errors_of(own))),
                "Shawul's one run": f"{total / CHESS_PERFT[SHAWUL_DEPTH] - 1:+.2%}" if total else None,
            }
        )
    verdict, finding = _verdict(before, after, as_run, threshold)
    yield Answer(
        "Does splitting bias the adaptive policies, and why?",
        verdict,
        _figure(as_run, in_rounds),
        pd.DataFrame(rows).drop(columns=[default_column] if threshold == Tuning.split_threshold else []),
        f"Depth {depth}, {len(runs):,} runs and {runs['walks'].sum():,} walks. The sooner a leaf is split, "
        "the larger the bias. The table averages over the budgets. Intervals are 95%, from the spread of the "
        "runs; the verdict widens them for the number of policies. In rounds (`--unbiased`), each round is "
        "steered only by earlier ones, reaches every leaf, and has a weight fixed in advance. `uniform` "
        "needs no such form: it splits and discards walks, but never steers. The last column is the error of "
        f"Daniel Shawul's run in the thread, at depth {SHAWUL_DEPTH}.",
        finding,
    )


def _curves(runs: pd.DataFrame) -> Curves:
    return {
        name: {budget: mean_of(errors_of(point)) for budget, point in own.groupby("budget")}
        for name, own in runs.groupby("method", sort=False)
    }


def _running_low(biases: dict[str, Mean]) -> list[str]:
    return [name for name, bias in biases.items() if bias.estimate < 0 and bias.excludes_zero(len(biases))]


def _verdict(
    before: dict[str, Mean], after: dict[str, Mean], curves: Curves, threshold: int
) -> tuple[str, str]:
    """And the finding, which is empty unless both the bias and its cause are shown."""
    low = _running_low(before)
    if not low:
        least = unsigned_percent(min(bias.joint_margin(len(before)) for bias in before.values()))
        return f"No policy runs significantly low, but this sample could not show a bias under {least}.", ""
    biases = listing(f"{unsigned_percent(-before[name].estimate)} for {code(name)}" for name in low)
    text = f"Yes. With a leaf split after {threshold:,} walks, the estimate runs low by {biases}."
    if others := [name for name in before if name not in low]:
        text += f" The sample shows no significant bias for {code_listing(others)}."
    text += _at_largest_budget({name: curves[name] for name in low})
    tested = [name for name in low if name in after]
    if not tested:
        return text, ""
    if stubborn := [name for name in tested if after[name].excludes_zero(len(tested))]:
        return (
            f"{text}\n\nThe bias remains for {code_listing(stubborn)} when the walks that steer are "
            "kept apart from those that count, so either the cause is another or this is a 1-in-20 accident."
        ), ""
    left = average([after[name] for name in tested])
    if left.margin > abs(average([before[name] for name in tested]).estimate) / 2:
        return f"{text}\n\nThe sample is too small to tell whether running in rounds removes it.", ""
    return (
        (
            f"{text}\n\nThe cause is that the same walks steer and count, so a leaf that starts unlucky is "
            f"starved and stays low. With the two kept apart, in rounds, the mean bias is {percent(left)}."
        ),
        "Methods that count the walks they steer by run low; with the two kept apart, no bias shows.",
    )


def _at_largest_budget(curves: Curves) -> str:
    budgets = next(iter(curves.values()))
    if len(budgets) == 1:
        return ""
    largest = max(budgets)
    lasting = _running_low({name: curve[largest] for name, curve in curves.items()})
    if not lasting:
        return f" At {largest:,} walks the bias is no longer significant."
    where = "" if len(lasting) == len(curves) else f" for {code_listing(lasting)}"
    return (
        " A larger budget does not cure the bias, since it buys more leaves: at "
        f"{largest:,} walks it is still significant{where}."
    )


def _figure(as_run: Curves, in_rounds: Curves) -> Figure:
    figure, panels = new_figure(2)
    panels[1].sharey(panels[0])
    budgets = list(next(iter(as_run.values())))
    titles = ("As in the thread: walks steer and count", "In rounds: steered by earlier rounds only")
    for axes, curves, title in zip(panels, (as_run, in_rounds), titles, strict=True):
        axes.axhline(0, color=GREY, linewidth=1)
        for name, curve in curves.items():
            place = list(as_run).index(name)
            axes.errorbar(
                [budget * 1.05 ** (place - len(as_run) / 2) for budget in curve],  # apart, to show the bars
                [100 * bias.estimate for bias in curve.values()],
                [100 * bias.margin for bias in curve.values()],
                color=COLOURS[place],
                marker=MARKERS[place],
                label=name,
            )
        axes.set(title=title, xscale="log", xlabel="Walks a run", ylabel="Bias (%), with 95% interval")
        axes.set_xticks(budgets, [f"{budget:,}" for budget in budgets])
        axes.minorticks_off()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    return figure
