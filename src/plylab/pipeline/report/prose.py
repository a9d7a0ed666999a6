"""Numbers, lists and users' text, written for the report's sentences and tables."""

import math
import re
from collections.abc import Iterable
from numbers import Integral
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:  # the summary uses this module too, and loads no pandas
    import pandas as pd


class Rated(Protocol):
    """A table's row with an Elo difference. A sweep leaves one end of its interval missing."""

    elo: float
    elo_low: float
    elo_high: float


def escape(text: object) -> str:
    """Any text, made to read as itself in markdown."""
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", " ".join(str(text).split()))


def code(text: object) -> str:
    """Any text as inline code. Use it for agents, games and moves inside a sentence."""
    text = " ".join(str(text).split())
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def fenced(text: str, language: str) -> str:
    """Any lines as a block of code."""
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def number(value: float, digits: int = 3) -> str:
    """`value` to a few significant digits: 0.00123, 45.6, 12,300 or 1.23e+12."""
    if value == 0 or not 1e-4 <= abs(value) < 1e10:
        return f"{value:.{digits}g}"
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.{max(0, digits - 1 - math.floor(math.log10(abs(rounded))))}f}"


def with_ends(value: float, low: float, high: float) -> str:
    """`2.5 (2.1 to 3.0)`, or the value alone if it has no interval. A narrow one gets a third digit."""
    if math.isnan(low) or low == high:
        return number(value, 2)
    digits = 2 if len({number(each, 2) for each in (value, low, high)}) == 3 else 3
    return f"{number(value, digits)} ({number(low, digits)} to {number(high, digits)})"


def share_with_ends(share: float, low: float, high: float) -> str:
    """`28.9% (26.1 to 31.8)`. A narrow interval gets a second decimal."""
    form = ".2f" if f"{low:.1%}" == f"{high:.1%}" else ".1f"
    return f"{100 * share:{form}}% ({100 * low:{form}} to {100 * high:{form}})"


def scientific(count: float, decimals: int) -> str:
    return f"{count:.{decimals}e}".replace("e+", "e")


def plus_minus(value: float, margin: float) -> str:
    """A count, to the digits that `margin` supports: (6.28550 ± 0.00013)e16."""
    if not margin > 0 or not value > 0:
        return f"{value:,.0f}"
    power = math.floor(math.log10(value))
    digits = max(0, 1 - math.floor(math.log10(margin)) + power)
    if power < 4:
        decimals = max(0, digits - power)
        return f"{value:,.{decimals}f} ± {margin:,.{decimals}f}"
    return f"({value / 10.0**power:.{digits}f} ± {margin / 10.0**power:.{digits}f})e{power}"


def signed(elo: float) -> str:
    return f"{round(elo):+,}" if round(elo) else "0"


def elo_interval(row: Rated) -> str:
    if _is_gap(row.elo_high):
        return f"at least {signed(row.elo_low)}"
    if _is_gap(row.elo_low):
        return f"at most {signed(row.elo_high)}"
    return f"{signed(row.elo_low)} to {signed(row.elo_high)}"


def rating_text(row: Rated) -> str:
    return f"{signed(row.elo)} ({elo_interval(row)})"


def elo_text(row: Rated) -> str:
    if _is_gap(row.elo_low) or _is_gap(row.elo_high):
        return f"{elo_interval(row)} Elo"
    return f"{signed(row.elo)} Elo ({elo_interval(row)})"


def listing(items: Iterable[object]) -> str:
    """`a`, `a and b` or `a, b and c`."""
    *others, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def code_listing(items: Iterable[object]) -> str:
    return listing(map(code, items))


def paragraphs(*texts: str) -> str:
    """Those that are not empty."""
    return "\n\n".join(filter(None, map(str.strip, texts)))


def capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def markdown_table(table: "pd.DataFrame") -> str:
    """Whole numbers get separators, other numbers three digits, and gaps a dash. Numbers align right."""
    columns = [[*map(_cell, column)] for _, column in table.astype(object).where(table.notna(), "").items()]
    numeric = [
        all(re.match(r"[-+(]?\d|-$|± |at (least|most) ", cell) for cell in column) for column in columns
    ]
    rows = [map(escape, table.columns), ["--:" if right else "---" for right in numeric]]
    return "\n".join(f"| {' | '.join(row)} |" for row in [*rows, *zip(*columns, strict=True)])


def _is_gap(value: float | None) -> bool:
    return value is None or math.isnan(value)


def _cell(value: object) -> str:
    if value == "":
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{value:,}"
    return number(value) if isinstance(value, float) else escape(value)
