"""What the matches show: the round robins, the ladder of depths, and the heuristics."""

import numpy as np
import pandas as pd

from plylab.agents.registry import SEARCH_AGENTS
from plylab.agents.spec import parse_agent
from plylab.games.connect4.spec import CONNECT4_HEURISTICS, CONNECT4_STANDARD_SIZE
from plylab.intervals import add_up, mean_of
from plylab.pipeline.report.answers import Answer, Check, Frames, Section, select
from plylab.pipeline.report.charts import Chart, label
from plylab.pipeline.report.plots import dots, lines
from plylab.pipeline.report.prose import (
    code,
    code_listing,
    elo_text,
    listing,
    paragraphs,
    rating_text,
    signed,
)
from plylab.studies.connect4.settings import (
    HEURISTICS,
    LADDER,
    OVERALL,
    Connect4Study,
    tournament_title,
    with_budget,
)
from plylab.studies.verdict_prose import summed_up, with_verdicts
from plylab.studies.verdicts import HELPS, HURTS, NO_EFFECT

_ELO = ["elo", "elo_low", "elo_high"]
_EQUIVALENT = ("minimax", "alphabeta", "table")
_FEWEST_POINTS_FOR_A_SLOPE = 3
# With fewer games, or where search sees most of the game anyway, a sound heuristic could fail the check.
_FEWEST_GAMES_TO_CHECK = 60
_DEEPEST_TO_CHECK = 8


def round_robins(tables: Frames, settings: Connect4Study) -> Section:
    method = (
        f"Every agent meets every other, in {settings.games:,} games a match: each seeded random opening "
        "twice, with the sides swapped. Significance allows for their number. Ratings are fitted to all "
        "matches jointly and average 0. Costs are from each agent's games against itself. A search stops "
        "short of its depth once it has proved the result. `connect4.csv` has each match's score."
    )
    for budget in map(str, (*settings.depths, *settings.times)):
        matches, costs, ratings = (
            select(tables[name], tournament=budget) for name in ("matches", "costs", "ratings")
        )
        if matches.empty:
            continue
        timed, costs = budget in settings.times, costs[costs.agent == costs.opponent]
        setting, chart = f"{budget} a move" if timed else tournament_title(budget), None
        rivals = with_verdicts(matches[matches["first"] != matches["second"]])
        decided = rivals.loc[[verdict.kind != NO_EFFECT for verdict in rivals.verdict]]
        if ratings.empty:
            verdict = "One agent alone has no rival."
        elif len(decided):
            verdict, chart = _winner(decided, ratings.sort_values("elo", ascending=False), setting, budget)
        else:
            widest = max(rivals.verdict, key=lambda each: each.bound)
            verdict = f"None: with {settings.games:,} games a match, the choice of search has {widest.claim}."
            if not timed and set(costs.agent) <= {f"{name}:{budget}" for name in SEARCH_AGENTS}:
                verdict += "\n\nAt equal depth they find the same values, so only their costs set them apart."
        table = {
            "Agent": costs.agent,
            "Elo": costs.agent.map({row.agent: rating_text(row) for row in ratings.itertuples()}),
            "Branching factor": costs.branching_factor,
            "Heuristic calls a move": costs.evaluations_per_move,
            "ms a move": costs.ms_per_move,
            "Depth reached": costs.depth,
        }
        last = (budget,) == settings.times[-1:]
        yield Answer(
            f"Which search wins at {setting}?", verdict, chart, pd.DataFrame(table), method, headline=last
        )
        method = ""
        if not timed:
            yield from _check_same_games(matches, budget)


def _winner(decided: pd.DataFrame, ranked: pd.DataFrame, setting: str, budget: str) -> tuple[str, Chart]:
    best, last = ranked.iloc[0], ranked.iloc[-1]
    beaten = [
        match.second if match.elo > 0 else match.first
        for match in decided.itertuples()
        if (match.first if match.elo > 0 else match.second) == best.agent
    ]
    record = f"beats {code_listing(beaten)}" if beaten else "beats no single agent"
    if len(beaten) == len(ranked) - 1:
        record = "beats every other agent"
    lead = f"rates highest, {round(best.elo) - round(last.elo):,} Elo above"
    data = ranked[["agent", *_ELO]].set_axis(["Agent", "Elo", "Low", "High"], axis=1)
    title = f"At {setting}, {label(best.agent)} {lead} {label(last.agent)}"
    verdict = f"{code(best.agent)} {lead} {code(last.agent)}, and {record} significantly."
    return verdict, Chart(f"ratings-{budget}", title, data, dots(data))


def _check_same_games(matches: pd.DataFrame, depth: str) -> Section:
    agents = [f"{name}:{depth}" for name in _EQUIVALENT]
    alone = matches[(matches["first"] == matches["second"]) & matches["first"].isin(agents)]
    if len(alone) > 1:
        same = alone.games_digest.nunique() == 1
        what = f"Connect Four: {listing(alone['first'])} play the same games"
        found = f"equal, {alone.distinct_games.max():,} of them distinct" if same else "different games"
        yield Check(what, "each other", f"{alone.games.max():,} equal games", found, same)


