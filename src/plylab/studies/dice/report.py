"""The dice study's part of the report."""

import math

import numpy as np
import pandas as pd

from plylab.agents.registry import DICE_AGENTS
from plylab.intervals import geometric_mean
from plylab.pipeline.report.answers import Answer, Check, Frames, Section
from plylab.pipeline.report.prose import code, number, with_ends
from plylab.pipeline.report.style import COLOURS, MARKERS, new_figure, whole_ticks
from plylab.studies.dice.published import BEAR_OFF_SOURCE, BEAR_OFFS
from plylab.studies.dice.settings import DiceStudy

TITLE = "Dice: backgammon"
INTRO = (
    "With dice, a search averages over the rolls. `expectimax` searches them all. `star1` stops once the "
    "remaining rolls cannot change the choice, and `star2` first tries one move for each roll, so as to "
    "stop sooner. All three find the same value. Depth counts moves here, not rolls."
)

_ROUNDING = 1e-9
_TABLE_ROWS = 12


def section(tables: Frames, settings: DiceStudy) -> Section:
    searches, bear_offs, matches = (tables[name] for name in settings.tables)
    if len(searches):
        yield _costs(searches)
        yield from _depth_gained(searches)
        yield from _agreement(searches)
    if len(matches):
        yield _strength(matches)
    if len(bear_offs):
        errors = (bear_offs.winning_chance - bear_offs.position.map(BEAR_OFFS).astype(float)).abs()
        yield _to_rounding("Backgammon: winning chances in bear-offs", BEAR_OFF_SOURCE, errors)


def _typical(values: pd.Series) -> tuple[float, float, float]:
    """A time too short to measure is 0, which has no logarithm."""
    return geometric_mean(values.clip(lower=1e-9))


def _saving(rows: pd.DataFrame, agent: str, cost: str) -> str:
    """How many times more `expectimax` spends than `agent`, position by position."""
    by_agent = rows.pivot(index="number", columns="agent", values=cost)
    return with_ends(*_typical(by_agent["expectimax"] / by_agent[agent]))


def _costs(searches: pd.DataFrame) -> Answer:
    searches = searches.assign(ms=1000 * searches.cpu_seconds)
    figure, panels = new_figure(2)
    for axes, cost, unit in zip(panels, ("nodes", "ms"), ("Nodes", "CPU time (ms)"), strict=True):
        for agent, rows in searches.groupby("agent", sort=False):
            means, lows, highs = np.array([_typical(at[cost]) for _, at in rows.groupby("depth")]).T
            index = DICE_AGENTS.index(agent)
            style = {"color": COLOURS[index], "marker": MARKERS[index], "label": agent}
            axes.errorbar(np.unique(rows.depth), means, [means - lows, highs - means], **style)
        axes.set(yscale="log", xlabel="Depth (moves)", ylabel=f"{unit} per search")
        whole_ticks(axes.xaxis)
    panels[0].legend()

    table, finding = [], ""
    verdict = "This run cannot tell: that takes `expectimax` and one of the others, at depth 2 or more."
    for depth, rows in searches.groupby("depth"):
        savings = {}
        for agent, own in rows.groupby("agent", sort=False):
            # Depth 1 has no roll to prune, so its times differ by noise alone.
            if depth > 1 and agent != "expectimax" and "expectimax" in set(rows.agent):
                savings[agent] = [_saving(rows, agent, cost) for cost in ("nodes", "ms")]
            typical = [_typical(own[cost])[0] for cost in ("nodes", "ms")]
            table.append([depth, agent, *typical, *savings.get(agent, ["", ""])])
        if savings:
            verdict = f"At depth {depth}, " + "; ".join(
                f"`{agent}` divides the nodes of `expectimax` by **{nodes}** and its time by {time}"
                for agent, (nodes, time) in savings.items()
            )
            verdict += "."
            agent, (nodes, _) = savings.popitem()
            finding = f"At depth {depth}, pruning the rolls with `{agent}` divides the nodes by {nodes}."
    headings = ["Depth", "Agent", "Nodes", "CPU ms", "Expectimax's nodes, divided by", "Its time, divided by"]
    return Answer(
        "What do Star1 and Star2 save?",
        verdict,
        figure,
        pd.DataFrame(table, columns=headings).tail(_TABLE_ROWS),
        f"Geometric means with 95% intervals, over {searches.number.nunique()} positions in which a "
        "chequer can still be hit, each from its own game of self-play. Nodes include the positions "
        "that Star2 evaluates to order its moves. All three have the same transposition table.",
        finding,
    )


