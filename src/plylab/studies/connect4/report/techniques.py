"""Every variant on one common set of positions: nodes and time against depth."""

import pandas as pd
from matplotlib.figure import Figure

from plylab.intervals import mean_of
from plylab.pipeline.report.answers import Answer, Frames, Section, check_equal
from plylab.pipeline.report.prose import code, listing, number
from plylab.pipeline.report.style import GREY, label, new_figure, whole_ticks
from plylab.studies.connect4.report.common import Ratio, agent_style
from plylab.studies.connect4.settings import FIVE_AGENTS, TECHNIQUES, Connect4Study


def answers(tables: Frames, settings: Connect4Study) -> Section:
    searches = tables["positions"]
    if searches.empty:
        return
    depth = int(searches.groupby("agent").depth.max().min())
    agents = dict(list(searches[searches.depth == depth].groupby("agent", sort=False)))
    ratios = {
        agent: Ratio(rows, agents[TECHNIQUES[agent][1]], "nodes")
        for agent, rows in agents.items()
        if agent in TECHNIQUES and TECHNIQUES[agent][1] in agents
    }
    changes = [f"{TECHNIQUES[a][0]} {ratios[a].change('nodes')}" for a in FIVE_AGENTS if a in ratios]
    nodes = pd.Series({agent: rows.nodes.mean() for agent, rows in agents.items()})
    extremes = f"{code(nodes.idxmin())} visits {number(nodes.min())} nodes a search"
    if len(agents) > 1:
        times = pd.Series({agent: rows.search_ms.mean() for agent, rows in agents.items()})
        extremes += (
            f", the fewest, and {code(nodes.idxmax())} {number(nodes.max())}. In CPU time a search takes "
            f"from {number(times.min(), 2)} ms ({code(times.idxmin())}) to {number(times.max(), 2)} ms "
            f"({code(times.idxmax())})"
        )
    steps = f"Added one after another at depth {depth}, {listing(changes)}." if changes else ""
    columns = settings.board[0]
    yield Answer(
        question="What do pruning, the table, deepening and ordering each change?",
        verdict=f"{steps} {extremes}." if steps else f"At depth {depth}, {extremes}.",
        figure=_figure(searches, columns),
        table=pd.DataFrame([_row(agent, rows, ratios.get(agent)) for agent, rows in agents.items()]),
        method=(
            f"Means over the same {searches.position.nunique():,} positions from the first halves of seeded "
            f"games, each searched with an empty table. The numbers are for depth {depth}, the deepest that "
            "all agents ran. Deepening's counts include its earlier iterations. A ratio is a geometric mean "
            "over positions, so it differs a little from the ratio of the means. The bands are 95% "
            f"intervals. The grey lines are for {columns} moves everywhere: the full tree, and Knuth and "
            "Moore's best case for alpha-beta. Transpositions, full columns and finished games let a search "
            "go below them."
        ),
        finding=steps,
    )
    yield from _check_values(searches)


def _row(agent: str, rows: pd.DataFrame, ratio: Ratio | None) -> dict[str, object]:
    return {
        "Agent": agent,
        **dict(zip(("Adds", "To"), TECHNIQUES.get(agent, ("", "")), strict=True)),
        "Nodes": rows.nodes.mean(),
        "Ratio of nodes, with to without": str(ratio or ""),
        "Branching factor": rows.moves_searched.sum() / max(1, rows.expanded.sum()),
        "Heuristic calls": rows.evaluations.mean(),
        "ms": rows.search_ms.mean(),
    }


def _figure(searches: pd.DataFrame, columns: int) -> Figure:
    figure, panels = new_figure(2, height=4.3)
    for axes, column, unit in zip(panels, ("nodes", "search_ms"), ("Nodes", "CPU milliseconds"), strict=True):
        for agent, rows in searches.groupby("agent", sort=False):
            by_depth = rows.groupby("depth")[column]
            mean, margin = by_depth.mean(), by_depth.agg(lambda values: mean_of(values).margin)
            style = agent_style(agent)
            # The refinements of `ordered` nearly coincide with it, and would hide it.
            layer = 3 if agent in FIVE_AGENTS else 2
            axes.plot(
                mean.index, mean, label=label(agent), linewidth=1.1, markersize=4, zorder=layer, **style
            )
            low = (mean - margin).clip(lower=by_depth.min())
            axes.fill_between(mean.index, low, mean + margin, color=style["color"], alpha=0.15, linewidth=0)
        axes.set(xlabel="Depth (plies)", ylabel=f"{unit} per search", yscale="log")
        whole_ticks(axes.xaxis)
    depths = range(1, searches.depth.max() + 1)
    full = [sum(columns**ply for ply in range(depth + 1)) for depth in depths]
    best = [
        sum(columns ** (ply // 2) + columns ** ((ply + 1) // 2) - 1 for ply in range(depth + 1))
        for depth in depths
    ]
    panels[0].set_ylim(top=3 * panels[0].get_ylim()[1])
    panels[0].plot(depths, full, color=GREY, linestyle="--", label="full tree")
    panels[0].plot(depths, best, color=GREY, linestyle=":", label="best case for alpha-beta")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return figure


def _check_values(searches: pd.DataFrame) -> Section:
    """Minimax runs out of nodes first, so each search is compared with the simplest agent's at its depth."""
    exact = [a for a in searches.agent.unique() if a in (*TECHNIQUES, "minimax")]
    expected, found = {}, {}
    simplest: dict[tuple[int, str], float] = {}
    for agent in sorted(exact, key=("minimax", *TECHNIQUES).index):
        for row in searches[searches.agent == agent].itertuples():
            if (row.depth, row.position) in simplest:
                case = f"{agent}:{row.depth} after {row.position}"
                expected[case], found[case] = simplest[row.depth, row.position], row.value
            simplest.setdefault((row.depth, row.position), row.value)
    yield from check_equal(
        "Connect Four: every variant finds the same value",
        "the simplest search of equal depth",
        expected,
        found,
    )
