"""Seeded positions that are worth solving. Uniformly random play seldom lasts, and leaves a win in one."""

from random import Random

from plylab.games.connect4.bitboards import column_cells, threats
from plylab.games.connect4.board import Board
from plylab.games.connect4.game import ConnectFour
from plylab.games.connect4.knowledge import safe_moves
from plylab.games.protocol import Move


def safe_columns(board: Board) -> list[Move]:
    """The moves that do not let the opponent win at once."""
    shape = board.shape()
    cells = safe_moves(board, threats(shape, board.theirs, board.filled()))
    return [column for column in range(shape.columns) if cells & column_cells(shape, column)]


def quiet_line(game: ConnectFour, discs: int, draws: Random) -> tuple[list[Move], Board]:
    """Random safe moves, and the position they lead to. `discs` must not exceed the board's cells."""
    moves: list[Move] = []
    board = game.start
    while len(moves) < discs:
        if safe := safe_columns(board):
            moves.append(draws.choice(safe))
            board = board.play(moves[-1])
        else:
            moves, board = [], game.start
    return moves, board
