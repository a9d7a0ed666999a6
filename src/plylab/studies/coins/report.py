"""The coin study's part of the report."""

from collections.abc import Iterable

import pandas as pd
from matplotlib.ticker import MaxNLocator

from plylab.pipeline.report.answers import Answer, Frames, Section, check_equal
from plylab.pipeline.report.prose import listing, number
from plylab.pipeline.report.style import BLUE, GREY, MARKERS, ORANGE, new_figure, whole_ticks
from plylab.studies.coins.published import KAYLES_PERIOD, KAYLES_PERIOD_START, KAYLES_SOURCE, KAYLES_VALUES
from plylab.studies.coins.settings import CoinsStudy

TITLE = "The coin circle"
INTRO = (
    "Coins lie in a ring, and a move takes one or a few adjacent ones. The gaps stay, so the ring breaks "
    "into rows. Whoever takes the last coin wins in **normal** play, and loses in **misere** play. In "
    "normal play a row is worth as much as a Nim heap of some size, its **Grundy value**, and the player "
    "to move loses just when the exclusive or of the rows' values is 0."
)

_RINGS_DRAWN = 30
_ROW_PANELS = 3
_PERIODS_DRAWN = 6
_TABLE_ROWS = 10
_AGENTS = {"minimax": "no cache, no pruning", "alphabeta": "no cache", "table": "with the cache"}
_MIRROR_ARGUMENT = (
    " The reason is a mirror: the first move opens the ring into a row; the second player takes one or two "
    "coins from its middle, leaving two equal rows, and then answers each move in one row with the same move "
    "in the other."
)


def section(tables: Frames, settings: CoinsStudy) -> Section:
    rings, rows, periods, searches = (tables[name] for name in settings.tables)
    if not len(rings):
        return
    normal = rings[rings["play"] == "normal"]
    yield _winner(rings)
    yield _row_values(rows, periods)
    for take, found in normal[normal["take"] > 1].groupby("take", sort=False):
        mirror = {size: _who(size <= take) for size in found.coins}
        yield from check_equal(
            f"Coins, take up to {take}: the winner", "the mirror argument", mirror, _winners(found)
        )
    yield from _kayles(rows[rows["take"] == 2], periods[periods["take"] == 2])
    if len(searches):
        yield _cache(searches)
        exact = _winners(normal[normal["take"] == searches["take"].iloc[0]])
        for agent, found in searches.groupby("agent", sort=False):
            yield from check_equal(
                f"Coins: the winner by {agent} search", "Grundy values", exact, _winners(found)
            )


def _winner(rings: pd.DataFrame) -> Answer:
    variants = list(rings.groupby(["take", "play"], sort=False))
    figure, [axes] = new_figure(height=1.4 + 0.4 * len(variants))
    table = []
    for line, ((take, play), found) in enumerate(variants):
        for wins, colour, marker in ((True, ORANGE, "s"), (False, BLUE, "o")):
            sizes = found.coins[(found.first_player_wins == wins) & (found.coins <= _RINGS_DRAWN)]
            name = None if line else f"{_who(wins)} wins"
            axes.plot(sizes, [line] * len(sizes), marker, color=colour, markersize=8, label=name)
        won = found[found.first_player_wins]
        takes = [
            f"ring of {row.coins}: take {row.winning_takes.replace(' ', ' or ')}" for row in won.itertuples()
        ]
        table.append((take, play, found.coins.max(), _spans(won.coins), _shortened(takes, 4, "; ")))
    axes.set_yticks(range(len(variants)), [f"Take up to {take}, {play}" for (take, play), _ in variants])
    axes.set(xlabel="Coins in the ring", ylim=(len(variants) - 0.5, -0.5))
    whole_ticks(axes.xaxis)
    axes.grid(False)
    figure.legend(loc="outside upper right", ncols=2)

    take, _, largest, winners, _ = table[0]
    finding = f"If a move takes up to {take} adjacent coins, then of the rings up to {largest:,} "
    finding += f"the first player wins those of {winners} coins"
    finding += (
        ", and the second player all others." if len(variants[0][1].query("not first_player_wins")) else "."
    )
    mirrored = bool(1 < take < largest) and winners == _spans(range(1, take + 1))
    misere = "".join(
        f"\n\nIn misere play the rings up to {row[2]} that the first player wins are: {row[3]}."
        for row in table
        if row[:2] == (take, "misere")
    )
    headings = ["Largest take", "Play", "Rings up to", "First player wins", "Winning first moves"]
    return Answer(
        "Who wins the ring?",
        f"**{finding}**{_MIRROR_ARGUMENT * mirrored}{misere}",
        figure,
        pd.DataFrame(table, columns=headings),
        "Grundy values solve normal play, and misere play is searched over sets of rows. All results are "
        "exact.",
        finding,
    )


