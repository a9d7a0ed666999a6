"""Agents' moves, graded by the solver."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from plylab.pipeline.report.answers import SIGNIFICANT, Answer
from plylab.pipeline.report.prose import code, listing, share_with_ends
from plylab.pipeline.report.style import label, new_figure, whole_ticks
from plylab.studies.solver.settings import SolverStudy

_MEASURES = {"kept": "Moves that keep the value", "thrown": "Wins thrown away"}


def how_often_right(grades: pd.DataFrame, steps: pd.DataFrame, settings: SolverStudy) -> Answer:
    laddered = {*steps.get("shallow", ()), *steps.get("deep", ())}
    others = grades[~grades["agent"].isin(laddered)]
    shown = (others if len(others) > 1 else grades).sort_values("kept_share", ascending=False, kind="stable")
    best, worst = shown.iloc[0], shown.iloc[-1]
    verdict = (
        f"{code(best['agent'])} keeps the game's value in {_percent(best, 'kept')} of the positions, "
        f"and throws away {_percent(best, 'thrown')} of its wins."
    )
    if len(shown) > 1:
        close = int((shown["kept_high"] >= best["kept_low"]).sum()) - 1
        doubt = f"but its interval overlaps those of {close} of the others" if close else "by a clear margin"
        verdict += f" It ranks first of these {len(shown)} agents, {doubt}."
    if worst["kept"] < best["kept"]:
        verdict += (
            f" The weakest, {code(worst['agent'])}, keeps the value in {worst['kept_share']:.1%} "
            f"and throws away {worst['thrown_share']:.1%}."
        )
    table = pd.DataFrame(
        {
            "Agent": shown["agent"],
            "Keeps the value": [_percent(row, "kept") for _, row in shown.iterrows()],
            "Throws a win away": [_percent(row, "thrown") for _, row in shown.iterrows()],
            "Mean depth": shown["mean_depth"].where(shown["mean_depth"] > 0).astype(float),
        }
    )
    won = best["won_positions"]
    method = (
        f"Each agent made one move in the same {best['positions']:,} positions on 7x6: {won:,} won and "
        f"{best['positions'] - won:,} drawn for the mover. They come from {settings.min_discs} to "
        f"{settings.max_discs} random moves that allow no win in one, and each has a move that spoils its "
        "value without losing at once. So they are harder than the positions of an ordinary game. "
        "A slower win still keeps the value. Brackets and bars are 95% Wilson intervals."
    )
    if shown["agent"].str.contains("eval=").any():
        method += " `eval=` picks another heuristic to judge positions by."
    if len(shown) < len(grades):
        method += " Agents that differ only in depth are under the next question."
    return Answer("How often does an agent keep the game's value?", verdict, _ranking(shown), table, method)


def deeper_is_better(grades: pd.DataFrame, steps: pd.DataFrame) -> Answer:
    graded = grades.set_index("agent")
    significant, gain = steps["p_holm"] < SIGNIFICANT, steps["mended"] - steps["spoiled"]
    better, worse = significant & (gain > 0), significant & (gain < 0)
    headline = _headline(steps, better, worse)
    mended, spoiled = steps["mended"].sum(), steps["spoiled"].sum()
    ladder = steps[steps["family"] == steps["family"].iloc[0]]
    ends = graded.loc[[ladder["shallow"].iloc[0], ladder["deep"].iloc[-1]], "kept_share"]
    overall = listing(f"{1 - kept:.0%} for {code(agent)}" for agent, kept in ends.items())
    single = f"Over all steps, looking deeper mended {mended:,} mistakes and made {spoiled:,} new ones."
    table = pd.DataFrame(
        {
            "From": steps["shallow"],
            "To": steps["deep"],
            "Then keeps the value": [_percent(graded.loc[agent], "kept") for agent in steps["deep"]],
            "Then throws a win away": [_percent(graded.loc[agent], "thrown") for agent in steps["deep"]],
            "Mistakes mended": steps["mended"],
            "New mistakes": steps["spoiled"],
            "Deeper is": [
                "better" if up else "worse" if down else "undecided"
                for up, down in zip(better, worse, strict=True)
            ],
        }
    )
    return Answer(
        "Does a deeper search always make fewer mistakes?",
        f"{headline} The share of mistakes is {overall}. {single}",
        _ladders(graded, steps),
        table,
        method=(
            f"Each step compares two depths on the same {grades['positions'].iloc[0]:,} positions, by "
            f"McNemar's exact test at {SIGNIFICANT:.0%} with Holm's correction for the number of steps. "
            "Brackets and bars are 95% Wilson intervals."
        ),
        finding=f"In {grades['positions'].iloc[0]:,} hard positions, the share of moves that throw away "
        f"a win or a draw is {overall}.",
    )


def _headline(steps: pd.DataFrame, better: pd.Series, worse: pd.Series) -> str:
    def named(chosen: pd.Series) -> str:
        return listing(f"{code(step.shallow)} to {code(step.deep)}" for step in steps[chosen].itertuples())

    if worse.any():
        return f"No: going from {named(worse)} makes significantly more mistakes."
    if better.all():
        return "On the whole, yes: every step in depth makes significantly fewer mistakes."
    if not better.any():
        return "This sample is too small to tell: no step in depth makes a significant difference."
    return (
        f"No step in depth is significantly worse, and {better.sum()} of {len(steps)} are significantly "
        f"better. The sample is too small to decide the other{'s' if (~better).sum() > 1 else ''}."
    )


def _percent(grade: pd.Series, measure: str) -> str:
    return share_with_ends(*(grade[f"{measure}_{part}"] for part in ("share", "low", "high")))


def _bars(grades: pd.DataFrame, measure: str) -> list[pd.Series]:
    share = grades[f"{measure}_share"]
    return [(grades[f"{measure}_{end}"] - share).abs() for end in ("low", "high")]


def _ranking(grades: pd.DataFrame) -> Figure:
    figure, panels = new_figure(2, height=1.2 + 0.26 * len(grades))
    places = range(len(grades))
    for axes, (measure, title) in zip(panels, _MEASURES.items(), strict=True):
        axes.errorbar(grades[f"{measure}_share"], places, xerr=_bars(grades, measure), fmt="o")
        axes.set(title=title, xlabel=f"Share of {'all' if measure == 'kept' else 'won'} positions")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.set_yticks(places, [label(agent) if axes is panels[0] else "" for agent in grades["agent"]])
        axes.set_ylim(len(grades) - 0.5, -0.5)
    return figure


def _ladders(graded: pd.DataFrame, steps: pd.DataFrame) -> Figure:
    figure, panels = new_figure(2)
    for axes, (measure, title) in zip(panels, _MEASURES.items(), strict=True):
        for family, own in steps.groupby("family", sort=False):
            rungs = graded.loc[[own["shallow"].iloc[0], *own["deep"]]]
            depths = [own["shallow_depth"].iloc[0], *own["deep_depth"]]
            shares = rungs[f"{measure}_share"]
            axes.errorbar(depths, shares, yerr=_bars(rungs, measure), fmt="o-", label=label(str(family)))
        axes.set(title=title, xlabel="Search depth (plies)")
        axes.set_ylabel(f"Share of {'all' if measure == 'kept' else 'won'} positions")
        whole_ticks(axes.xaxis)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    panels[0].legend()
    return figure
