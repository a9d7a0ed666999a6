"""Strength against depth, and against CPU time."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from plylab.config.connect4 import LADDER, OVERALL, Connect4Study, with_budget
from plylab.report.answers import Answer, Frames, Section
from plylab.report.prose import code, listing, number, rating_text, signed
from plylab.report.sections.connect4.common import (
    PAIRED_OPENINGS,
    SIGNIFICANT,
    draw_elo,
    logarithmic_milliseconds,
    look,
)
from plylab.report.selection import select
from plylab.report.style import GREY, label, new_figure
from plylab.specs.agents import parse_agent

_FEWEST_POINTS_FOR_A_SLOPE = 3
_MOST_MATCHES_NAMED = 4


def answers(tables: Frames, settings: Connect4Study) -> Section:
    matches = select(tables["matches"], tournament=LADDER)
    if matches.empty:
        return
    matches = matches.assign(deeper=_depths(matches["first"]), shallower=_depths(matches["second"]))
    yield _deeper(matches.sort_values("deeper"), settings.ladder.agent)
    ratings = select(tables["ratings"], tournament=OVERALL)
    yield _worth_of_time(ratings[ratings.ms_per_move > 0], settings)


def _depths(agents: pd.Series) -> list[int | None]:
    return [parse_agent(agent).budget.depth for agent in agents]


def _deeper(matches: pd.DataFrame, agent: str) -> Answer:
    figure, [axes] = new_figure(height=3.4)
    gaps = dict(list(matches.groupby(matches.deeper - matches.shallower)))
    for gap, rows in gaps.items():
        name, marker, shift = ("one ply less", "o", -0.08) if gap == 1 else ("two plies less", "s", 0.08)
        draw_elo(axes, rows.deeper + shift, rows, label=f"against {name}", marker=marker)
    axes.axhline(0, color=GREY)
    axes.set(xlabel=f"Depth of {label(agent)} (plies)", ylabel="Lead (Elo), with 95% interval")
    axes.set_xticks(sorted(set(matches.deeper)))
    figure.legend(loc="outside lower center", ncols=2)
    leads = {
        (row.deeper, row.deeper - row.shallower): rating_text(row)
        + ("*" if row.p_corrected < SIGNIFICANT else "")
        for row in matches.itertuples()
    }
    table = pd.DataFrame(
        [(depth, leads[depth, 1], leads.get((depth, 2), "")) for depth in gaps[1].deeper],
        columns=["Depth", "Elo over one ply less", "Elo over two plies less"],
    )
    return Answer(
        question="Is deeper always better?",
        verdict=_judge_depth(matches),
        figure=figure,
        table=table,
        method=(
            f"{code(agent)} against itself, {matches.games.max():,} games a match. {PAIRED_OPENINGS} A star "
            f"marks a lead that is significant at 5% after Holm's correction for {len(matches)} comparisons."
        ),
    )


def _judge_depth(matches: pd.DataFrame) -> str:
    def named(rows: pd.DataFrame) -> str:
        return listing(f"{row.deeper} against {row.shallower}" for row in rows.itertuples())

    decided = matches.p_corrected < SIGNIFICANT
    better, worse = matches[decided & (matches.elo > 0)], matches[decided & (matches.elo < 0)]
    record = f"wins {len(better)} of {len(matches)} matches significantly"
    if not worse.empty:
        return f"No. The deeper search is significantly weaker at depth {named(worse)}. It {record}."
    if decided.all():
        return f"In this range, yes: the deeper search {record}."
    if better.empty:
        return f"No lead is significant: {matches.games.max():,} games a match are too few to tell."
    unclear = matches[~decided]
    rest = f"depth {named(unclear)}" if len(unclear) <= _MOST_MATCHES_NAMED else f"the other {len(unclear)}"
    return (
        f"It is never significantly worse. The deeper search {record}; "
        f"{matches.games.max():,} games a match do not decide {rest}."
    )


def _worth_of_time(ratings: pd.DataFrame, settings: Connect4Study) -> Answer:
    agent = settings.ladder.agent
    budgets = {*range(1, max(settings.ladder.depths) + 1), *settings.depths, *settings.times}
    families = {with_budget(name, budget): name for name in (agent, *settings.agents) for budget in budgets}
    ratings = ratings.assign(plies=_depths(ratings.agent)).sort_values(["plies", "ms_per_move"])
    ratings = ratings.assign(family=ratings.agent.map(families).fillna(ratings.agent))
    own = ratings[ratings.family == agent]
    cheapest, dearest = own.iloc[0], own.loc[own.ms_per_move.idxmax()]
    verdict = (
        f"From {code(cheapest.agent)} at {number(cheapest.ms_per_move, 2)} ms a move to "
        f"{code(dearest.agent)} at {number(dearest.ms_per_move, 2)} ms, the rating changes by "
        f"{signed(dearest.elo - cheapest.elo)} Elo."
    )
    if len(own) >= _FEWEST_POINTS_FOR_A_SLOPE:
        slope = np.polyfit(np.log2(own.ms_per_move), own.elo, 1)[0]
        verdict += (
            f" A straight line through its budgets gives {signed(slope)} Elo for each doubling of time."
        )
    table = pd.DataFrame(
        {
            "Agent": own.agent,
            "ms per move": own.ms_per_move,
            "Depth reached": own.depth,
            "Elo (95% interval)": [rating_text(row) for row in own.itertuples()],
        }
    )
    return Answer(
        question="How much strength does CPU time buy?",
        verdict=verdict,
        figure=_time_figure(ratings, agent),
        table=table,
        method=(
            "One Bradley-Terry fit to the ladder of depths, the round robins and the matches that link them, "
            "with the mean at 0 and intervals from a Bayesian bootstrap. The scale holds among these agents "
            "only. At the smallest depths the fixed cost of starting a search is much of the time."
        ),
    )


def _time_figure(ratings: pd.DataFrame, agent: str) -> Figure:
    """Depths are labelled above the line and times below it, since both can land on one spot."""
    figure, [axes] = new_figure(height=4.4)
    ratings = ratings.assign(seconds=[parse_agent(name).budget.seconds or 0 for name in ratings.agent])
    for family, rows in ratings.groupby("family"):
        style = look(family)
        axes.plot([], [], linestyle="none", label=label(family), **style)
        for timed, points in rows.groupby(rows.seconds > 0):
            draw_elo(axes, points.ms_per_move, points, mfc="white" if timed else style["color"], **style)

    def mark(text: str, milliseconds: float, elo: float, rise: int) -> None:
        axes.annotate(
            text, (milliseconds, elo), (0, rise), textcoords="offset points", ha="center", va="center"
        )

    rungs = ratings[(ratings.family == agent) & ratings.plies.notna()]
    axes.plot(rungs.ms_per_move, rungs.elo, color=look(agent)["color"])
    for row in rungs.itertuples():
        mark(f"{row.plies:.0f}", row.ms_per_move, row.elo_high, 9)
    for seconds, rows in ratings[ratings.seconds > 0].groupby("seconds"):
        mark(f"{1000 * seconds:g}ms", rows.ms_per_move.median(), rows.elo_low.min(), -11)
    logarithmic_milliseconds(axes)
    axes.margins(y=0.08)
    axes.set_title(f"Numbers are depths of {label(agent)}; hollow marks have a time limit")
    axes.set_ylabel("Elo, with 95% interval")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
