"""Checks chess positions before any job runs. Our own reader needs numba, so python-chess stands in."""

import re

import chess

from plylab.errors import InputError

_FEN_SHAPE = r"[\w/]+ [wb]( \S+){0,2}( [0-9]{1,9}){0,2}"
_MAX_PIECES = 16
_UNPLAYABLE = {
    chess.STATUS_MISSING_KING: "a side has no king",
    chess.STATUS_TOO_MANY_KINGS: "a side has more than one king",
    chess.STATUS_PAWNS_ON_BACKRANK: "a pawn stands on a back rank",
    chess.STATUS_OPPOSITE_CHECK: "the side that is not to move is in check",
}


def is_start(text: str) -> bool:
    """Whether this is the start, however it is written. Refuses a position that perft would refuse."""
    return _read(text) == chess.Board()


def searchable(text: str) -> str:
    """The FEN of a position with a move to choose."""
    board = _read(text)
    if board.is_game_over() or board.is_fifty_moves():
        raise InputError(f"the game is already over in {text!r}")
    return board.fen()


def _read(text: str) -> chess.Board:
    fen = chess.STARTING_FEN if text.lower() == "startpos" else " ".join(text.split())
    if not re.fullmatch(_FEN_SHAPE, fen):
        raise InputError(f"{text!r} is neither startpos nor a FEN such as {chess.STARTING_FEN!r}")
    try:
        board = chess.Board(fen)
    except ValueError as error:
        raise InputError(f"not a FEN: {error}") from None
    for fault, reason in _UNPLAYABLE.items():
        if board.status() & fault:
            raise InputError(f"{reason} in {text!r}")
    if any(len(board.piece_map(mask=side)) > _MAX_PIECES for side in board.occupied_co):
        raise InputError(f"a side has over {_MAX_PIECES} pieces in {text!r}")
    return board
