"""The one look that every figure shares.

The colours are Okabe and Ito's, safe for colour-blind readers, with olive for a yellow that fades on white.
"""

from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

BLUE, ORANGE, GREEN, RED, PURPLE, SKY, BLACK, OLIVE = COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
    "#000000",
    "#999933",
)
GREY = "#888888"
"""For reference lines: the truth, a bound, no effect."""
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "grid.color": "#e6e6e6",
    "legend.edgecolor": "#cccccc",  # without a frame, a legend's marks pass for data
    "legend.framealpha": 0.9,
    "legend.fontsize": 9,
    "lines.markersize": 4.5,
    "errorbar.capsize": 2.5,
    "image.cmap": "cividis",
    "savefig.dpi": 120,
}


def new_figure(panels: int = 1, height: float = 3.8) -> tuple[Figure, list[Axes]]:
    """A figure with its panels side by side."""
    mpl.rcParams.update(STYLE)
    figure = Figure(figsize=(7.5 if panels == 1 else 10, height), layout="constrained")
    return figure, list(figure.subplots(1, panels, squeeze=False)[0])


def legend_beside(axes: Axes) -> None:
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def whole_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def decimal_ticks(axis: Axis) -> None:
    """Label a logarithmic axis 0.5, 1, 2 and not in powers of ten. Call it after drawing."""
    least, most = sorted(axis.get_view_interval())
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if most < 1000 * least else (1,)))
    axis.set_major_formatter("{x:,g}")
    axis.set_minor_formatter(NullFormatter())


def label(text: str) -> str:
    """A user's text, made safe for a figure, where dollar signs would start a formula."""
    return text.replace("$", r"\$")
