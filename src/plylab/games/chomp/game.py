"""Chomp. A move eats a square and all below and right of it, and whoever eats the last square, 0 0, loses.

What is left of the bar is a staircase, stored as the walk along its edge from the bottom left corner to
the top right. From the lowest bit up, 0 is a step to the right and 1 a step up:

    X X X X
    X X . .      right, up, right, up, right, right, up  =  0b1001010
    X . . .

That takes rows + columns bits, not their product. The move at a square is `row * columns + column`.
"""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

from plylab.errors import IllegalError, InputError
from plylab.games.impartial import ChompSpec
from plylab.games.protocol import WIN, Game, Move, MoveBuffer
from plylab.native.positions import position

_LEAST_NODES_A_POSITION = 0.1  # the searches measure from 2 to 40


@position
class Bar(NamedTuple):
    edge: int
    rows: int
    columns: int

    def moves(self, out: MoveBuffer) -> int:
        """From the last square to the first, so that the poison comes last."""
        count, edge, length = 0, self.edge, 0
        for row in range(self.rows - 1, -1, -1):
            while not edge & 1:
                edge >>= 1
                length += 1
            edge >>= 1
            for column in range(length - 1, -1, -1):
                out[count] = row * self.columns + column
                count += 1
        return count

    def play(self, move: Move) -> "Bar":
        bitten_rows, column = self.rows - move // self.columns, move % self.columns
        untouched, bitten = self.edge, 0
        for rows_below in range(bitten_rows):
            step_up = untouched & -untouched
            untouched ^= step_up
            bitten |= min(step_up, 1 << (column + rows_below))
        return Bar(untouched | bitten, self.rows, self.columns)

    def outcome(self) -> int:
        return WIN

    def key(self) -> int:
        return self.edge

    def evaluate(self, heuristic: int) -> int:
        return 0

    def is_over(self, scratch: MoveBuffer) -> bool:
        return self.edge == (1 << self.rows) - 1


def row_lengths(bar: Bar) -> list[int]:
    """From the top row down."""
    steps_up = [step for step in range(bar.rows + bar.columns) if bar.edge >> step & 1]
    return [step - rows_below for rows_below, step in enumerate(steps_up)][::-1]


def positions_within(bar: Bar) -> int:
    """How many positions can follow from this one, itself and the empty one included."""
    ways = [1]  # to fill the rows so far, from the bottom up, by the length of the highest
    for length in reversed(row_lengths(bar)):
        ways = list(accumulate(ways + [0] * (length + 1 - len(ways))))
    return sum(ways)


def _edge(lengths: Sequence[int]) -> int:
    return sum(1 << (length + rows_below) for rows_below, length in enumerate(reversed(lengths)))


class Chomp(Game):
    heuristics = ("constant",)
    start: Bar

    def __init__(self, rows: int, columns: int) -> None:
        self._spec = ChompSpec(rows, columns)
        self.name = self._spec.name
        self.start = Bar(_edge([columns] * rows), rows, columns)
        self.max_moves = self.max_plies = rows * columns

    @classmethod
    def from_spec(cls, argument: str, options: dict[str, str]) -> Self:
        return cls(*ChompSpec.read(argument, options))

    def parse(self, text: str) -> Bar:
        """The lengths of the rows from the top, such as `5 3 3`. Rows left out are empty."""
        _, rows, columns = self.start
        if not re.fullmatch(r"\s*\d{1,9}([\s,]+\d{1,9})*\s*", text):
            raise InputError(f"{text!r} is not a list of row lengths such as 5,3,3")
        lengths = [int(length) for length in re.findall(r"\d+", text)]
        if len(lengths) > rows or any(upper < lower for upper, lower in pairwise([columns, *lengths])):
            raise IllegalError(
                f"{text!r} cannot arise: there are {rows} rows of at most {columns} squares, "
                "none longer than the one above"
            )
        return self.start._replace(edge=_edge(lengths + [0] * (rows - len(lengths))))

    def render(self, position: Bar) -> str:
        margin, width = len(str(position.rows - 1)), len(str(position.columns - 1))
        grid = [["", *map(str, range(position.columns))]]
        for row, length in enumerate(row_lengths(position)):
            grid.append([str(row), *"X" * length, *"." * (position.columns - length)])
        return "\n".join(
            " ".join([label.rjust(margin), *(cell.rjust(width) for cell in cells)]) for label, *cells in grid
        )

    def move_name(self, position: Bar, move: Move) -> str:
        return f"{move // position.columns} {move % position.columns}"

    def parse_move(self, position: Bar, text: str) -> Move:
        lengths = row_lengths(position)
        if not lengths[0]:
            raise IllegalError(f"{text!r} cannot be played: the game is over")
        square = re.fullmatch(r"\s*\(?(\d{1,9})[\s,]+(\d{1,9})\)?\s*", text)
        if not square:
            raise InputError(f"{text!r} is not a move. Type a row and a column, such as 2 3")
        row, column = int(square[1]), int(square[2])
        if row >= position.rows or column >= position.columns:
            raise IllegalError(
                f"{row} {column} is off the board: rows run from 0 to {position.rows - 1} "
                f"and columns from 0 to {position.columns - 1}"
            )
        if column >= lengths[row]:
            raise IllegalError(f"the square {row} {column} is already eaten")
        return row * position.columns + column

    def split_moves(self, text: str) -> list[str]:
        """Numbers pair up, so `2 3, 1 1` and `2 3 1 1` are the same two moves."""
        numbers = re.findall(r"[^\s,;()]+", text)
        return [" ".join(numbers[index : index + 2]) for index in range(0, len(numbers), 2)]

    def least_nodes_to_end(self, position: Bar) -> float:
        return _LEAST_NODES_A_POSITION * positions_within(position)

    def check_compilable(self) -> None:
        self._spec.check_compilable("Use the agent `perfect` if one side is short, or else `random`.")
