"""One answer for each depth and time limit: the cross table, joint ratings and what a move costs."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from plylab.agents.registry import SEARCH_AGENTS
from plylab.pipeline.report.answers import SIGNIFICANT, Answer, Check, Frames, Section, select
from plylab.pipeline.report.marks import draw_elo
from plylab.pipeline.report.prose import code, code_listing, listing, number, rating_text
from plylab.pipeline.report.style import label, legend_beside, new_figure
from plylab.studies.connect4.report.common import agent_style, logarithmic_milliseconds
from plylab.studies.connect4.settings import Connect4Study, tournament_title

_EQUIVALENT = ("minimax", "alphabeta", "table")
_LONGEST_LABEL = 22
_AT_EQUAL_DEPTH = (
    " At equal depth these searches find the same values and differ only in how they break ties, so what "
    "sets them apart is cost."
)


def answers(tables: Frames, settings: Connect4Study) -> Section:
    method = (
        f"Every agent meets every other, in {settings.games:,} games a match. A star marks a score that is "
        "significant after Holm's correction for the number of matches. Ratings are fitted to all matches "
        "jointly and average 0. Costs are from each agent's games against itself. A search stops short of "
        "its depth once it has proved the result."
    )
    for budget in map(str, (*settings.depths, *settings.times)):
        matches = select(tables["matches"], tournament=budget)
        if matches.empty:
            continue
        timed = budget in settings.times
        costs = select(tables["costs"], tournament=budget)
        costs = costs[costs.agent == costs.opponent].set_index("agent")
        ratings = select(tables["ratings"], tournament=budget)
        pairings = matches[matches["first"] != matches["second"]]
        strength = _strength(pairings, ratings)
        alike = len(costs) > 1 and all(
            agent in {f"{name}:{budget}" for name in SEARCH_AGENTS} for agent in costs.index
        )
        expected = _AT_EQUAL_DEPTH if alike and not timed else ""
        setting = f"{budget} a move" if timed else tournament_title(budget)
        yield Answer(
            question=f"Who wins at {setting}?",
            verdict=f"{strength}{expected} {_spending(costs, timed)}",
            figure=None if ratings.empty else _figure(pairings, ratings, costs, timed),
            table=_table(costs, ratings),
            method=method,
            finding=f"At {setting}, {strength[0].lower()}{strength[1:]}"
            if (budget,) == settings.times[-1:]
            else "",
        )
        method = "Measured as in the round robin above."
        if not timed:
            yield from _check_same_games(matches, budget)


def _strength(pairings: pd.DataFrame, ratings: pd.DataFrame) -> str:
    if ratings.empty:
        return "One agent alone has no rival."
    games = f"{pairings.games.max():,} games a match"
    decided = pairings[pairings.p_corrected < SIGNIFICANT]
    if decided.empty:
        return f"No agent beats another significantly, with {games}."
    ranked = ratings.sort_values("elo")
    last, best = ranked.iloc[0], ranked.iloc[-1]
    winners = np.where(decided.elo > 0, decided["first"], decided["second"])
    losers = np.where(decided.elo > 0, decided["second"], decided["first"])
    beaten = losers[winners == best.agent]
    if len(beaten) == len(ranked) - 1:
        record = "beats every other agent significantly"
    elif len(beaten):
        record = f"beats {code_listing(beaten)} significantly; {games} leave its other matches open"
    else:
        record = "does not beat any single agent significantly"
    return (
        f"{code(best.agent)} rates highest, {round(best.elo) - round(last.elo):,} Elo above "
        f"{code(last.agent)}. It {record}."
    )


def _spending(costs: pd.DataFrame, timed: bool) -> str:
    values = costs[costs.nodes_per_move > 0]["depth" if timed else "ms_per_move"]
    if values.empty:
        return ""
    least, most = (
        f"{number(values[agent])} {'plies' if timed else 'ms'} ({code(agent)})"
        for agent in (values.idxmin(), values.idxmax())
    )
    extent = f"{least} to {most}" if len(values) > 1 else least
    return f"They reach a mean depth of {extent}." if timed else f"A move takes {extent}."


def _table(costs: pd.DataFrame, ratings: pd.DataFrame) -> pd.DataFrame:
    rated = {row.agent: rating_text(row) for row in ratings.itertuples()}
    return pd.DataFrame(
        {
            "Agent": costs.index,
            "Elo (95% interval)": [rated.get(agent, "") for agent in costs.index],
            "Branching factor": costs.branching_factor,
            "Heuristic calls per move": costs.evaluations_per_move,
            "ms per move": costs.ms_per_move,
            "Depth reached": costs.depth,
        }
    )


def _figure(pairings: pd.DataFrame, ratings: pd.DataFrame, costs: pd.DataFrame, timed: bool) -> Figure:
    figure, (cross, points) = new_figure(2, height=max(3.9, 1.4 + 0.35 * len(costs)))
    _draw_cross_table(cross, pairings, list(costs.index))
    column = "depth" if timed else "ms_per_move"
    for agent in costs.index:
        x = [costs[column][agent]]
        draw_elo(points, x, ratings[ratings.agent == agent], label=_short(agent), **agent_style(agent))
    points.set(
        title="Joint ratings, with 95% intervals",
        xlabel="Mean depth reached (plies)" if timed else "CPU milliseconds per move",
        ylabel="Elo",
    )
    points.locator_params(axis="x", nbins=5)
    if not timed and 0 < costs.ms_per_move.min() < costs.ms_per_move.max() / 10:
        logarithmic_milliseconds(points)
    legend_beside(points)
    return figure


def _draw_cross_table(axes: Axes, pairings: pd.DataFrame, agents: list[str]) -> None:
    scores = np.full((len(agents), len(agents)), np.nan)
    for match in pairings.itertuples():
        first, second = agents.index(match.first), agents.index(match.second)
        score = 100 * (match.wins + match.draws / 2) / match.games
        for row, column, share in ((first, second, score), (second, first, 100 - score)):
            scores[row, column] = share
            text = f"{share:.0f}{'*' if match.p_corrected < SIGNIFICANT else ''}"
            colour = "white" if abs(share - 50) > 30 else "black"
            axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=9)
    axes.imshow(scores, cmap="RdBu", vmin=0, vmax=100, aspect="auto")
    names = [_short(agent) for agent in agents]
    axes.set_xticks(range(len(agents)), names, rotation=30, ha="right", fontsize=9)
    axes.set_yticks(range(len(agents)), names, fontsize=9)
    starred = (pairings.p_corrected < SIGNIFICANT).any()
    axes.set_title("Row's score against column (%)" + ", * significant" * bool(starred))
    axes.grid(visible=False)


def _short(agent: str) -> str:
    return label(agent if len(agent) <= _LONGEST_LABEL else f"...{agent[3 - _LONGEST_LABEL :]}")


def _check_same_games(matches: pd.DataFrame, depth: str) -> Section:
    agents = [f"{name}:{depth}" for name in _EQUIVALENT]
    alone = matches[(matches["first"] == matches["second"]) & matches["first"].isin(agents)]
    if len(alone) > 1:
        same = alone.games_digest.nunique() == 1
        yield Check(
            what=f"Connect Four: {listing(alone['first'])} play the same games",
            source="each other",
            expected=f"{alone.games.max():,} equal games",
            found=f"equal, {alone.distinct_games.max():,} of them distinct" if same else "different games",
            passed=bool(same),
        )
