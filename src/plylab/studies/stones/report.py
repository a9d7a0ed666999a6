"""The stone study's page of the report."""

import pandas as pd

from plylab.pipeline.report.answers import Answer, Check, Frames, Section, check_equal, select
from plylab.pipeline.report.charts import Chart
from plylab.pipeline.report.plots import lines
from plylab.pipeline.report.prose import listing, number, paragraphs
from plylab.studies.stones.published import COLD_PILES
from plylab.studies.stones.settings import StonesStudy

TITLE = "Stones"
INTRO = (
    "Two players take stones from one pile in turn. Whoever moves last loses in **misere** play, and wins in "
    "**normal** play. A pile is **hot** if the player to move wins it, and else **cold**."
)

_START = "divisors of the start"
_READINGS = {"divisors": "a divisor of the current pile", _START: "a divisor of the starting pile"}
_LONGEST_RULE = 24
_PARITY = (
    "With divisors of the current pile, the hot piles are exactly the even ones: every move from an odd pile "
    "leaves an even one, and taking one stone makes that odd again."
)
_FORMULA = (
    "With divisors of the starting pile N, it is cold just when N mod k = 1, where k is the least number "
    "that does not divide N."
)


def section(tables: Frames, settings: StonesStudy) -> Section:
    shares, patterns, speed = tables["stones"], tables["patterns"], tables["speed"]
    if len(shares):
        if len(readings := shares[shares.rule.isin(_READINGS) & (shares.play == "misere")]):
            yield _hot_share(readings, select(patterns, rule="divisors", play="misere"))
        yield from _parity(shares[shares.rule == "divisors"])
    if len(speed):
        slow, fast = (
            speed[speed.method == method].set_index("pile") for method in ("recursion", "dynamic programming")
        )
        yield _race(speed, slow, fast)
        outcomes = (rows.hot.map({True: "hot", False: "cold"}).to_dict() for rows in (slow, fast))
        yield from check_equal("Stones: who wins small piles", "plain recursion", *outcomes)
    if len(patterns):
        largest = shares.rename(columns={"limit": "largest"})
        yield _other_rules(patterns.merge(largest, on=["rule", "play", "largest"]))
        yield from _published_piles(patterns)
    for row in tables["start_check"].itertuples():
        what, source = "Stones, divisors of the start: dynamic programming", "the proven formula"
        expected, found = f"{row.starts:,} starts agree", f"{row.agreeing:,} agree"
        yield Check(what, source, expected, found, row.starts == row.agreeing)


def _hot_share(readings: pd.DataFrame, pattern: pd.DataFrame) -> Answer:
    last = readings.groupby("rule", sort=False).tail(1)
    shares = listing(
        f"**{row.hot_percent:.4g}%** if a move takes {_READINGS[row.rule]}" for row in last.itertuples()
    )
    even = any(
        (row.period, row.period_start) == (2, 1) and row.first_cold_piles.startswith("1 3 ")
        for row in pattern.itertuples()
    )
    table = pd.DataFrame({"Piles from 1 to": readings.limit.unique()})
    for rule, rows in readings.groupby("rule", sort=False):
        table[f"Hot, taking {_READINGS[rule]}"] = [
            f"{row.hot_percent:.4f}%" + " (formula)" * (row.method == "formula") for row in rows.itertuples()
        ]
    return Answer(
        "What share of stone piles does the first player win?",
        paragraphs(
            f"Of those up to {last.limit.max():,}, {shares}.",
            f"{_PARITY * even} {_FORMULA * (_START in set(last.rule))}",
        ),
        table=table,
        method="Misere play. The counts are exact. They come from dynamic programming, which settles the "
        "piles from the smallest up, or where marked from the formula, which `docs/impartial.md` proves.",
        headline=True,
    )


