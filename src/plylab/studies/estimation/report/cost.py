"""What each method costs: its relative variance times its CPU time."""

import pandas as pd
from matplotlib.figure import Figure

from plylab.intervals import Mean, mean_of
from plylab.perft.estimation.spec import is_biased
from plylab.pipeline.report.answers import Answer, Frames, Section, select
from plylab.pipeline.report.prose import code, number
from plylab.pipeline.report.style import COLOURS, GREY, MARKERS, legend_beside, new_figure
from plylab.studies.estimation.report.common import ARM, arm_name, check_furthest, costs_of, errors_of
from plylab.studies.perft.published import CHESS_PERFT, CHESS_PERFT_SOURCE

_COMPARISONS = ("methods", "splitting", "convergence", "calibration")


def answers(tables: Frames) -> Section:
    runs, curves = (select(tables["runs"], question=question) for question in ("methods", "convergence"))
    if not runs.empty:
        costs = {arm[:2]: mean_of(1e6 * costs_of(own)) for arm, own in runs.groupby(ARM)}
        methods = sorted(runs["method"].unique(), key=lambda method: costs[method, False].estimate)
        yield Answer(
            "What does each method cost?",
            _verdict(runs, costs),
            None if curves.empty else _figure(curves, select(tables["runs"], question="gain", case="start")),
            pd.DataFrame(_row(method, select(runs, method=method), costs) for method in methods),
            f"{runs['replicate'].nunique()} runs of {runs['budget'].iloc[0]:,} walks each at depth "
            f"{runs['depth'].iloc[0]}, set-up included. A cost is the time in which the relative standard "
            "error would fall to 1, so 1 µs means 0.1% in a second. That of `best` falls as its budget "
            "grows. Each method is timed in its own job, so a machine's changing load adds to the intervals. "
            "The cost leaves out bias, which more time does not reduce. The last three columns are with "
            "splitting, which wastes the walks of a leaf that it splits. `weighted` is Michel Van den "
            "Bergh's method from the thread.",
        )
    pooled = select(tables["pooled"], biased=False)
    cases = {
        f"{arm_name(run.method, run.split, run.unbiased)} ({run.question}, {run.budget:,} walks)": (
            CHESS_PERFT[run.depth],
            run.estimate,
            run.std_error,
        )
        for run in pooled.itertuples()
        if run.question in _COMPARISONS
    }
    yield from check_furthest("Unbiased methods, replicates pooled", CHESS_PERFT_SOURCE, cases)


def _row(method: str, runs: pd.DataFrame, costs: dict[tuple[str, bool], Mean]) -> dict[str, object]:
    def shown(cost: Mean) -> str:
        return f"{number(cost.estimate)} ± {number(cost.margin, 2)}"

    row: dict[str, object] = {
        "Method": method,
        "Biased": bool(runs["biased"].any()),
        "Cost (µs)": shown(costs[method, False]),
    }
    split = select(runs, split=True)
    if split.empty:
        return row
    return row | {
        "With splitting (µs)": shown(costs[method, True]),
        "Walks wasted": f"{split['wasted_share'].mean():.0%}",
        "Nodes stored": f"{split['tree_nodes'].mean():,.0f}",
        "Plies stored": f"{split['tree_depth'].max()}",
    }


def _verdict(runs: pd.DataFrame, costs: dict[tuple[str, bool], Mean]) -> str:
    ranked = sorted(costs, key=lambda arm: costs[arm].estimate)
    first = costs[ranked[0]]
    text = (
        f"At {runs['budget'].iloc[0]:,} walks {code(arm_name(*ranked[0]))} is cheapest, at "
        f"{number(first.estimate)} µs"
    )
    if len(ranked) == 1:
        return f"{text}; nothing else was run."
    second = costs[ranked[1]]
    clear = first.estimate + first.margin < second.estimate - second.margin
    text += (
        f", {'ahead of' if clear else 'but too close to tell from'} {code(arm_name(*ranked[1]))} "
        f"({number(second.estimate)} µs)."
    )
    if plain := costs.get(("plain", False)):
        text += f" The plain walk costs {number(plain.estimate)} µs."
        if others := [arm for arm in ranked if arm[0] not in ("plain", "best")]:
            share = costs[others[0]].estimate / plain.estimate
            text += f" The cheapest of the thread's other methods costs {share:.0%} of that"
            text += ", but is biased." if is_biased(others[0][0]) else "."
    return text


def _figure(runs: pd.DataFrame, timed: pd.DataFrame) -> Figure:
    figure, [axes] = new_figure(height=4.2)
    for place, (arm, own) in enumerate(runs.groupby(ARM, sort=False)):
        squares = pd.DataFrame(
            {"actual": errors_of(own) ** 2, "claimed": (own["std_error"] / own["estimate"]) ** 2}
        )
        errors = squares.groupby(own["budget"]).mean() ** 0.5
        seconds = own.groupby("budget")["cpu_seconds"].mean()
        name = arm_name(*arm) + " (biased)" * bool(own["biased"].any())
        axes.plot(seconds, errors["claimed"], color=COLOURS[place], label=name)
        axes.plot(seconds, errors["actual"], MARKERS[0], color=COLOURS[place])
        for run in select(timed, method=arm[0]).itertuples() if arm[0] == "best" else ():
            ends = (
                [seconds.iloc[-1], run.cpu_seconds],
                [errors["claimed"].iloc[-1], run.std_error / run.estimate],
            )
            axes.plot(*ends, "--", color=COLOURS[place], label="best, to its timed run")
    axes.plot([], [], color=GREY, label="lines: the standard\nerror reported")
    count = runs["replicate"].nunique()
    axes.plot(
        [], [], MARKERS[0], color=GREY, label=f"dots: the true error, root\nmean square of {count} runs"
    )
    axes.set(xscale="log", yscale="log", xlabel="CPU seconds a run", ylabel="Relative error")
    axes.set_title(f"Error against CPU time at depth {runs['depth'].iloc[0]}")
    legend_beside(axes)
    return figure
