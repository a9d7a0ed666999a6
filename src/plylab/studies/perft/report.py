"""The report's page on exact counts."""

import pandas as pd

from plylab.pipeline.report.answers import Answer, Frames, Section, check_equal
from plylab.pipeline.report.charts import Chart
from plylab.pipeline.report.plots import lines
from plylab.pipeline.report.prose import capital, code, listing, number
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
    deepest, *others = deep.sort_values("depth", ascending=False).itertuples()
    parts, nodes = units[units.depth == deepest.depth], int(deepest.nodes)
    verdict = f"From {code(deepest.position)} there are exactly **{nodes:,}** move sequences."
    if deepest.position == START:
        doubt = "" if nodes == published.CHESS_PERFT[deepest.depth] else "which is **not** "
        verdict = f"Exactly **{nodes:,}**, {doubt}the published value."
    return Answer(
        f"In how many ways can {deepest.depth} plies of chess be played?",
        f"{verdict}\n\nCounting them took {number(deepest.cpu_seconds, 2)} CPU seconds, of which the longest "
        f"job took {number(parts.cpu_seconds.max(), 2)}."
        + "".join(f" perft({row.depth}) is {int(row.nodes):,}." for row in others),
        method=f"The {parts.frontier_positions.sum():,} distinct positions at ply "
        f"{parts.frontier_ply.iloc[0]} are dealt out evenly to the jobs, and each position's count is "
        "multiplied by the number of sequences that reach it. So most sequences are never played, and the "
        "time does not show the move generator's speed.",
        headline=True,
    )


def _transpositions(by_ply: pd.DataFrame) -> Answer:
    rows = by_ply.assign(game=by_ply.game.map(_NAMES), ratio=by_ply.nodes / by_ply.distinct_positions)
    last = rows.groupby("game", sort=False).tail(1)
    ratios = listing(f"{number(row.ratio)} at ply {row.depth} of {row.game}" for row in last.itertuples())
    data = pd.DataFrame({"Game": rows.game, "Ply": rows.depth, "Sequences a position": rows.ratio})
    counts = {"Sequences": rows.nodes, "Distinct positions": rows.distinct_positions.astype(int)}
    table, most = data.assign(**counts), last.loc[last.ratio.idxmax()]
    title = f"At ply {most.depth} of {most.game}, {number(most.ratio)} sequences reach the average position"
    return Answer(
        "How many move sequences lead to the same position?",
        f"On average {ratios}.\n\nA perfect hash table would divide the work there by that much.",
        Chart("transpositions", title, table, lines(data, yscale="log")),
        table.loc[last.index],
        "Positions are merged by comparing them in full. In chess, an en passant square tells two positions "
        "apart only if the capture is legal.",
    )
