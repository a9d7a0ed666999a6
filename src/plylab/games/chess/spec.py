"""Chess's variants and limits."""

from typing import Self

from plylab.errors import InputError
from plylab.games.protocol import Game, P

CHESS_HEURISTICS = ("full", "material", "weights")
MAX_PIECES = 16
"""On each side."""


class ChessSpec(Game[P]):
    """`chess`, or `chess:960`, where KQkq always reads as X-FEN and castling is always king takes rook."""

    max_moves = (MAX_PIECES - 1) * 27 + 8  # every piece a queen on an open board, but for the king
    max_plies = 11_898  # with the fifty-move rule
    heuristics = CHESS_HEURISTICS
    player_names = ("White", "Black")

    def __init__(self, chess960: bool = False) -> None:
        self.chess960 = chess960
        self.name = "chess:960" if chess960 else "chess"

    @classmethod
    def from_spec(cls, argument: str, options: dict[str, str]) -> Self:
        if options or argument not in ("", "960"):
            raise InputError("write chess or chess:960; it takes no options")
        return cls(chess960=argument == "960")
