"""The Chomp study's part of the report."""

from collections import defaultdict
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.stats import binomtest

from plylab.pipeline.report.answers import Answer, Check, Frames, Section, check_equal
from plylab.pipeline.report.prose import listing, number, share_with_ends
from plylab.pipeline.report.style import (
    BLACK,
    MARKERS,
    ORANGE,
    RED,
    SKY,
    decimal_ticks,
    new_figure,
    whole_ticks,
)
from plylab.studies.chomp.published import P_POSITIONS, winning_first_moves
from plylab.studies.chomp.settings import ChompStudy

TITLE = "Chomp"
INTRO = (
    "A board is a bar of chocolate, named rows x columns. A move bites off one square and all that lies "
    "below and to the right of it. Whoever must eat the top left square, which is poisoned, loses."
)

_ALONE = "this program alone"
_BOARDS_LISTED = 12
_WIDEST_LINEAR_MAP = 60
_KINDS = {
    1: ("one", SKY, "."),
    2: ("two", ORANGE, "s"),
    3: ("three", RED, "D"),
    4: ("four or more", BLACK, "*"),
}
_LINES_OF_GROWTH = 4


def section(tables: Frames, settings: ChompStudy) -> Section:
    boards, searched, weakened = (tables[name] for name in settings.tables)
    if len(boards):
        boards = _with_sources(boards, searched)
        yield _where_to_bite(boards, settings)
        yield _growth(boards)
        yield from _checks(boards, searched)
    if len(weakened):
        yield _weakened(weakened)


def _with_sources(boards: pd.DataFrame, searched: pd.DataFrame) -> pd.DataFrame:
    confirmed = {_name(row) for row in searched.itertuples()}

    def source(row: pd.Series) -> str:
        published = winning_first_moves(row.rows, row.columns)
        return published[0] if published else "the generic search" if _name(row) in confirmed else _ALONE

    rows = list(boards.itertuples())
    return boards.assign(board=[*map(_name, rows)], source=[*map(source, rows)])


def _where_to_bite(boards: pd.DataFrame, settings: ChompStudy) -> Answer:
    figure, (left, right) = new_figure(2, height=4.2)
    left.get_subplotspec().get_gridspec().set_width_ratios([3, 2])  # type: ignore[union-attr]
    _draw_counts(left, boards)
    _draw_bites(right, boards)
    figure.legend(
        *left.get_legend_handles_labels(), loc="outside lower center", ncols=4, title="Winning first moves"
    )

    counts = boards.winning_move_count
    lost, many = boards[counts == 0], boards[counts >= 3]
    twice = (counts == 2).sum()
    two = f"{twice:,} {'has' if twice == 1 else 'have'} two"
    verdict = (
        f"The first player wins {len(boards) - len(lost):,} of the {len(boards):,} boards, losing "
        f"{listing(lost.board)}. The winning bite is unique on {(counts == 1).sum():,} of them; "
        f"{two}, and **{_three_or_more(many)}**. "
    )
    most = "None has four." if counts.max() == 3 else ""
    if counts.max() >= 4:
        most = f"Four or more: {listing(boards.board[counts >= 4])}."
    ranked = boards.sort_values(["winning_move_count", "positions"], ascending=[False, True])
    table = ranked.head(_BOARDS_LISTED)
    table = table.assign(
        winning_moves=table.winning_moves.str.replace(r"(\d+) (\d+)", r"(\1, \2)", regex=True)
    )
    alone = (boards.source == _ALONE).sum()
    return Answer(
        "Where must one bite?",
        verdict + most,
        figure,
        table[["board", "winning_move_count", "winning_moves", "source"]].set_axis(
            ["Board", "Winning first moves", "Row and column of each", "Second source"], axis=1
        ),
        f"Every board that fits in {'any of ' * (len(settings.boards) > 1)}"
        f"{listing(f'{rows}x{columns}' for rows, columns in settings.boards)} is solved exactly; a board "
        "turned on its side is the same board. On the right, a bite is drawn at the centre of its square, so "
        "boards of few rows make level streaks. Rows and columns count from 0, the poisoned corner. The "
        f"first moves of {len(boards) - alone:,} boards are checked against a second source, and {alone:,} "
        f"rest on {_ALONE}. The table has the boards with the most winning moves, the smallest first; "
        "chomp.csv has all.",
        f"Of {len(boards):,} Chomp boards, {two} winning first moves and {_three_or_more(many)}. {most}",
    )


def _three_or_more(many: pd.DataFrame) -> str:
    if len(many) == 0:
        return "none has three"
    named = listing(many.board) if len(many) <= _BOARDS_LISTED else f"{len(many)} boards"
    count = "three or more" if many.winning_move_count.max() > 3 else "three"
    return f"{named} {'has' if len(many) == 1 else 'have'} {count}"


def _draw_counts(axes: Axes, boards: pd.DataFrame) -> None:
    for count, rows in boards[boards.first_player_wins].groupby(boards.winning_move_count.clip(upper=4)):
        name, colour, marker = _KINDS[count]
        axes.plot(rows["columns"], rows.rows, marker, color=colour, markersize=5.5, label=name)
    axes.set(xlabel="Columns", ylabel="Rows", title="Each board, by its number of winning first moves")
    whole_ticks(axes.yaxis)
    axes.invert_yaxis()
    if boards["columns"].max() > _WIDEST_LINEAR_MAP:
        axes.set_xscale("log")
        decimal_ticks(axes.xaxis)


