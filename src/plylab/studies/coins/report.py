"""The coin study's page of the report."""

from collections.abc import Iterable

import pandas as pd

from plylab.pipeline.report.answers import Answer, Frames, Section, check_equal
from plylab.pipeline.report.charts import Chart
from plylab.pipeline.report.plots import lines
from plylab.pipeline.report.prose import listing, number, paragraphs
from plylab.studies.coins.published import KAYLES_PERIOD, KAYLES_PERIOD_START, KAYLES_SOURCE, KAYLES_VALUES
from plylab.studies.coins.settings import CoinsStudy

TITLE = "The coin circle"
INTRO = (
    "Coins lie in a ring, and a move takes a few adjacent ones. The gaps stay, so the ring breaks into rows. "
    "Whoever takes the last coin wins in **normal** play, and loses in **misere** play."
)

_MOST_NAMED = 10
_MIRROR = (
    "The first move opens the ring into a row. The second player takes one or two coins from its middle, "
    "leaving two equal rows, and then answers each move in one row with the same move in the other."
)


def section(tables: Frames, settings: CoinsStudy) -> Section:
    rings, rows, periods, searches = (tables[name] for name in settings.tables)
    if rings.empty:
        return
    normal = rings[rings["play"] == "normal"]
    yield _winner(rings, periods.set_index("take"))
    for take, found in normal[normal["take"] > 1].groupby("take", sort=False):
        mirror = {size: _who(size <= take) for size in found.coins}
        what = f"Coins, take up to {take}: the winner"
        yield from check_equal(what, "the mirror argument", mirror, _winners(found))
    yield from _kayles(rows[rows["take"] == 2], periods[periods["take"] == 2])
    if len(searches):
        yield from _cache(searches)
        exact = _winners(normal[normal["take"] == searches["take"].iloc[0]])
        for agent, found in searches.groupby("agent", sort=False):
            what = f"Coins: the winner by {agent} search"
            yield from check_equal(what, "Grundy values", exact, _winners(found))


def _winner(rings: pd.DataFrame, periods: pd.DataFrame) -> Answer:
    table = [
        (
            take,
            play,
            found.coins.max(),
            _spans(found.coins[found.first_player_wins]),
            _period(periods.loc[take]) if play == "normal" else "",
        )
        for (take, play), found in rings.groupby(["take", "play"], sort=False)
    ]
    take, _, largest, winners, _ = table[0]
    mirrored = bool(1 < take < largest) and winners == _spans(range(1, take + 1))
    verdict = f"If a move takes up to {take} coins, the first player wins **only the rings of {winners}**"
    headings = ["Largest take", "Play", "Rings up to", "First player wins", "Period of a row's Grundy values"]
    return Answer(
        "Who wins a ring of coins?",
        paragraphs(f"{verdict}, among those of up to {largest:,} coins.", _MIRROR * mirrored),
        table=pd.DataFrame(table, columns=headings),
        method="All results are exact. In normal play a row is worth as much as a Nim heap of some size, its "
        "**Grundy value**; misere play is searched over sets of rows. Takes up to 2 give the game of Kayles, "
        "and up to 3 the octal game 0.777. By Guy and Smith's theorem, a period p from row s holds for ever "
        "once it holds up to row 2s + 2p + the largest take. Every p and s within that reach is tested.",
        headline=True,
    )


def _period(row: pd.Series) -> str:
    if pd.isna(row.period):
        return f"none proven by rows up to {row.longest_row:,.0f}"
    return f"{row.period:.0f} from row {row.period_start:.0f}"


def _cache(searches: pd.DataFrame) -> Section:
    costs = searches.pivot(index="coins", columns="agent", values=["nodes", "cpu_seconds"])
    uncached = [agent for agent in ("alphabeta", "minimax") if agent in costs.nodes]
    if "table" not in costs.nodes or not uncached:
        return
    agent = uncached[0]
    ratios = (costs.xs(agent, axis=1, level=1) / costs.xs("table", axis=1, level=1)).dropna(subset="nodes")
    coins, last = ratios.index[-1], ratios.iloc[-1]
    data = pd.DataFrame(
        {"Agent": searches.agent, "Coins in the ring": searches.coins, "Nodes": searches.nodes}
    )
    title = (
        f"On {coins} coins, {agent} needs {number(last.nodes, 2)} times the nodes of a search with a table"
    )
    yield Answer(
        "Does a table of positions help?",
        f"{'Yes' if last.nodes > 1 else 'Not on rings this small'}: on {coins} coins, `{agent}` needs "
        f"**{number(last.nodes, 2)} times** the nodes and {number(last.cpu_seconds, 2)} times the time of "
        "`table`, which remembers the positions that it has solved.",
        Chart("table", title, data, lines(data, yscale="log")),
        method="Each is one search to the end of the game. `table` is `alphabeta` plus that cache, which "
        "starts empty, and nothing else. Node counts are exact; times are single measurements.",
    )


def _kayles(rows: pd.DataFrame, periods: pd.DataFrame) -> Section:
    found = dict(zip(rows.length, rows.grundy, strict=True))
    yield from check_equal("Kayles: Grundy values", KAYLES_SOURCE, dict(enumerate(KAYLES_VALUES)), found)
    expected = {"period": f"{KAYLES_PERIOD} from row {KAYLES_PERIOD_START}"}
    for _, row in periods[periods.longest_row >= 2 * (KAYLES_PERIOD_START + KAYLES_PERIOD + 1)].iterrows():
        yield from check_equal("Kayles", KAYLES_SOURCE, expected, {"period": _period(row)})


def _who(first_player_wins: bool) -> str:
    return "first player" if first_player_wins else "second player"


def _winners(rings: pd.DataFrame) -> dict[int, str]:
    return {row.coins: _who(row.first_player_wins) for row in rings.itertuples()}


def _spans(sizes: Iterable[int]) -> str:
    """`1 to 3, 7 and 9`."""
    runs: list[list[int]] = []
    for size in sizes:
        if not runs or runs[-1][-1] != size - 1:
            runs.append([])
        runs[-1].append(size)
    names = [name for run in runs for name in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run))]
    return listing(names) if len(names) <= _MOST_NAMED else ", ".join([*names[:_MOST_NAMED], "..."])
