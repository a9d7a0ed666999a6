"""Connect Four's boards and their limits."""

from typing import Self

from plylab.errors import InputError
from plylab.games.protocol import Game, P
from plylab.text import parse_size

CONNECT4_HEURISTICS = ("threats", "lines", "centre", "constant")
CONNECT4_STANDARD_SIZE = (7, 6)
MAX_SOLVED_CELLS = 45
"""A larger board takes the solver too long for a study."""
_MAX_ROWS = 15


class ConnectFourSpec(Game[P]):
    heuristics = CONNECT4_HEURISTICS
    player_names = ("X", "O")

    def __init__(self, columns: int, rows: int) -> None:
        check_connect4_size(columns, rows)
        self.name = "connect4" if (columns, rows) == CONNECT4_STANDARD_SIZE else f"connect4:{columns}x{rows}"
        self.max_moves, self.max_plies = columns, columns * rows

    @classmethod
    def from_spec(cls, argument: str, options: dict[str, str]) -> Self:
        if options:
            raise InputError("connect4 takes a size, such as connect4:6x5, but no options")
        return cls(*(parse_size(argument) if argument else CONNECT4_STANDARD_SIZE))


def check_connect4_size(columns: int, rows: int) -> None:
    if min(columns, rows) < 1:
        raise InputError(f"a Connect Four board needs at least one column and one row, not {columns}x{rows}")
    if columns * (rows + 1) > 64 or rows > _MAX_ROWS:
        raise InputError(
            f"connect4:{columns}x{rows} is too large: columns x (rows + 1) may be at most 64, "
            f"as on 8x7 or 9x6, with at most {_MAX_ROWS} rows"
        )
