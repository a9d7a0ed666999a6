"""Chomp's boards and their limits."""

from math import comb
from typing import Self

from plylab.errors import InputError, check_options
from plylab.games.protocol import Game, P, check_fits_word, fits_compiled_code
from plylab.text import parse_size

MAX_CHOMP_SIDE = 1000
_QUICK_POSITIONS = 10**10  # 18x18, solved in a few seconds


class ChompSpec(Game[P]):
    heuristics = ("constant",)

    def __init__(self, rows: int, columns: int) -> None:
        check_chomp_sides(rows, columns)
        self.rows, self.columns = rows, columns
        self.name = f"chomp:{rows}x{columns}"
        self.max_moves = self.max_plies = rows * columns
        if comb(rows + columns, rows) <= _QUICK_POSITIONS or not fits_compiled_code(self):
            self.default_opponent = "perfect"

    @classmethod
    def from_spec(cls, argument: str, options: dict[str, str]) -> Self:
        check_options("chomp", options, ())
        if not argument:
            raise InputError("chomp needs the rows and columns of the board, as in chomp:8x10")
        return cls(*parse_size(argument))

    def check_compilable(self) -> None:
        advice = "Use the agent `perfect` if one side is short, or else `random`."
        check_fits_word(self, "rows plus columns", self.rows + self.columns, advice)


def check_chomp_sides(rows: int, columns: int) -> None:
    if min(rows, columns) < 1 or max(rows, columns) > MAX_CHOMP_SIDE:
        raise InputError(
            f"each side of a Chomp board must be from 1 to {MAX_CHOMP_SIDE:,}, not {rows}x{columns}"
        )


def chomp_bytes(rows: int, columns: int) -> int:
    """The Chomp sieve's memory: a bit for each narrower position with one row fewer, two fewer and so on."""
    return comb(rows + columns - 1, min(rows, columns) - 1) // 8
