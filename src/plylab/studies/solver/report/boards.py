"""Who wins each board."""

import pandas as pd
from matplotlib.figure import Figure

from plylab.pipeline.report.answers import Answer, Section, check_equal
from plylab.pipeline.report.prose import capital, listing, number
from plylab.pipeline.report.style import BLUE, GREY, ORANGE, new_figure
from plylab.studies.solver.published import LENGTHS_SOURCE, PERFECT_PLAY, WINNERS_SOURCE
from plylab.studies.solver.settings import SolverStudy

_MOST_LEVEL_LABELS = 20
_OUTCOMES = {
    "win": ("first player wins", ORANGE, "^"),
    "loss": ("second player wins", BLUE, "v"),
    "draw": ("draw", GREY, "o"),
}


def who_wins(boards: pd.DataFrame, settings: SolverStudy) -> Section:
    boards = boards.sort_values(["columns", "rows"]).set_index("board")
    winners = {board: outcome for board, (outcome, _) in PERFECT_PLAY.items()}
    lengths = {board: length for board, (_, length) in PERFECT_PLAY.items()}
    hardest = boards.loc[boards["nodes"].idxmax()]
    mistakable = "6x7" in boards.index and "7x6" not in boards.index
    yield Answer(
        "Who wins with perfect play?",
        f"{_winners(boards)} {_agreement(boards)}"
        + " The standard board is 7x6, not 6x7, and this run did not solve it." * mistakable,
        _figure(boards),
        _table(boards),
        method=(
            "In the table, a number is the disc that wins when the winner hurries "
            f"and the loser delays. Each board was solved from empty, with no opening book, one thread and a "
            f"table of {settings.table_mb} MB. The hardest, {hardest.name}, took {hardest['nodes']:,} nodes "
            f"and {number(hardest['cpu_seconds'])} CPU seconds."
        ),
    )
    yield from check_equal(
        "Connect Four: who wins each board", WINNERS_SOURCE, winners, dict(boards["outcome"])
    )
    yield from check_equal(
        "Connect Four: length of a perfect game", LENGTHS_SOURCE, lengths, boards["length"].to_dict()
    )


def _winners(boards: pd.DataFrame) -> str:
    named = {outcome: list(boards.index[boards["outcome"] == outcome]) for outcome in _OUTCOMES}
    parts = [f"the {_OUTCOMES[each][0]} on {listing(named[each])}" for each in ("win", "loss") if named[each]]
    if drawn := named["draw"]:
        many = f"the other {len(drawn)} boards" if parts else f"all {len(drawn)} boards"
        parts.append(f"{drawn[0]} is drawn" if len(drawn) == 1 else f"{many} are drawn")
    return capital("; ".join(parts)) + "."


def _agreement(boards: pd.DataFrame) -> str:
    known = [board for board in boards.index if board in PERFECT_PLAY]
    wrong = [board for board in known if boards.loc[board, "outcome"] != PERFECT_PLAY[board][0]]
    if wrong:
        return f"That contradicts {WINNERS_SOURCE}'s table on {listing(wrong)}."
    if not known:
        return "There is no published value to compare with."
    where = "" if len(known) == len(boards) else f", which has {len(known)} of these boards"
    return f"That agrees with {WINNERS_SOURCE}'s table{where}."


def _table(boards: pd.DataFrame) -> pd.DataFrame:
    cells = [
        "draw" if outcome == "draw" else f"{'first' if outcome == 'win' else 'second'} player, disc {length}"
        for outcome, length in zip(boards["outcome"], boards["length"], strict=True)
    ]
    grid = boards.assign(cell=cells).pivot_table("cell", "rows", "columns", aggfunc="first")
    return grid.rename(columns="{} columns".format).rename_axis(index="Rows", columns=None).reset_index()


def _figure(boards: pd.DataFrame) -> Figure:
    figure, [axes] = new_figure()
    boards = boards.assign(cells=boards["columns"] * boards["rows"]).sort_values(["cells", "columns"])
    boards = boards.assign(place=range(len(boards)), nodes=boards["nodes"].clip(lower=1))
    for outcome, (name, colour, marker) in _OUTCOMES.items():
        if len(chosen := boards[boards["outcome"] == outcome]):
            axes.scatter(chosen["place"], chosen["nodes"], s=40, color=colour, marker=marker, label=name)
    axes.set_xticks(
        boards["place"], boards.index, fontsize=9, rotation=90 * (len(boards) > _MOST_LEVEL_LABELS)
    )
    axes.set(yscale="log", xlabel="Board (columns x rows), from the fewest cells to the most")
    axes.set(ylabel="Nodes searched", title="The work of a proof")
    axes.legend(loc="upper left")
    return figure
