"""Marks that several studies draw."""

from collections.abc import Iterable
from typing import Any, TypeVar

import pandas as pd
from matplotlib.axes import Axes

from plylab.pipeline.report.style import GREY

Value = TypeVar("Value")
_ARROW_POINTS = 24
_ROOM_FOR_ARROW = 0.15


def draw_elo(
    axes: Axes, places: Iterable[float], rows: pd.DataFrame, sideways: bool = False, **style: Any
) -> None:
    """A point and a bar for each row. The open end of a sweep's interval is an arrow."""

    def as_xy(place: Value, elo: Value) -> tuple[Value, Value]:
        return (elo, place) if sideways else (place, elo)

    places = list(places)
    low, high = (rows[end].astype(float).fillna(rows.elo) for end in ("elo_low", "elo_high"))
    xerr, yerr = as_xy(None, [(rows.elo - low).clip(lower=0), (high - rows.elo).clip(lower=0)])
    style.setdefault("marker", "o")
    bars = axes.errorbar(*as_xy(places, rows.elo), yerr, xerr, linestyle="none", elinewidth=1, **style)
    for place, row in zip(places, rows.itertuples(), strict=True):
        if pd.isna(row.elo_low) or pd.isna(row.elo_high):
            tip = as_xy(0, _ARROW_POINTS if pd.isna(row.elo_high) else -_ARROW_POINTS)
            arrow = {"arrowstyle": "<-", "color": bars[0].get_color()}
            axes.annotate("", as_xy(place, row.elo), tip, textcoords="offset points", arrowprops=arrow)
            (axes.set_xmargin if sideways else axes.set_ymargin)(_ROOM_FOR_ARROW)


def draw_leads(axes: Axes, matches: pd.DataFrame, names: Iterable[str]) -> None:
    """One named column for each match, around the line of no difference."""
    places = range(len(matches))
    draw_elo(axes, places, matches)
    axes.axhline(0, color=GREY)
    axes.set_xticks(places, names)
    axes.set_xlim(-0.5, len(matches) - 0.5)


def write_beside(axes: Axes, text: str, x: float, y: float) -> None:
    axes.annotate(text, (x, y), (7, 0), textcoords="offset points", va="center", size=9)
