"""What each technique saves on one common set of positions, and whether ordering also wins games."""

import pandas as pd

from plylab.intervals import geometric_mean
from plylab.pipeline.report.answers import SIGNIFICANT, Answer, Frames, Section, check_equal, select
from plylab.pipeline.report.charts import GREY, Chart, legend_beside, new_figure
from plylab.pipeline.report.plots import draw_lines
from plylab.pipeline.report.prose import capital, code, elo_text, listing, number, paragraphs, with_ends
from plylab.studies.connect4.settings import FIVE_AGENTS, ORDERING, TECHNIQUES, Connect4Study

_MEASURES = {"nodes": "nodes", "search_ms": "CPU time"}


class _Ratio:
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


def savings(tables: Frames, settings: Connect4Study) -> Section:
    searches = tables["positions"]
    if searches.empty:
        return
    depth = int(searches.groupby("agent").depth.max().min())
    deepest = searches[searches.depth == depth].groupby("agent", sort=False)
    agents, means = dict(list(deepest)), deepest.mean(numeric_only=True)
    ratios = {
        agent: _Ratio(agents[agent], agents[base], "nodes")
        for agent, (_, base) in TECHNIQUES.items()
        if {agent, base} <= set(agents)
    }
    changes = [
        f"{TECHNIQUES[agent][0]} {ratios[agent].change('nodes')}" for agent in FIVE_AGENTS if agent in ratios
    ]
    counts = listing(f"{code(agent)} visits {number(nodes)} nodes" for agent, nodes in means.nodes.items())
    table = {
        "Agent": means.index,
        "Adds": [TECHNIQUES.get(agent, [""])[0] for agent in means.index],
        "Nodes": means.nodes,
        "Nodes with / without": [str(ratios.get(agent, "")) for agent in means.index],
        "Branching factor": (means.moves_searched / means.expanded).fillna(0),
        "Heuristic calls": means.evaluations,
        "ms": means.search_ms,
    }
    yield Answer(
        "What does each search technique save in Connect Four?",
        f"Added in turn at depth {depth}, {listing(changes)}." if changes else f"At depth {depth}, {counts}.",
        _growth(searches, means.nodes, depth, settings.board[0]) if means.nodes.nunique() > 1 else None,
        pd.DataFrame(table),
        f"Means over the same {searches.position.nunique():,} positions from the first halves of seeded "
        f"games, each searched with an empty table. The numbers are for depth {depth}, the deepest that all "
        "agents ran. Deepening's counts include its earlier iterations. A ratio is a geometric mean over "
        "positions. The **branching factor** is the mean number of moves tried in a position where any are. "
        f"The dotted line is Knuth and Moore's best case for alpha-beta with {settings.board[0]} moves "
        "everywhere; transpositions, full columns and finished games let a search go below it.",
        headline=True,
    )
    yield from _check_values(searches)


def _growth(searches: pd.DataFrame, nodes: pd.Series, depth: int, moves: int) -> Chart:
    data = searches.groupby(["agent", "depth"], sort=False)[list(_MEASURES)].mean().reset_index()
    data = data.set_axis(["Agent", "Depth (plies)", "Nodes a search", "CPU ms a search"], axis=1)
    figure, (left, right) = new_figure(2)
    for axes, column in ((left, 2), (right, 3)):
        draw_lines(axes, data.iloc[:, [0, 1, column]], yscale="log")
    plies = pd.Series(range(searches.depth.max() + 1), dtype=float)
    best_case = (moves ** (plies // 2) + moves ** ((plies + 1) // 2) - 1).cumsum()
    left.plot(best_case[1:], ":", color=GREY)
    right.plot([], [], ":", color=GREY, label="alpha-beta's\nbest case")
    legend_beside(right)
    ratio = number(nodes.max() / nodes.min(), 2)
    title = (
        f"Connect Four at depth {depth}: {nodes.idxmax()} needs {ratio} times the nodes of {nodes.idxmin()}"
    )
    return Chart("nodes", title, data, figure, featured=True)


def ordering(tables: Frames, settings: Connect4Study) -> Section:
    ours, theirs = (select(tables["positions"], agent=agent) for agent in ("ordered", "deepening"))
    matches = select(tables["matches"], tournament=ORDERING)
    clauses, warning = [], ""
    if len(ours) and len(theirs):
        depth = min(ours.depth.max(), theirs.depth.max())
        deepest = [select(rows, depth=depth) for rows in (ours, theirs)]
        nodes, time = (
            _Ratio(deepest[0], deepest[1], column).change(name) for column, name in _MEASURES.items()
        )
        # At depth 1 there is nothing to sort, so a clear difference in time there comes from the machine.
        idle = _Ratio(select(ours, depth=1), select(theirs, depth=1), "search_ms")
        if depth > 1 and (idle.high < 1 or idle.low > 1):
            warning = (
                f"As measured, it {time}. Distrust that: at depth 1, where both do the same work, their "
                f"times differ by {abs(idle.value - 1):.0%}."
            )
        clauses.append(f"at depth {depth} it {nodes}" + ("" if warning else f" and {time}"))
    if len(matches):
        matches = matches.assign(time=matches["first"].str.partition(":")[2])
        leads = listing(f"{elo_text(match)} at {match.time}" for match in matches.itertuples())
        clauses.append(f"in play {_judge_play(matches)}: it scores {leads}")
    if clauses:
        yield Answer(
            "Does move ordering help significantly?",
            paragraphs(f"{capital('; '.join(clauses))}.", warning),
            method="`ordered` against `deepening`, which already tries the last iteration's best move first, "
            "but does not sort the rest. At equal depth both find the same values, so sorting gains strength "
            "only if the nodes that it saves repay the heuristic calls that it adds. The times come from "
            "separate jobs. A round robin's match between the two is a separate sample.",
            headline=True,
        )


def _judge_play(matches: pd.DataFrame) -> str:
    decided = matches[matches.p_corrected < SIGNIFICANT]
    if decided.empty:
        verdict = f"it is undecided, as {matches.games.max():,} games show no significant difference"
        if (matches.p_value < SIGNIFICANT).any():  # its interval leaves out 0, which would puzzle a reader
            verdict += f" once we allow for having tried {len(matches)} budgets"
        return verdict
    if (decided.elo < 0).any():
        return f"it hurts at {listing(decided.time[decided.elo < 0])}"
    return "it helps" + ("" if len(decided) == len(matches) else f" at {listing(decided.time)}")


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
