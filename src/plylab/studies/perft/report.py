"""The report's section on exact counts."""

import pandas as pd

from plylab.pipeline.report.answers import Answer, Frames, Section, check_equal
from plylab.pipeline.report.prose import capital, code, listing, number
from plylab.pipeline.report.style import BLUE, ORANGE, new_figure, whole_ticks
from plylab.studies.perft import published
from plylab.studies.perft.settings import START, PerftStudy

TITLE = "Exact perft"
INTRO = (
    "**perft(d)** is the number of move sequences of exactly d plies. Chess programmers count it to test a "
    "move generator, since one wrong rule changes the total."
)

_NAMES = {"chess": "chess", "connect4": "Connect Four"}
_PUBLISHED = (
    ("chess", "nodes", "perft", published.CHESS_PERFT_SOURCE, published.CHESS_PERFT),
    ("chess", "distinct_positions", "positions", published.CHESS_POSITIONS_SOURCE, published.CHESS_POSITIONS),
    ("connect4", "nodes", "perft", published.CONNECT4_PERFT_SOURCE, published.CONNECT4_PERFT),
    (
        "connect4",
        "distinct_positions",
        "positions",
        published.CONNECT4_POSITIONS_SOURCE,
        published.CONNECT4_POSITIONS,
    ),
)
_PLIES_IN_TABLE = 5


def section(tables: Frames, settings: PerftStudy) -> Section:
    counts = tables["counts"]
    if counts.empty:
        return
    deep, by_ply = counts[counts.work_units.notna()], counts[counts.work_units.isna()]
    if not deep.empty:
        yield _deep_count(deep, tables["units"])
    if not by_ply.empty:
        yield _transpositions(by_ply)
    for game, column, what, source, expected in _PUBLISHED:
        rows = by_ply[by_ply.game == game]
        yield from check_equal(
            f"{capital(_NAMES[game])} {what}, ply by ply",
            source,
            {f"ply {depth}": value for depth, value in expected.items()},
            {f"ply {depth}": int(value) for depth, value in zip(rows.depth, rows[column], strict=True)},
        )
    for row in deep[deep.position == START].itertuples():
        case = f"depth {row.depth}"
        yield from check_equal(
            "Chess perft in work units",
            published.CHESS_PERFT_SOURCE,
            {case: published.CHESS_PERFT[row.depth]},
            {case: int(row.nodes)},
        )


def _deep_count(deep: pd.DataFrame, units: pd.DataFrame) -> Answer:
    deepest = next(deep.nlargest(1, "depth").itertuples())
    parts = units[units.depth == deepest.depth]
    nodes, origin = int(deepest.nodes), "the start" if deepest.position == START else code(deepest.position)
    agreement = ""
    if deepest.position == START:
        agrees = nodes == published.CHESS_PERFT[deepest.depth]
        agreement = ", the published value" if agrees else ", which is **not** the published value"
    figure, (sizes, times) = new_figure(2, height=3.2)
    sizes.bar(parts.unit, parts.nodes.astype(float) / max(nodes, 1) * 100, color=BLUE)
    sizes.set(title="What each unit counted", ylabel="Share of the sequences (%)")
    times.bar(parts.unit, parts.cpu_seconds, color=ORANGE)
    times.set(title="What each unit cost", ylabel="CPU time (s)")
    for axes in (sizes, times):
        axes.set_xlabel(f"Work unit of depth {deepest.depth}")
        whole_ticks(axes.xaxis)
    table = pd.DataFrame(
        {
            "Depth (plies)": deep.depth,
            "Sequences": [int(count) for count in deep.nodes],
            "Work units": deep.work_units.astype(int),
            "CPU time (s)": deep.cpu_seconds,
            "Million sequences a second": deep.nodes.astype(float)
            / 1e6
            / deep.cpu_seconds.where(deep.cpu_seconds > 0),
        }
    )
    seconds = number(deepest.cpu_seconds, 2)
    return Answer(
        f"In how many ways can {deepest.depth} plies of chess be played?",
        f"From {origin} there are exactly **{nodes:,}** move sequences{agreement}. Counting them took "
        f"{seconds} CPU seconds. The work was dealt out to independent jobs, or work units, and the longest "
        f"took {number(parts.cpu_seconds.max(), 2)} s.",
        figure,
        table,
        f"The {parts.frontier_positions.sum():,} distinct positions at ply {parts.frontier_ply.iloc[0]} are "
        "dealt out evenly, and each position's count is multiplied by the number of sequences that reach it. "
        "So most sequences are never played, and the rate is not the move generator's speed. Counts are "
        "exact; times are from one run.",
        f"Chess has {nodes:,} move sequences of {deepest.depth} plies from {origin}{agreement}, "
        f"counted in {seconds} CPU seconds.",
    )


def _transpositions(by_ply: pd.DataFrame) -> Answer:
    games = list(by_ply.groupby("game", sort=False))
    figure, panels = new_figure(len(games))
    clauses = []
    for axes, (game, rows) in zip(panels, games, strict=True):
        axes.semilogy(rows.depth, rows.nodes.astype(float), "o-", color=BLUE, label="Move sequences")
        axes.semilogy(rows.depth, rows.distinct_positions, "s-", color=ORANGE, label="Distinct positions")
        axes.set(title=capital(_NAMES[game]), xlabel="Ply", ylabel="Exact count")
        whole_ticks(axes.xaxis)
        axes.legend()
        last = rows.iloc[-1]
        ratio = number(last.nodes / last.distinct_positions)
        clauses.append(f"**{ratio}** at ply {last.depth} of {_NAMES[game]}")
    shown = by_ply.groupby("game").tail(_PLIES_IN_TABLE)
    table = pd.DataFrame(
        {
            "Game": [capital(_NAMES[game]) for game in shown.game],
            "Ply": shown.depth,
            "Sequences": shown.nodes,
            "Distinct positions": shown.distinct_positions.astype(int),
            "Sequences per position": shown.nodes / shown.distinct_positions,
        }
    )
    return Answer(
        "How many move sequences lead to the same position?",
        f"On average {listing(clauses)}. A perfect hash table would divide the work there by that much.",
        figure,
        table,
        "Positions are merged by comparing them in full. In chess, an en passant square tells two positions "
        "apart only if the capture is legal.",
    )
