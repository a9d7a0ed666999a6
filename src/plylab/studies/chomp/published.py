"""What others have found about Chomp. It checks results, and never stands in.

Boards are (rows, columns) with no more rows than columns, and moves are (row, column) from 0.
"""

from typing import TypeAlias

Pair: TypeAlias = tuple[int, int]

# A line for each number of rows from 3, with an entry for each wider board up to 20 columns.
# Model-transcribed from the picture in Kitatai/chomp-memoized-search (MIT licence).
_KITATAI = (
    "1,2 2,3 1,3 2,4 1,4 2,6 1,5 1,6 2,8 1,7 2,10 1,8 1,9 2,12 1,10 2,13 1,11",
    "2,2 1,2 2,3 1,3 3,7 2,5 1,4 1,5 2,6 2,7 3,12 1,6 3,15 1,7 3,16 1,8",
    "2,3 1,2 4,6 2,5 1,3 4,9 4,10 3,9 1,4 1,6 4,14 3,12 1,5 4,17 2,8",
    "4,4 2,3 1,2 2,4 5,10 1,3 3,11+4,8 2,5 5,14 3,9 1,4 2,8 4,15 1,5",
    "2,2 2,3 1,2 4,6 2,5 5,10 5,3 1,3 5,11 5,13 1,4 2,10 4,12",
    "5,6 3,8+4,5 3,5 1,2 6,5 6,10 2,4 3,6 1,3 4,9 3,7 3,12",
    "6,7+8,4 4,3 6,8 1,2 3,4 4,8 2,4 4,7 3,7 1,3 2,5",
    "2,2 1,4 2,3 4,12+6,8 1,2 5,6 5,9 2,4 6,13 6,10",
    "8,8 4,5 8,7 8,11 1,2 6,9 8,16+9,15 5,15 2,4+4,2",
    "9,10+10,8 4,5 5,7 2,3 3,4 1,2 6,9 5,10+10,3",
    "2,2 3,4 4,5+10,4 8,11 3,9 1,2 9,18+10,15",
    "2,6 2,11+8,9 4,5 3,8 10,13 2,3",
    "13,14 7,8 6,7 9,14 8,11",
    "8,5 9,9 8,9 9,12",
    "2,2 9,10 3,4",
    "5,10 4,5",
    "2,2",
)
_KITATAI_SIDE = 20

P_POSITIONS = {
    "DomTheDeveloper's solver": {
        (8, 8): 322,
        (10, 10): 2_612,
        (12, 12): 26_838,
        (14, 14): 256_366,
        (15, 15): 829_383,
        (10, 30): 8_085_081,
    },
    "A. Garg, arXiv:2604.25952": {(4, 500): 4_316_097},
}
"""By source: how many of the positions within a board the mover loses."""


def winning_first_moves(rows: int, columns: int) -> tuple[str, tuple[Pair, ...]] | None:
    """A source and all the winning first moves that it gives, or None if there is no source."""
    if rows <= 2 or rows == columns:
        move = (1, 1) if rows == columns else (0, 1) if rows == 1 else (1, columns - 1)
        return "the known strategies for squares and for one or two rows", (move,) * (columns > 1)
    if columns <= _KITATAI_SIDE:
        entry = _KITATAI[rows - 3].split()[columns - rows - 1]
        squares = (move.split(",") for move in entry.split("+"))
        return "Kitatai's table to 20x20", tuple((int(row), int(column)) for row, column in squares)
    if (rows, columns) == (10, 42):
        return "DomTheDeveloper's solver", ((4, 35), (6, 29), (7, 25))
    return None
