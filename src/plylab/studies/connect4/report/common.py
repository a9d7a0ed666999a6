"""The statistics and marks that the answers about Connect Four share."""

from typing import TypedDict

import pandas as pd
from matplotlib.axes import Axes

from plylab.agents.registry import SEARCH_AGENTS
from plylab.agents.spec import parse_agent
from plylab.intervals import geometric_mean
from plylab.pipeline.report.prose import number, with_ends
from plylab.pipeline.report.style import COLOURS, GREY, MARKERS, decimal_ticks


class Style(TypedDict):
    color: str
    marker: str


def agent_style(agent: str) -> Style:
    """An agent keeps its colour and marker in every figure, whatever its budget."""
    name = parse_agent(agent).name
    if name not in SEARCH_AGENTS:
        return {"color": GREY, "marker": "h"}
    return {"color": COLOURS[SEARCH_AGENTS.index(name)], "marker": MARKERS[SEARCH_AGENTS.index(name)]}


def depths_of(agents: pd.Series) -> list[int | None]:
    return [parse_agent(agent).budget.depth for agent in agents]


def logarithmic_milliseconds(axes: Axes) -> None:
    axes.set(xscale="log", xlabel="CPU milliseconds per move")
    decimal_ticks(axes.xaxis)


class Ratio:
    """What one agent spends over what another does: a geometric mean over the same positions."""

    def __init__(self, ours: pd.DataFrame, theirs: pd.DataFrame, column: str) -> None:
        spent = [rows.set_index("position")[column].clip(lower=1e-6) for rows in (ours, theirs)]
        self.value, self.low, self.high = geometric_mean(spent[0] / spent[1])

    def __str__(self) -> str:
        return with_ends(self.value, self.low, self.high)

    def change(self, what: str) -> str:
        """Completes a sentence whose subject is the technique."""
        if self.high < 0.5:
            return f"cuts {what} {number(1 / self.value, 2)}-fold"
        if self.high < 1:
            return f"cuts {what} by {number(100 * (1 - self.value), 2)}%"
        if self.low > 1:
            return f"raises {what} by {number(100 * (self.value - 1), 2)}%"
        return f"makes no clear difference to {what}"