def _row_values(rows: pd.DataFrame, periods: pd.DataFrame) -> Answer:
    drawn = periods[:_ROW_PANELS]
    figure, panels = new_figure(len(drawn))
    for axes, row in zip(panels, drawn.itertuples(), strict=True):
        values, title = rows[rows["take"] == row.take], f"Take up to {row.take}"
        if pd.notna(row.period):
            values = values[values.length <= row.period_start + _PERIODS_DRAWN * row.period]
            axes.axvline(row.period_start, color=GREY, linestyle="--")
            title += f": periodic from {row.period_start:.0f}"
        size = min(8, max(1.2, 200 / len(values) ** 0.5))
        axes.plot(values.length, values.grundy, ".", markersize=size, markeredgewidth=0)
        axes.set(xlabel="Coins in the row", ylabel="Grundy value", title=title)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        whole_ticks(axes.yaxis)
    verdicts = [
        f"With takes up to {row.take}, **no period can be proven** from rows of up to {row.longest_row:,} "
        f"coins, whose values reach {row.largest_value:,}."
        if pd.isna(row.period)
        else f"With takes up to {row.take}, they repeat for ever with **period {row.period:.0f}** from the "
        f"row of {row.period_start:.0f}."
        for row in drawn.itertuples()
    ]
    headings = ["Largest take", "Rows up to", "Largest value", "Period", "From row"]
    return Answer(
        "Do a row's Grundy values repeat?",
        " ".join(verdicts),
        figure,
        periods.astype("Int64").set_axis(headings, axis=1),
        "Takes up to 2 give the game of Kayles, and up to 3 the octal game 0.777. By Guy and Smith's "
        "theorem, a period p from row s holds for ever once it holds up to row 2s + 2p + the largest take. "
        "Every p and s within that reach is tested. A dashed line marks where a period starts.",
    )


def _cache(searches: pd.DataFrame) -> Answer:
    figure, (left, right) = new_figure(2)
    table: dict[str, pd.Series] = {}
    for marker, (agent, rows) in zip(MARKERS, searches.groupby("agent", sort=False), strict=False):
        left.plot(rows.coins, rows.nodes, marker=marker, label=f"{agent}: {_AGENTS[agent]}")
        right.plot(rows.coins, 1000 * rows.cpu_seconds, marker=marker)
        by_size = rows.set_index("coins")
        table |= {f"{agent} nodes": by_size.nodes.astype("Int64"), f"{agent} ms": 1000 * by_size.cpu_seconds}
    for axes, measure in ((left, "Nodes"), (right, "CPU time (ms)")):
        axes.set(yscale="log", xlabel="Coins in the ring", ylabel=measure)
        whole_ticks(axes.xaxis)
    left.legend()
    costs = pd.DataFrame(table)
    shown = (costs.index % 2 == 0) | costs.index.isin(searches.groupby("agent").coins.max())
    return Answer(
        "Does the cache help?",
        _cache_verdict(costs),
        figure,
        costs[shown].rename_axis("Coins").reset_index().tail(_TABLE_ROWS),
        "Each is one search to the end of the game, from an empty cache. `table` is `alphabeta` plus the "
        "cache, its table of positions, and nothing else. Node counts are exact; times are single "
        "measurements.",
    )


def _cache_verdict(costs: pd.DataFrame) -> str:
    uncached = [agent for agent in ("alphabeta", "minimax") if f"{agent} nodes" in costs]
    if "table nodes" not in costs or not uncached:
        return "This run cannot tell: that takes `table` and an agent without a cache."
    sentences, helps = [], True
    for agent in uncached:
        both = costs.dropna(subset=[f"{agent} nodes", "table nodes"])
        last = both.iloc[-1]
        helps &= last[f"{agent} nodes"] > last["table nodes"]
        nodes, time = (number(last[f"{agent} {cost}"] / last[f"table {cost}"], 2) for cost in ("nodes", "ms"))
        sentences.append(
            f"On {both.index[-1]} coins, `{agent}` needs **{nodes} times** the nodes and {time} times the "
            "time of the search with a cache."
        )
    return " ".join(["Yes." if helps else "Not on rings this small.", *sentences])


def _kayles(rows: pd.DataFrame, periods: pd.DataFrame) -> Section:
    found = dict(zip(rows.length, rows.grundy, strict=True))
    yield from check_equal("Kayles: Grundy values", KAYLES_SOURCE, dict(enumerate(KAYLES_VALUES)), found)
    for row in periods[periods.longest_row >= 2 * (KAYLES_PERIOD_START + KAYLES_PERIOD + 1)].itertuples():
        yield from check_equal(
            "Kayles",
            KAYLES_SOURCE,
            {"period": f"{KAYLES_PERIOD} from row {KAYLES_PERIOD_START}"},
            {"period": f"{row.period:.0f} from row {row.period_start:.0f}"},
        )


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
    return listing(names) if len(names) <= _TABLE_ROWS else _shortened(names, _TABLE_ROWS, ", ")


def _shortened(items: list[str], most: int, separator: str) -> str:
    return separator.join(items[:most] + ["..."] * (len(items) > most))
