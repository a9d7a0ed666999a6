"""Writes the games of a chess match as PGN."""

from pathlib import Path

import chess
import chess.pgn

from plylab.arena.match import MatchResult
from plylab.arena.records import GameRecord
from plylab.errors import InputError
from plylab.files import write_atomically
from plylab.games.chess.game import Chess
from plylab.games.chess.python_chess import to_board, to_move
from plylab.games.protocol import DRAW, LOSS, WIN, Game

_RESULTS_FOR_WHITE = {WIN: "1-0", DRAW: "1/2-1/2", LOSS: "0-1"}


def write_pgn(path: str | Path, game: Game, match: MatchResult) -> None:
    """The date is left out, so that equal matches give equal files."""
    if not isinstance(game, Chess):
        raise InputError(f"PGN records chess, not {game.name}")
    texts = (_game_text(game, record, number) for number, record in enumerate(match.games, 1))
    write_atomically(Path(path), "".join(f"{text}\n\n" for text in texts))


def _game_text(game: Chess, record: GameRecord, number: int) -> str:
    [position] = game.history(record.position)
    board = to_board(game, position)
    white_starts = board.turn == chess.WHITE
    white, black = (record.first, record.second) if white_starts else (record.second, record.first)
    written = chess.pgn.Game()
    written.setup(board)
    written.headers.update(
        Event="plylab match",
        Round=str(number),
        White=" ".join(white.split()),
        Black=" ".join(black.split()),
        Result=_RESULTS_FOR_WHITE[record.result if white_starts else -record.result],
        PlyCount=str(len(record.moves)),
    )
    node: chess.pgn.GameNode = written
    for ply, name in enumerate(record.moves, 1):
        move = game.parse_move(position, name)
        node = node.add_variation(to_move(board, position, move))
        board.push(node.move)
        position = game.play(position, move)
        if ply == record.opening_plies:
            node.comments.append("end of the opening")
    return written.accept(chess.pgn.StringExporter())