def _draw_bites(axes: Axes, boards: pd.DataFrame) -> None:
    for count, rows in boards[boards.first_player_wins].groupby(boards.winning_move_count.clip(upper=4)):
        _, colour, marker = _KINDS[count]
        places = [
            (np.array(move.split(), float) + 0.5) / (row.rows, row.columns)
            for row in rows.itertuples()
            for move in row.winning_moves.split(", ")
        ]
        down, across = 100 * np.transpose(places)
        axes.plot(across, down, marker, color=colour)
    axes.set(xlim=(0, 100), ylim=(100, 0), xlabel="Across the board (%)", ylabel="Down the board (%)")
    axes.set_title("Where those bites fall (poison at top left)")


def _growth(boards: pd.DataFrame) -> Answer:
    figure, (left, right) = new_figure(2)
    squares = boards[boards.rows == boards["columns"]]
    heights = boards.rows[(boards.rows > 2) & (boards.rows < boards["columns"])].unique()
    families = {"square boards": squares} | {
        f"{height} rows": boards[boards.rows == height]
        for height in heights[:: max(1, ceil(len(heights) / _LINES_OF_GROWTH))]
    }
    for name, rows in families.items():
        left.plot(rows["columns"], rows.p_positions, ".-", label=name)
        right.plot(rows["columns"], 100 * rows.p_positions / rows.positions, ".-")
    scale = "log" if boards["columns"].max() > _WIDEST_LINEAR_MAP else "linear"
    for axes, measure in ((left, "Lost positions"), (right, "Lost positions among all (%)")):
        axes.set(xscale=scale, yscale="log", xlabel="Columns", ylabel=measure)
    decimal_ticks(right.yaxis)
    right.legend(*left.get_legend_handles_labels())
    last, recent = squares.iloc[-1], squares.tail(5)
    verdict = (
        f"The player to move loses **{last.p_positions:,}** of the {last.positions:,} positions within "
        f"{last.board}, or {number(100 * last.p_positions / last.positions, 2)}%."
    )
    if steps := len(recent) - 1:
        lost, total = (
            (column.iloc[-1] / column.iloc[0]) ** (1 / steps)
            for column in (recent.p_positions, recent.positions)
        )
        verdict += (
            f" From {recent.board.iloc[0]} on, each further row and column multiplies their number by "
            f"{lost:.2f} on average, and that of all positions by {total:.2f}."
        )
    shown = pd.concat([squares.iloc[::-2].head(8), boards.nlargest(1, "positions")]).drop_duplicates("board")
    shown = shown.sort_values("positions")
    table = pd.DataFrame(
        {
            "Board": shown.board,
            "Positions": shown.positions,
            "Lost positions": shown.p_positions,
            "Share (%)": 100 * shown.p_positions / shown.positions,
            "Second source": [
                next((name for name, counts in P_POSITIONS.items() if (row.rows, row.columns) in counts), "")
                for row in shown.itertuples()
            ],
        }
    )
    method = "A lost position, or P-position, is one that the player to move loses. All counts are exact."
    return Answer("How fast do Chomp's lost positions grow?", verdict, figure, table, method)


def _weakened(results: pd.DataFrame) -> Answer:
    figure, [axes] = new_figure()
    results = results.sort_values("ignore", kind="stable")
    table = pd.DataFrame({"Chance of overlooking a move": results.ignore.unique()})
    for marker, (opponent, rows) in zip(MARKERS, results.groupby("opponent"), strict=False):
        share = (rows.wins / rows.games).to_numpy()
        low, high = np.transpose(
            [binomtest(row.wins, row.games).proportion_ci() for row in rows.itertuples()]
        )
        bars = (100 * (share - low), 100 * (high - share))
        axes.errorbar(rows.ignore, 100 * share, bars, marker=marker, label=f"against {opponent}")
        table[f"Won against {opponent} (95% interval)"] = list(map(share_with_ends, share, low, high))
    axes.set(xlabel="Chance of overlooking each move", ylabel="Games won (%)", ylim=(-3, 103))
    axes.legend()
    typical = min(results.ignore, key=lambda chance: abs(chance - 0.25))
    rows = results[results.ignore == typical]
    outcomes = [
        f"**{row.wins / row.games:.0%}** of its games against a {row.opponent} one"
        for row in rows.itertuples()
    ]
    return Answer(
        "How often does a weakened player still win?",
        f"A perfect player that overlooks each move with the chance {typical:g} wins {listing(outcomes)}.",
        figure,
        table.astype({"Chance of overlooking a move": str}),
        f"It moves first on {_name(next(rows.itertuples()))}, in {rows.games.iloc[0]:,} games at each point. "
        "It always sees at least one move, and picks at random among the best it sees. The intervals are "
        "Clopper and Pearson's.",
    )


def _checks(boards: pd.DataFrame, searched: pd.DataFrame) -> Section:
    found = dict(zip(boards.board, boards.winning_moves, strict=True))
    expected: dict[str, dict[str, str]] = defaultdict(dict)
    for row in boards.itertuples():
        if published := winning_first_moves(row.rows, row.columns):
            expected[published[0]][row.board] = ", ".join(f"{down} {across}" for down, across in published[1])
    expected["the generic search"] = {_name(row): row.winning_moves for row in searched.itertuples()}
    for source, moves in expected.items():
        yield from check_equal("Chomp: winning first moves", source, moves, found)
    counts = dict(zip(boards.board, boards.p_positions.tolist(), strict=True))
    for source, sizes in P_POSITIONS.items():
        named = {f"{rows}x{columns}": count for (rows, columns), count in sizes.items()}
        yield from check_equal("Chomp: P-positions", source, named, counts)
    if len(overlap := boards[boards.sieves > 1]):
        agreeing = int(overlap.sieves_agree.sum())
        what = "Chomp: boards inside two sieves"
        yield Check(
            what, "each other", f"{len(overlap):,} agree", f"{agreeing:,} agree", agreeing == len(overlap)
        )


def _name(row: pd.Series) -> str:
    return f"{row.rows}x{row.columns}"