def ladder(tables: Frames, settings: Connect4Study) -> Section:
    matches = select(tables["matches"], tournament=LADDER)
    if matches.empty:
        return
    deeper, shallower = (matches[side].map(_depth) for side in ("first", "second"))
    against = (deeper - shallower).map({1: "against one ply less", 2: "against two plies less"})
    matches = matches.assign(deeper=deeper, shallower=shallower, against=against).sort_values(
        "deeper", kind="stable"
    )
    data = matches[["against", "deeper", *_ELO]]
    data = data.set_axis(["Opponent", "Depth (plies)", "Lead (Elo)", "Low", "High"], axis=1)
    matches = with_verdicts(matches)
    steps = matches[matches.deeper - matches.shallower == 1]
    better, worse = (matches.loc[[each.kind == kind for each in matches.verdict]] for kind in (HELPS, HURTS))
    names = map("depth {}".format, steps.deeper)
    verdict = f"In Connect Four, against one ply less, {summed_up(names, steps.verdict)}."
    if len(worse):
        named = listing(f"{row.deeper} against {row.shallower}" for row in worse.itertuples())
        verdict = f"No. The deeper search is significantly weaker at depth {named}."
    title = f"The deeper search wins {len(better)} of {len(matches)} matches significantly"
    table = {
        "Depth": matches.deeper,
        "Against": matches.shallower,
        "Elo": [rating_text(row) for row in matches.itertuples()],
        "Verdict": matches.verdict.map(str),
    }
    yield Answer(
        "Is deeper always better?",
        paragraphs(verdict, f"{_odd_and_even(steps)} {_worth_of_time(tables['ratings'], settings)}"),
        Chart("depth", title, data, lines(data, level=0)) if len(better) or len(worse) else None,
        pd.DataFrame(table),
        f"{code(settings.ladder.agent)} against itself, {matches.games.max():,} games a match. The worth of "
        "time is a straight line through ratings fitted to all the matches.",
        headline=True,
    )


def _depth(agent: str) -> int | None:
    return parse_agent(agent).budget.depth


def _odd_and_even(steps: pd.DataFrame) -> str:
    """A remark on the zigzag, if the steps to even depths and those to odd ones differ beyond chance."""
    groups = [steps.elo[steps.deeper % 2 == parity] for parity in (0, 1)]
    if min(map(len, groups)) < 2:
        return ""
    even, odd = map(mean_of, groups)
    if not add_up([even, odd._replace(estimate=-odd.estimate)]).excludes_zero():
        return ""
    return (
        f"The gains zigzag: one more ply averages {signed(even.estimate)} Elo if it ends on an even depth, "
        f"and {signed(odd.estimate)} on an odd one."
    )


def _worth_of_time(ratings: pd.DataFrame, settings: Connect4Study) -> str:
    ratings = select(ratings, tournament=OVERALL)
    if ratings.empty:
        return ""
    budgets = [*map(int, ratings.agent.map(_depth).dropna()), *settings.times]
    family = {with_budget(settings.ladder.agent, budget) for budget in budgets}
    own = ratings[ratings.agent.isin(family) & (ratings.ms_per_move > 0)]
    if len(own) < _FEWEST_POINTS_FOR_A_SLOPE:
        return ""
    slope = np.polyfit(np.log2(own.ms_per_move), own.elo, 1)[0]
    return f"Over {len(own)} budgets, each doubling of the CPU time is worth roughly {signed(slope)} Elo."


def heuristics(tables: Frames, settings: Connect4Study) -> Section:
    matches = select(tables["matches"], tournament=HEURISTICS)
    if matches.empty:
        return
    matches = matches.assign(heuristic=[parse_agent(agent).options["eval"] for agent in matches["first"]])
    depth, games = settings.heuristics.depth, settings.heuristics.games
    matches = with_verdicts(matches)
    better = matches.verdict.map(lambda verdict: verdict.kind == HELPS)
    leads = [f"{elo_text(row)} for {code(row.heuristic)}" for row in matches[better].itertuples()]
    clauses = [f"the lead is {listing(leads)}"] if leads else []
    if not better.all():
        clauses.append(summed_up(map(code, matches.heuristic[~better]), matches.verdict[~better]))
    yield Answer(
        "Does the heuristic beat a constant evaluation?",
        f"{'Yes: at' if better.all() else 'At'} depth {depth} {'; '.join(clauses)}.",
        method=f"`ordered:{depth}` on both sides, {games:,} games a match. `centre` counts the lines through "
        "each disc's cell, `lines` the open lines of four, and `threats`, the default, also the cells that "
        "would complete four. With a constant, an agent still sees every win and loss within its depth.",
    )
    standard = settings.board == CONNECT4_STANDARD_SIZE
    if standard and games >= _FEWEST_GAMES_TO_CHECK and depth <= _DEEPEST_TO_CHECK:
        for match in matches[matches.heuristic == CONNECT4_HEURISTICS[0]].itertuples():
            what = f"Connect Four: the heuristic beats a constant at depth {depth}"
            yield Check(what, f"{games:,} games", "an interval above 0", elo_text(match), match.elo_low > 0)
