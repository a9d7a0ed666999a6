"""Our positions and moves in python-chess, which serves algebraic notation, PGN and outside engines."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import chess

from plylab.games.chess.board import Board
from plylab.games.chess.game import Chess
from plylab.games.protocol import Move

_KING_TAKES_ROOK = Chess(chess960=True)
"""Both libraries understand this spelling of castling on every board."""


def to_board(game: Chess, position: Board) -> chess.Board:
    """It is Chess960 if the game is, or if castling is not of the classical kind."""
    fen = game.fen(position)
    return chess.Board(fen, chess960=game.chess960 or bool(fen.split()[2].strip("KQkq-")))


def to_move(board: chess.Board, position: Board, move: Move) -> chess.Move:
    """`board` and `position` are the same position."""
    return board.parse_uci(_KING_TAKES_ROOK.move_name(position, move))


def push_history(game: Chess, board: chess.Board, history: Sequence[Board]) -> None:
    """Play on `board` the moves that lead from each position to the next."""
    for before, after in pairwise(history):
        move = next(move for move in game.legal_moves(before) if game.play(before, move) == after)
        board.push(to_move(board, before, move))


def write_moves(game: Chess, position: Board, moves: Iterable[Move]) -> list[str]:
    """A line of play, in algebraic notation (Nf3, O-O, e8=Q+)."""
    board, names = to_board(game, position), []
    for move in moves:
        names.append(board.san_and_push(to_move(board, position, move)))
        position = game.play(position, move)
    return names
