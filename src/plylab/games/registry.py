"""The names of the built-in games and their heuristics."""

from collections.abc import Mapping

from plylab.errors import InputError
from plylab.text import parse_size, split_spec

GAME_CLASSES = {
    "stones": "stones.game.Stones",
    "coins": "coins.game.Coins",
    "chomp": "chomp.game.Chomp",
    "connect4": "connect4.game.ConnectFour",
    "tictactoe": "tictactoe.TicTacToe",
    "chess": "chess.game.Chess",
    "backgammon": "backgammon.Backgammon",
}

CONNECT4_HEURISTICS = ("threats", "lines", "centre", "constant")
CHESS_HEURISTICS = ("full", "material", "weights")

CONNECT4_STANDARD_SIZE = (7, 6)
_CONNECT4_MAX_ROWS = 15


def is_chess(game: str) -> bool:
    """Told from the name, so that asking loads none of the rules."""
    return split_spec(game)[0] == "chess"


def read_connect4_size(argument: str, options: Mapping[str, str]) -> tuple[int, int]:
    if options:
        raise InputError("connect4 takes a size, such as connect4:6x5, but no options")
    size = parse_size(argument) if argument else CONNECT4_STANDARD_SIZE
    check_connect4_size(*size)
    return size


def check_connect4_size(columns: int, rows: int) -> None:
    if min(columns, rows) < 1:
        raise InputError(f"a Connect Four board needs at least one column and one row, not {columns}x{rows}")
    if columns * (rows + 1) > 64 or rows > _CONNECT4_MAX_ROWS:
        raise InputError(
            f"connect4:{columns}x{rows} is too large: columns x (rows + 1) may be at most 64, "
            f"as on 8x7 or 9x6, with at most {_CONNECT4_MAX_ROWS} rows"
        )
