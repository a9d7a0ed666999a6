"""Strength against CPU time."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from plylab.agents.spec import parse_agent
from plylab.pipeline.report.answers import Answer, Frames, Section, select
from plylab.pipeline.report.marks import draw_elo
from plylab.pipeline.report.prose import code, number, rating_text, signed
from plylab.pipeline.report.style import label, legend_beside, new_figure
from plylab.studies.connect4.report.common import agent_style, depths_of, logarithmic_milliseconds
from plylab.studies.connect4.settings import OVERALL, Connect4Study, with_budget

_FEWEST_POINTS_FOR_A_SLOPE = 3


def answers(tables: Frames, settings: Connect4Study) -> Section:
    ratings = select(tables["ratings"], tournament=OVERALL)
    if ratings.empty:
        return
    ratings, agent = ratings[ratings.ms_per_move > 0], settings.ladder.agent
    budgets = {*range(1, max(settings.ladder.depths) + 1), *settings.depths, *settings.times}
    families = {with_budget(name, budget): name for name in (agent, *settings.agents) for budget in budgets}
    ratings = ratings.assign(plies=depths_of(ratings.agent)).sort_values(["plies", "ms_per_move"])
    # A link may go to a depth beyond the ladder's last.
    families |= {with_budget(agent, int(depth)): agent for depth in ratings.plies.dropna()}
    ratings = ratings.assign(family=ratings.agent.map(families).fillna(ratings.agent))
    own = ratings[ratings.family == agent]
    fastest, slowest = own.iloc[0], own.loc[own.ms_per_move.idxmax()]
    verdict = (
        f"From {code(fastest.agent)} at {number(fastest.ms_per_move, 2)} ms a move to "
        f"{code(slowest.agent)} at {number(slowest.ms_per_move, 2)} ms, the rating changes by "
        f"{signed(round(slowest.elo) - round(fastest.elo))} Elo."
    )
    if len(own) >= _FEWEST_POINTS_FOR_A_SLOPE:
        slope = np.polyfit(np.log2(own.ms_per_move), own.elo, 1)[0]
        verdict += (
            f" That is roughly {signed(slope)} Elo for each doubling of time, by a straight line through its "
            f"{len(own)} budgets."
        )
    # The other searches at a fixed depth would crowd the ladder's rungs, and their round robin shows them.
    crowding = ratings.plies.notna() & ratings.agent.isin(families) & (ratings.family != agent)
    table = pd.DataFrame(
        {
            "Agent": own.agent,
            "ms per move": own.ms_per_move,
            "Depth reached": own.depth,
            "Elo (95% interval)": [rating_text(row) for row in own.itertuples()],
        }
    )
    yield Answer(
        question="How much strength does CPU time buy?",
        verdict=verdict,
        figure=_figure(ratings[~crowding], agent),
        table=table,
        method=(
            "One set of ratings is fitted to the matches above and some that link them (Bradley-Terry), "
            "with the mean at 0 and intervals from a Bayesian bootstrap. The scale holds among these agents "
            "only. At the smallest depths the fixed cost of starting a search is much of the time."
        ),
    )


def _figure(ratings: pd.DataFrame, agent: str) -> Figure:
    """Depths are labelled above the line and times below it, since both can land on one spot."""
    figure, [axes] = new_figure(height=4.4)
    ratings = ratings.assign(seconds=[parse_agent(name).budget.seconds or 0 for name in ratings.agent])
    for (timed, family), rows in ratings.groupby([ratings.seconds > 0, "family"]):
        name, fill = label(family) + ", timed" * timed, "white" if timed else None
        draw_elo(axes, rows.ms_per_move, rows, label=name, mfc=fill, **agent_style(family))

    def mark(text: str, milliseconds: float, elo: float, rise: int) -> None:
        axes.annotate(
            text, (milliseconds, elo), (0, rise), textcoords="offset points", ha="center", va="center"
        )

    rungs = ratings[(ratings.family == agent) & ratings.plies.notna()]
    axes.plot(rungs.ms_per_move, rungs.elo, color=agent_style(agent)["color"])
    for row in rungs.itertuples():
        mark(f"{row.plies:.0f}", row.ms_per_move, row.elo_high, 9)
    for seconds, rows in ratings[ratings.seconds > 0].groupby("seconds"):
        mark(f"{1000 * seconds:g}ms", rows.ms_per_move.median(), rows.elo_low.min(), -11)
    logarithmic_milliseconds(axes)
    axes.margins(y=0.08)
    axes.set_title(f"Numbers on the line are depths of {label(agent)}")
    axes.set_ylabel("Elo, with 95% interval")
    legend_beside(axes)
    return figure