def _race(speed: pd.DataFrame, slow: pd.DataFrame, fast: pd.DataFrame) -> Answer:
    pile, largest = slow.index[-1], fast.index[-1]
    ratio = number(slow.cpu_seconds[pile] / fast.cpu_seconds[pile], 2)
    data = pd.DataFrame(
        {"Method": speed.method, "Pile (stones)": speed.pile, "CPU time (ms)": 1000 * speed.cpu_seconds}
    )
    title = f"On a pile of {pile}, recursion takes {ratio} times as long as dynamic programming"
    return Answer(
        "How much faster is dynamic programming than plain recursion?",
        f"**{ratio} times** on a pile of {pile}, where recursion visits {slow.positions[pile]:,} positions, "
        f"of which at most {pile + 1} differ.\n\nDynamic programming settles every pile up to {largest:,} in "
        f"{number(1000 * fast.cpu_seconds[largest], 2)} ms.",
        Chart("speed", title, data, lines(data, xscale="log", yscale="log")),
        method="Both are compiled, and timed once. Recursion is the `minimax` agent. On the smallest piles "
        "both times are mostly the cost of a call from Python.",
    )


def _other_rules(rules: pd.DataFrame) -> Answer:
    rules = rules.assign(rule=rules.rule.map(_short))
    ends = rules.loc[[rules.hot_percent.idxmin(), rules.hot_percent.idxmax()]].drop_duplicates("hot")
    span = " to ".join(
        f"**{row.hot_percent:.4g}%** ({row.rule}, {row.play} play)" for row in ends.itertuples()
    )
    detail = ""
    if len(periodic := rules.dropna(subset="period")):
        detail += f"The pattern repeats for {listing(periodic.rule.unique())}."
    if len(irregular := rules[rules.period.isna()].dropna(subset="growth")):
        rarest = irregular.loc[irregular.growth.idxmin()]
        detail += (
            f" No period shows for {listing(irregular.rule.unique())}. Among those, the cold piles up to N "
            f"grow most slowly for {rarest.rule}, like N to the power {rarest.growth:.2f}."
        )
    table = {
        "A move takes": rules.rule,
        "Play": rules.play,
        "Hot": rules.hot_percent.map("{:.2f}%".format),
        "Power": rules.growth.map("{:.2f}".format, na_action="ignore"),
        "Period": rules.period.astype("Int64"),
        "First cold piles": [" ".join(piles.split()[:7]) for piles in rules.first_cold_piles],
    }
    return Answer(
        "How do other rules change the pattern?",
        paragraphs(f"Of the piles up to {rules.largest.max():,}, {span} are hot.", detail),
        table=pd.DataFrame(table),
        method="The power is fitted to the number of cold piles over the last two decades of N, and "
        "describes that range only: one above 1 cannot last. A period is one seen to hold over at least half "
        "of all the piles.",
    )


def _short(rule: str) -> str:
    cut = rule if len(rule) <= _LONGEST_RULE else f"{rule[:_LONGEST_RULE].rpartition(',')[0]},..."
    return f"{{{cut}}}" if rule[0].isdigit() else rule


def _parity(shares: pd.DataFrame) -> Section:
    """In misere play the even piles are hot. In normal play all are, since a pile divides itself."""
    rows = {f"{row.play} play to {row.limit:,}": row for row in shares.itertuples()}
    yield from check_equal(
        "Stones, taking divisors: the number of hot piles",
        "the parity argument",
        {case: row.limit // 2 if row.play == "misere" else row.limit for case, row in rows.items()},
        {case: row.hot for case, row in rows.items()},
    )


def _published_piles(patterns: pd.DataFrame) -> Section:
    for row in patterns[(patterns.play == "normal") & patterns.rule.isin(COLD_PILES)].itertuples():
        source, published = COLD_PILES[row.rule]
        piles, ours = range(min(published[-1], row.largest) + 1), set(map(int, row.first_cold_piles.split()))
        yield from check_equal(
            f"Stones, taking {row.rule}: which piles are cold",
            source,
            {pile: pile in published for pile in piles},
            {pile: pile in ours for pile in piles},
        )
