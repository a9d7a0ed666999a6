"""The stone study's part of the report."""

import pandas as pd

from plylab.pipeline.report.answers import Answer, Check, Frames, Section, check_equal
from plylab.pipeline.report.prose import listing, number
from plylab.pipeline.report.style import COLOURS, MARKERS, new_figure
from plylab.studies.stones.published import COLD_PILES
from plylab.studies.stones.settings import StonesStudy

TITLE = "Stones"
INTRO = (
    "Two players take stones from one pile in turn, and a rule says how many a move may take. Whoever moves "
    "last loses in **misere** play, and wins in **normal** play. A pile is **hot** if the player to move "
    "wins it, and else **cold**."
)

_START = "divisors of the start"
_READINGS = {"divisors": "divisors of the current pile", _START: "divisors of the starting pile"}
_LONGEST_LABEL = 24
_PARITY_ARGUMENT = (
    " Every divisor of an odd pile is odd, so every move from it leaves an even pile, while an even pile can"
    " always be made odd by taking one stone. Whoever holds the odd piles is left with the last stone."
)


def section(tables: Frames, settings: StonesStudy) -> Section:
    shares, patterns, speed = tables["stones"], tables["patterns"], tables["speed"]
    if len(shares):
        readings = shares[shares.rule.isin(_READINGS) & (shares.play == "misere")]
        if len(readings):
            yield _hot_share(readings, patterns)
        yield from _parity(shares[shares.rule == "divisors"])
    if len(speed):
        yield _race(speed)
        outcomes = {method: _outcomes(rows) for method, rows in speed.groupby("method")}
        yield from check_equal(
            "Stones: who wins small piles",
            "plain recursion",
            outcomes["recursion"],
            outcomes["dynamic programming"],
        )
    if len(patterns):
        yield _other_rules(shares[shares.rule != _START], patterns)
        yield from _published_piles(patterns)
    for row in tables["start_check"].itertuples():
        yield Check(
            "Stones, divisors of the start: dynamic programming",
            "the proven formula",
            f"{row.starts:,} starts agree",
            f"{row.agreeing:,} agree",
            row.starts == row.agreeing,
        )


def _hot_share(readings: pd.DataFrame, patterns: pd.DataFrame) -> Answer:
    figure, [axes] = new_figure()
    table = pd.DataFrame({"Piles from 1 to": readings.limit.unique()})
    findings, verdict = [], ""
    for colour, marker, (rule, rows) in zip(
        COLOURS, MARKERS, readings.groupby("rule", sort=False), strict=False
    ):
        derived = rows.method == "formula"
        axes.plot(rows.limit, rows.hot_percent, color=colour)
        axes.plot(
            rows.limit[~derived], rows.hot_percent[~derived], marker, color=colour, label=_READINGS[rule]
        )
        if derived.any():
            name = f"{_READINGS[rule]}, by the formula"
            axes.plot(
                rows.limit[derived], rows.hot_percent[derived], marker, color=colour, mfc="white", label=name
            )
        table[f"Hot, {_READINGS[rule]}"] = [
            f"{row.hot_percent:.4f}%" + " (formula)" * (row.method == "formula") for row in rows.itertuples()
        ]
        share, largest = f"{rows.hot_percent.iloc[-1]:.4g}%", rows.limit.iloc[-1]
        findings.append(f"{share} if moves take {_READINGS[rule]}")
        verdict += f"If a move takes {_READINGS[rule]}, **{share}** of the piles up to {largest:,} are hot"
        if rule == _START:
            verdict += ": a start N is cold just when N mod k = 1, k being the least number not to divide N."
        else:
            pattern = patterns[(patterns.rule == rule) & (patterns.play == "misere")].iloc[0]
            even = (pattern.period, pattern.period_start) == (2, 1) and pattern.first_cold_piles.startswith(
                "1 3 "
            )
            verdict += f": exactly the even ones.{_PARITY_ARGUMENT}" if even else "."
        verdict += "\n\n"
    axes.set(xscale="log", xlabel="N (stones)", ylabel="Hot piles among 1 to N (%)", ylim=(0, 100))
    axes.legend()
    return Answer(
        "What share of piles is hot?",
        verdict.strip(),
        figure,
        table,
        "Whoever takes the last stone loses. The counts are exact. They come from dynamic programming, which "
        "settles the piles from the smallest up, or where marked from the formula, which docs/impartial.md "
        "proves.",
        f"The share of stone piles that the first player wins is {listing(findings)}.",
    )


