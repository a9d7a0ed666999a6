"""The Chomp study's page of the report."""

from collections import defaultdict

import pandas as pd
from scipy.special import betaincinv

from plylab.pipeline.report.answers import Answer, Check, Frames, Section, check_equal
from plylab.pipeline.report.charts import (
    BLACK,
    ORANGE,
    RED,
    SKY,
    Chart,
    legend_beside,
    new_figure,
    whole_ticks,
)
from plylab.pipeline.report.plots import lines
from plylab.pipeline.report.prose import listing, number, paragraphs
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
_KINDS = {1: ("one", SKY, "."), 2: ("two", ORANGE, "s"), 3: ("three", RED, "D"), 4: ("more", BLACK, "*")}


def section(tables: Frames, settings: ChompStudy) -> Section:
    boards, searched, weakened = (tables[name] for name in settings.tables)
    if len(boards):
        confirmed = {_name(row) for row in searched.itertuples()}
        boards = boards.assign(
            board=[_name(row) for row in boards.itertuples()],
            source=[_source(row, confirmed) for row in boards.itertuples()],
        )
        yield _where_to_bite(boards, settings)
        yield from _checks(boards, searched)
    if len(weakened):
        yield _weakened(weakened.sort_values("ignore", kind="stable"))


def _source(row: pd.Series, confirmed: set[str]) -> str:
    published = winning_first_moves(row.rows, row.columns)
    return published[0] if published else "the generic search" if _name(row) in confirmed else _ALONE


def _where_to_bite(boards: pd.DataFrame, settings: ChompStudy) -> Answer:
    counts = boards.winning_move_count
    unique = f"on {(counts == 1).sum():,} of {len(boards):,} boards"
    others = [f"{(counts == 2).sum():,} {'has' if (counts == 2).sum() == 1 else 'have'} two"]
    for name, many in (("three", boards.board[counts == 3]), ("four or more", boards.board[counts >= 4])):
        named = listing(many) if len(many) <= _BOARDS_LISTED else f"{len(many)} boards"
        others.append(f"{named} {'have' if len(many) > 1 else 'has'} {name}")
    listed = boards.sort_values(["winning_move_count", "positions"], ascending=[False, True])[:_BOARDS_LISTED]
    bites = listed.winning_moves.str.replace(r"(\d+) (\d+)", r"(\1, \2)", regex=True)
    return Answer(
        "Does Chomp have only one winning first move?",
        paragraphs(
            f"It is unique **{unique}**; {listing(others)}.",
            f"The first player wins every board but {listing(boards.board[counts == 0])}. "
            + _lost_positions(boards[boards.rows == boards["columns"]].tail(5)),
        ),
        _map(boards, f"The winning first move is unique {unique}") if counts.any() else None,
        pd.DataFrame({"Board": listed.board, "Winning first moves": bites, "Second source": listed.source}),
        f"Every board inside {' or '.join(f'{rows}x{columns}' for rows, columns in settings.boards)} is "
        f"solved exactly; one turned on its side is the same board. {(boards.source == _ALONE).sum():,} "
        f"boards rest on {_ALONE}, and the others are checked against a second source. The table has those "
        "with the most winning moves, as (row, column) from the poisoned (0, 0).",
        headline=True,
    )


def _lost_positions(squares: pd.DataFrame) -> str:
    first, last = squares.iloc[0], squares.iloc[-1]
    text = (
        f"The player to move loses {last.p_positions:,} of the {last.positions:,} positions within "
        f"{last.board}, or {number(100 * last.p_positions / last.positions, 2)}%."
    )
    if steps := len(squares) - 1:
        lost, total = ((last[count] / first[count]) ** (1 / steps) for count in ("p_positions", "positions"))
        text += (
            f" From {first.board} on, each further row and column multiplies their number by {lost:.2f} on "
            f"average, and that of all positions by {total:.2f}."
        )
    return text


def _map(boards: pd.DataFrame, title: str) -> Chart:
    figure, [axes] = new_figure()
    for count, rows in boards[boards.first_player_wins].groupby(boards.winning_move_count.clip(upper=4)):
        name, colour, marker = _KINDS[count]
        axes.plot(rows["columns"], rows.rows, marker, color=colour, markersize=5.5, label=name)
    axes.set(xlabel="Columns", ylabel="Rows")
    whole_ticks(axes.yaxis)
    whole_ticks(axes.xaxis)
    axes.invert_yaxis()
    if boards["columns"].max() > _WIDEST_LINEAR_MAP:
        axes.set_xscale("log")
    legend_beside(axes, "Winning moves")
    data = boards[["rows", "columns", "winning_move_count", "winning_moves", "source"]]
    return Chart("first-moves", title, data, figure)


def _weakened(results: pd.DataFrame) -> Answer:
    wins, losses = results.wins, results.games - results.wins
    data = pd.DataFrame(
        {
            "Opponent": "against " + results.opponent,
            "Chance of overlooking each move": results.ignore,
            "Games won (%)": 100 * wins / results.games,
            "Low": 100 * betaincinv(wins, losses + 1, 0.025).fillna(0),
            "High": 100 * betaincinv(wins + 1, losses, 0.975).fillna(1),
        }
    )
    typical = min(results.ignore, key=lambda chance: abs(chance - 0.25))
    rows = list(results[results.ignore == typical].itertuples())
    won = listing(f"{row.wins / row.games:.0%} of games against {row.opponent} play" for row in rows)
    title = f"Overlooking {typical:.0%} of its moves, a player wins {won}"
    return Answer(
        "How often does a weakened player still win?",
        f"A perfect player that overlooks each move with the chance {typical:g} wins {won}.",
        Chart("weakened", title, data, lines(data, ylim=(-3, 103))),
        method=f"It moves first on {_name(rows[0])}, in {rows[0].games:,} games at each point. It always "
        "sees at least one move, and picks at random among the best that it sees. The intervals are Clopper "
        "and Pearson's.",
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
