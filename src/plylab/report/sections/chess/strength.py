"""The Elo that quiescence, the evaluations, depth and the engine's switches are each worth."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from plylab.config.chess import ChessStudy
from plylab.report.answers import Answer
from plylab.report.prose import code, elo_interval, elo_text, listing, number, signed
from plylab.report.style import BLUE, GREY, ORANGE, new_figure

_SIGNIFICANT = 0.05
_SWITCH_NAMES = {
    "killers": "killer moves",
    "history": "history ordering",
    "extensions": "check extensions",
    "null_move": "null-move pruning",
    "reductions": "late-move reductions",
    "futility": "futility pruning",
}


def quiescence(matches: pd.DataFrame, settings: ChessStudy) -> Answer:
    labels = [f"at {change}" for change in matches["change"]]
    verdict = _gains("quiescence", matches, labels)
    first = matches.iloc[0]
    return Answer(
        "How much strength does quiescence add?",
        verdict,
        _elo_figure(matches, labels, "Elo gained by quiescence"),
        _table(matches, "Compared", labels),
        f"The engine plays itself without quiescence. At equal nodes each has {settings.nodes:,} a move, so "
        f"quiescence pays for its own cost; at equal depth it does not. {_method(settings)}",
        f"Quiescence is worth {elo_text(first)} {labels[0]}." if first["holm_p"] < _SIGNIFICANT else "",
    )


def evaluations(matches: pd.DataFrame, settings: ChessStudy) -> Answer:
    labels = [" over ".join(map(code, change.split(" over "))) for change in matches["change"]]
    return Answer(
        "How much does a better evaluation add?",
        _gains("the richer evaluation", matches, [f"for {label}" for label in labels]),
        _elo_figure(matches, list(matches["change"]), "Elo gained by the richer evaluation"),
        _table(matches, "Evaluations", list(matches["change"])),
        "`weights` counts pawn 1, knight 2, bishop 3, rook 5 and queen 6; `material` uses the usual values; "
        f"`full` adds mobility, square bonuses and a small network. Each has {settings.nodes:,} nodes a "
        f"move, so the time that an evaluation takes is not charged. {_method(settings)}",
    )


def plies(matches: pd.DataFrame, settings: ChessStudy) -> Answer:
    depths = [change.split()[0] for change in matches["change"]]
    labels = [f"depth {change}" for change in matches["change"]]
    costs = matches["first_nodes_per_move"] / matches["second_nodes_per_move"]
    decided = int(((matches["holm_p"] < _SIGNIFICANT) & (matches["elo"] > 0)).sum())
    summary = f"{_span(matches['elo'], '+.0f')} Elo for {_span(costs, '.1f')} times the nodes"
    proof = f"The gain is beyond chance at {'every step' if decided == len(matches) else decided}"
    if not decided:
        proof = f"Matches of {settings.games:,} games prove no gain at any step"
    elif decided < len(matches):
        proof += f" of the {len(matches)} steps"
    return Answer(
        "What is one more ply worth?",
        f"Searching to depth {listing(depths)} instead of one ply less measures {summary}. {proof}.",
        _elo_figure(matches, labels, "Elo gained by one more ply"),
        _table(matches, "Compared", labels),
        "Both sides are the whole engine, so a depth is nominal: quiescence and extensions look further, and "
        f"reductions less far. Gains in self-play tend to shrink against others. {_method(settings)}",
        f"One more ply measures {summary}." if decided else "",
    )


def switches(matches: pd.DataFrame, costs: pd.DataFrame, settings: ChessStudy) -> Answer:
    costs = costs.set_index("switch").loc[matches["change"]]
    labels = [_SWITCH_NAMES[switch] for switch in matches["change"]]
    verdict = _gains("having the technique", matches, [f"for {name}" for name in labels])
    most = costs["node_ratio"].argmax()
    if costs["node_ratio_low"].iloc[most] > 1:
        verdict += (
            f" The largest saving in work comes from {labels[most]}: depth {settings.cost_depth} takes "
            f"{number(costs['node_ratio'].iloc[most], 2)} times the nodes without."
        )

    figure, (strength, work) = new_figure(2, height=_height(labels))
    _draw_elo(strength, matches, labels, "Elo gained by the technique")
    ratio, low, high = (costs[f"node_ratio{end}"] for end in ("", "_low", "_high"))
    work.errorbar(ratio, range(len(costs)), xerr=[ratio - low, high - ratio], fmt="s", color=ORANGE)
    work.axvline(1, color=GREY)
    work.set_xscale("log", base=2)
    work.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    work.xaxis.set_minor_formatter(NullFormatter())
    work.set_xlim(min(0.5, 0.9 * low.min()), max(2, 1.1 * high.max()))
    work.set_xlabel(f"Nodes to depth {settings.cost_depth}, off over on (95% interval)")
    work.set(ylim=strength.get_ylim(), yticks=range(len(costs)), yticklabels=[])

    table = _table(matches, "Technique", labels).iloc[:, :-1]
    table[f"Nodes to depth {settings.cost_depth}, off over on"] = list(ratio)
    method = (
        f"Each technique is switched off alone, at {settings.nodes:,} nodes a move. Those that work far from "
        "the leaves have little room in so small a search. Node ratios are geometric means over "
        f"{costs['positions'].iloc[0]:,} middlegames; a technique that searches more, as extensions do, has "
        f"a ratio below 1. {_method(settings)}"
    )
    return Answer("Which of the engine's techniques earn their keep?", verdict, figure, table, method)


def _gains(subject: str, matches: pd.DataFrame, labels: Sequence[str]) -> str:
    """The differences that are beyond chance, and then those that are not."""
    rows = list(zip(labels, [row for _, row in matches.iterrows()], strict=True))
    decided = [f"{elo_text(row)} {label}" for label, row in rows if row["holm_p"] < _SIGNIFICANT]
    undecided = [label for label, row in rows if row["holm_p"] >= _SIGNIFICANT]
    too_short = f"Matches of {matches['games'].iloc[0]:,} games are too short to show"
    if not decided:
        return f"{too_short} whether {subject} adds strength."
    rest = f" {too_short} a difference {listing(undecided)}." if undecided else ""
    return f"{subject.capitalize()} is worth {listing(decided)}.{rest}"


def _span(values: pd.Series, form: str) -> str:
    return " to ".join(dict.fromkeys(format(value, form) for value in (values.min(), values.max())))


def _method(settings: ChessStudy) -> str:
    return (
        f"{settings.games:,} games a match, in pairs with colours swapped, from random openings. Intervals "
        "are 95%; a difference is called real only if it survives Holm's correction within its table. A "
        "sweep is rated as if a further game had been drawn, and its interval has one end. Nodes a move are "
        "geometric means over middlegames."
    )


def _table(matches: pd.DataFrame, heading: str, labels: Sequence[str]) -> pd.DataFrame:
    rows = [row for _, row in matches.iterrows()]
    return pd.DataFrame(
        {
            heading: labels,
            "Won-drawn-lost": [f"{row['wins']}-{row['draws']}-{row['losses']}" for row in rows],
            "Elo": [signed(row["elo"]) for row in rows],
            "95% interval": map(elo_interval, rows),
            "Nodes a move": [
                f"{number(row['first_nodes_per_move'])} against {number(row['second_nodes_per_move'])}"
                for row in rows
            ],
        }
    )


def _height(labels: Sequence[str]) -> float:
    return 1.0 + 0.4 * len(labels)


def _elo_figure(matches: pd.DataFrame, labels: Sequence[str], meaning: str) -> Figure:
    figure, [axes] = new_figure(height=_height(labels))
    _draw_elo(axes, matches, labels, meaning)
    return figure


def _draw_elo(axes: Axes, matches: pd.DataFrame, labels: Sequence[str], meaning: str) -> None:
    """After a sweep the interval has one end only, and an arrowhead stands for the other."""
    for place, row in enumerate([row for _, row in matches.iterrows()]):
        elo, low, high = row["elo"], row["elo_low"], row["elo_high"]
        marker = ">" if pd.isna(high) else "<" if pd.isna(low) else "o"
        reach = [[0 if pd.isna(end) else abs(end - elo)] for end in (low, high)]
        axes.errorbar([elo], [place], xerr=reach, fmt=marker, color=BLUE, markersize=6)
    axes.axvline(0, color=GREY)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(ylim=(len(labels) - 0.5, -0.5), xlabel=f"{meaning} (95% interval)")