def _depth_gained(searches: pd.DataFrame) -> Section:
    times = searches.groupby(["agent", "depth"]).cpu_seconds.agg(lambda seconds: 1000 * _typical(seconds)[0])
    if not {("expectimax", 2), ("expectimax", 3), ("star2", 3)} <= set(times.index):
        return
    plain, star2 = times["expectimax"], times["star2"]
    gain = math.log(plain[3] / star2[3]) / math.log(plain[3] / plain[2])
    verdict = (
        f"Counted in levels of the tree, rolls included, **yes, for any limit from {number(star2[3], 2)} to "
        f"{number(plain[3], 2)} ms a move**: in that time `star2` typically finishes 5 levels (3 moves) and "
        "`expectimax` 3 levels (2 moves)."
        if plain[2] < star2[3] < plain[3]
        else f"Not here: 5 levels of the tree (3 moves) take `star2` {number(star2[3], 2)} ms and "
        f"`expectimax` {number(plain[3], 2)} ms."
    )
    verdict += (
        f" One more move costs `expectimax` {number(plain[3] / plain[2], 2)} times the time, so at equal "
        f"time the saving is worth {gain:.1f} of a move."
    )
    if 4 in star2:
        verdict += (
            f" Four moves take `star2` {number(star2[4] / plain[3], 2)} times what three take `expectimax`."
        )
    yield Answer(
        "Does Star2 reach depth 5 where expectimax reaches 3?",
        verdict,
        method="The claim is Hauk, Buro and Schaeffer's (*\\*-Minimax Performance in Backgammon*, "
        "2004), for tournament time limits and GNU Backgammon's evaluation. A search of d moves has "
        "2d - 1 levels. Times are the geometric means above.",
    )


def _strength(matches: pd.DataFrame) -> Answer:
    sentences, table = [], []
    for row in matches.itertuples():
        low, high = (
            unbounded if pd.isna(elo) else 100 / (1 + 10 ** (-elo / 400))
            for elo, unbounded in ((row.elo_low, 0), (row.elo_high, 100))
        )
        undecided = ", too few to tell them apart" if low <= 50 <= high else ""
        sentences.append(
            f"{code(row.agent)} wins **{row.wins:,} of {row.games:,}** games against "
            f"{code(row.opponent)}{undecided}."
        )
        table.append((row.agent, row.opponent, row.games, row.wins, f"{low:.1f} to {high:.1f}"))
    return Answer(
        "How well do the agents play?",
        " ".join(sentences[:_TABLE_ROWS]),
        table=pd.DataFrame(table, columns=["Agent", "Opponent", "Games", "Wins", "95% interval (% won)"]),
        method="Games come in pairs with the same dice and the sides swapped. There is no doubling cube, "
        "and a gammon counts as one game.",
    )


def _agreement(searches: pd.DataFrame) -> Section:
    values = searches.groupby(["depth", "number"]).winning_chance
    spreads = (values.max() - values.min())[values.size() > 1]
    if len(spreads):
        yield _to_rounding("Backgammon: the agents' values at equal depth", "one another", spreads)


def _to_rounding(what: str, source: str, errors: pd.Series) -> Check:
    expected = f"{len(errors):,} values, to {_ROUNDING:g}"
    return Check(
        what, source, expected, f"at most {errors.max():.1g} apart", bool((errors <= _ROUNDING).all())
    )
