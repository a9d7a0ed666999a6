"""Our positions and moves in python-chess, which writes algebraic notation (Nf3, O-O, e8=Q+)."""

from collections.abc import Iterable

import chess

from plylab.agents.uci import uci_dialect
from plylab.games.chess.board import Board
from plylab.games.chess.game import Chess
from plylab.games.protocol import Move

_KING_TAKES_ROOK = Chess(chess960=True)
"""python-chess understands this spelling of castling on every board."""


def outside_board(game: Chess, position: Board) -> chess.Board:
    return chess.Board(game.fen(position), chess960=uci_dialect(game, position).chess960)


def outside_move(board: chess.Board, position: Board, move: Move) -> chess.Move:
    """`board` and `position` are the same position."""
    return board.parse_uci(_KING_TAKES_ROOK.move_name(position, move))


def write_moves(game: Chess, position: Board, moves: Iterable[Move]) -> list[str]:
    """A line of play, in algebraic notation."""
    board, names = outside_board(game, position), []
    for move in moves:
        names.append(board.san_and_push(outside_move(board, position, move)))
        position = game.play(position, move)
    return names
