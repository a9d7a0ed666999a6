"""The Elo that quiescence, the evaluations, depth and the engine's switches are each worth."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from plylab.pipeline.report.answers import SIGNIFICANT, Answer
from plylab.pipeline.report.marks import draw_elo
from plylab.pipeline.report.prose import (
    code,
    elo_interval,
    elo_text,
    listing,
    number,
    signed,
    with_ends,
)
from plylab.pipeline.report.style import BLUE, GREY, ORANGE, decimal_ticks, new_figure
from plylab.studies.chess.settings import ChessStudy

_SWITCHES = {
    "killers": ("killer moves", "tries first the moves that refuted a sibling position"),
    "history": ("history ordering", "sorts moves by their past success"),
    "extensions": ("check extensions", "searches checks more deeply"),
    "null_move": ("null-move pruning", "skips a position in which even passing is good enough"),
    "reductions": ("late-move reductions", "searches unpromising moves less deeply"),
    "futility": ("futility pruning", "skips lopsided positions and late moves near the horizon"),
}


def quiescence(matches: pd.DataFrame, settings: ChessStudy) -> Answer:
    labels = [f"at {change}" for change in matches["change"]]
    verdict = _gains("Quiescence is worth", "quiescence", matches, labels)
    first = matches.iloc[0]
    return Answer(
        "How much strength does quiescence add?",
        verdict,
        _elo_figure(matches, labels, "Elo gained by quiescence"),
        _table(matches, "Compared", labels),
        f"The engine plays itself without quiescence. At equal nodes each has {settings.nodes:,} a move, so "
        f"quiescence is charged for the nodes it adds; at equal depth they are free. {_method(settings)}",
        f"Quiescence, or playing out the captures before judging, is worth {elo_text(first)} {labels[0]}."
        if first["holm_p"] < SIGNIFICANT
        else "",
    )


def evaluations(matches: pd.DataFrame, settings: ChessStudy) -> Answer:
    labels = [" over ".join(map(code, change.split(" over "))) for change in matches["change"]]
    return Answer(
        "How much does a better evaluation add?",
        _gains(
            "The richer evaluation is worth",
            "a richer evaluation",
            matches,
            [f"for {label}" for label in labels],
        ),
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
    decided = int(((matches["holm_p"] < SIGNIFICANT) & (matches["elo"] > 0)).sum())
    steps = [
        f"{elo_text(row)} at depth {depth}" for depth, row in zip(depths, matches.itertuples(), strict=True)
    ]
    ends = listing(dict.fromkeys([steps[0], steps[-1]]))
    summary = f"Against one ply less, the engine scores {ends}."
    proof = f"The gain is significant at {'every step' if decided == len(matches) else decided}"
    if not decided:
        proof = f"Matches of {settings.games:,} games prove no gain at any step"
    elif decided < len(matches):
        proof += f" of the {len(matches)} steps"
    return Answer(
        "What is one more ply worth?",
        f"{summary} {proof}. A step takes {_span(costs)} times the nodes.",
        _elo_figure(matches, labels, "Elo gained by one more ply"),
        _table(matches, "Compared", labels),
        "Both sides are the whole engine, so a depth is nominal: quiescence and extensions look further, and "
        f"reductions less far. Gains in self-play tend to shrink against others. {_method(settings)}",
        summary if decided else "",
    )


def switches(matches: pd.DataFrame, costs: pd.DataFrame, settings: ChessStudy) -> Answer:
    costs = costs.set_index("switch").loc[matches["change"]]
    labels, meanings = zip(*(_SWITCHES[switch] for switch in matches["change"]), strict=True)
    verdict = _gains("The gain is", "any one technique", matches, [f"for {name}" for name in labels])
    most = costs["node_ratio"].argmax()
    if costs["node_ratio_low"].iloc[most] > 1:
        verdict += (
            f" The largest saving in work comes from {labels[most]}: depth {settings.cost_depth} takes "
            f"{number(costs['node_ratio'].iloc[most], 2)} times the nodes without it."
        )

    figure, (strength, work) = new_figure(2, height=_height(labels))
    _draw_matches(strength, matches, labels, "Elo gained by the technique")
    ratio, low, high = (costs[f"node_ratio{end}"] for end in ("", "_low", "_high"))
    work.errorbar(ratio, range(len(costs)), xerr=[ratio - low, high - ratio], fmt="s", color=ORANGE)
    work.axvline(1, color=GREY)
    work.set(xscale="log", xlim=(min(0.5, 0.9 * low.min()), max(2, 1.1 * high.max())))
    decimal_ticks(work.xaxis)
    ratio_name = f"Nodes to depth {settings.cost_depth}, without / with"
    work.set_xlabel(f"{ratio_name} (95% interval)")
    work.set(ylim=strength.get_ylim(), yticks=range(len(costs)), yticklabels=[])

    table = _table(matches, "Technique", labels).iloc[:, :-1]
    table.insert(1, "What it does", meanings)
    table[ratio_name] = list(map(with_ends, ratio, low, high))
    method = (
        f"Each technique is switched off alone, at {settings.nodes:,} nodes a move. Those that work far from "
        "the leaves have little room in so small a search. Node ratios are geometric means over "
        f"{costs['positions'].iloc[0]:,} middlegames; a technique that searches more, as extensions do, has "
        f"a ratio below 1. {settings.games:,} games a match."
    )
    return Answer("Which of the engine's techniques earn their keep?", verdict, figure, table, method)


def _gains(opening: str, doubted: str, matches: pd.DataFrame, labels: Sequence[str]) -> str:
    """The differences that are significant, and then those that are not."""
    rows = list(zip(labels, matches.itertuples(), strict=True))
    decided = [f"{elo_text(row)} {label}" for label, row in rows if row.holm_p < SIGNIFICANT]
    undecided = [label for label, row in rows if row.holm_p >= SIGNIFICANT]
    too_short = f"Matches of {matches['games'].iloc[0]:,} games are too short to show"
    if not decided:
        return f"{too_short} whether {doubted} adds strength."
    rest = f" {too_short} a difference {listing(undecided)}." if undecided else ""
    return f"{opening} {listing(decided)}.{rest}"


def _span(values: pd.Series) -> str:
    return " to ".join(dict.fromkeys(f"{value:.1f}" for value in (values.min(), values.max())))


def _method(settings: ChessStudy) -> str:
    return (
        f"{settings.games:,} games a match. Nodes a move are geometric means over middlegames; searches that "
        "end early pull them below a budget."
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
    _draw_matches(axes, matches, labels, meaning)
    return figure


def _draw_matches(axes: Axes, matches: pd.DataFrame, labels: Sequence[str], meaning: str) -> None:
    draw_elo(axes, range(len(matches)), matches, sideways=True, color=BLUE, markersize=6)
    axes.axvline(0, color=GREY)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(ylim=(len(labels) - 0.5, -0.5), xlabel=f"{meaning} (95% interval)")