def _race(speed: pd.DataFrame) -> Answer:
    figure, [axes] = new_figure()
    for marker, (method, rows) in zip(MARKERS, speed.groupby("method"), strict=False):
        axes.plot(rows.pile, 1000 * rows.cpu_seconds, marker=marker, label=method)
    axes.set(xscale="log", yscale="log", xlabel="Pile (stones)", ylabel="CPU time (ms)")
    axes.legend()
    slow, fast = (
        speed[speed.method == method].set_index("pile") for method in ("recursion", "dynamic programming")
    )
    pile, largest = slow.index[-1], fast.index[-1]
    table = pd.DataFrame(
        {
            "Positions visited by recursion": slow.positions.astype("Int64"),
            "Recursion (ms)": 1000 * slow.cpu_seconds,
            "Dynamic programming (ms)": 1000 * fast.cpu_seconds,
        }
    )
    return Answer(
        "How much faster is dynamic programming than plain recursion?",
        f"On a pile of {pile}, recursion visits {slow.positions[pile]:,} positions, of which at most "
        f"{pile + 1} differ, and takes **{number(slow.cpu_seconds[pile] / fast.cpu_seconds[pile], 2)} "
        f"times** as long as dynamic programming. That settles every pile up to {largest:,} in "
        f"{number(1000 * fast.cpu_seconds[largest], 2)} ms.",
        figure,
        table.rename_axis("Pile").reset_index().tail(12),
        "Both are compiled. Recursion is the `minimax` agent, which follows every line to its end, timed "
        "once. On the smallest piles both times are mostly the cost of a call from Python.",
    )


def _other_rules(shares: pd.DataFrame, patterns: pd.DataFrame) -> Answer:
    plays = shares.play.unique()
    figure, panels = new_figure(len(plays))
    for axes, play in zip(panels, plays, strict=True):
        for index, (rule, rows) in enumerate(shares[shares.play == play].groupby("rule", sort=False)):
            marker = MARKERS[(index + index // len(COLOURS)) % len(MARKERS)]
            axes.plot(rows.limit, rows.hot_percent, marker=marker, label=_short(rule))
        axes.set(
            xscale="log",
            xlabel="N (stones)",
            ylabel="Hot piles among 1 to N (%)",
            title=f"{play.title()} play",
        )
        axes.set_ylim(shares.hot_percent.min() - 4, 102)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper", title="A move takes")
    final = patterns.merge(shares[shares.limit == shares.limit.max()], on=["rule", "play"])
    table = pd.DataFrame(
        {
            "A move takes": final.rule.map(_short),
            "Play": final.play,
            "Hot": final.hot_percent.map("{:.2f}%".format),
            "Cold piles grow as N to the power": [_growth(row) for row in final.itertuples()],
            "Period": final.period.astype("Int64"),
            "First cold piles": [" ".join(piles.split()[:7]) for piles in final.first_cold_piles],
        }
    )
    return Answer(
        "How do other rules change the pattern?",
        _rules_verdict(final),
        figure,
        table,
        "The power is a least-squares fit of the logarithm of the exact number of cold piles over the last "
        "two decades of N. The brackets hold the fit to each decade alone, not an interval. It describes "
        "this range only: a power above 1 cannot last. A period is one seen to hold over at least half of "
        "all the piles.",
    )


def _rules_verdict(final: pd.DataFrame) -> str:
    def named(row: pd.Series) -> str:
        return f"{_short(row.rule)}, {row.play} play"

    low, high = final.loc[final.hot_percent.idxmin()], final.loc[final.hot_percent.idxmax()]
    verdict = f"Of the piles up to {low.limit:,}, {low.hot_percent:.4g}% are hot."
    if low.hot < high.hot:
        verdict = (
            f"Of the piles up to {low.limit:,}, between **{low.hot_percent:.4g}%** ({named(low)}) and "
            f"**{high.hot_percent:.4g}%** ({named(high)}) are hot."
        )
    if len(periodic := final.dropna(subset="period")):
        verdict += f" The pattern repeats for {listing(map(_short, periodic.rule.unique()))}."
    if len(irregular := final[final.period.isna()].dropna(subset="growth")):
        rarest = irregular.loc[irregular.growth.idxmin()]
        verdict += (
            f" No period shows for {listing(map(_short, irregular.rule.unique()))}. Among those, the number "
            f"of cold piles up to N grows most slowly for {_short(rarest.rule)}, like N to the power "
            f"{rarest.growth:.2f}."
        )
    return verdict


def _growth(row: pd.Series) -> str:
    return "" if pd.isna(row.growth) else f"{row.growth:.2f} ({row.growth_early:.2f}, {row.growth_late:.2f})"


def _short(rule: str) -> str:
    cut = rule if len(rule) <= _LONGEST_LABEL else f"{rule[:_LONGEST_LABEL].rpartition(',')[0]},..."
    return f"{{{cut}}}" if rule[0].isdigit() else rule


def _outcomes(rows: pd.DataFrame) -> dict[int, str]:
    return {row.pile: "hot" if row.hot else "cold" for row in rows.itertuples()}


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
