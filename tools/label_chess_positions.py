"""Makes the data that `fit_chess_evaluation.py` reads: quiet positions, each with Stockfish's static score.

    python tools/label_chess_positions.py stockfish 30000000 labelled.bin

Our engine plays itself a few plies deep. A search mostly meets positions that no good game would, so each
position of a game is joined by others a few random moves away.

The file holds a row of 64-bit words for each position: its fields, then the score for the side to move.
"""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np

from plylab.agents.searcher import Searcher
from plylab.agents.spec import parse_agent
from plylab.games.chess.board import Board
from plylab.games.chess.game import Chess
from plylab.games.chess.material import loses_exchange, value_of
from plylab.games.chess.moves import is_promotion
from plylab.games.protocol import MoveBuffer
from plylab.native.jit import inline, kernel
from plylab.native.random import advance, below, fraction
from plylab.perft.rows import Rows, store_position
from plylab.search.engine.search import engine_search
from plylab.search.limits import start_search
from plylab.search.score import INFINITY
from plylab.search.state import State

_DEPTH = 3
_RANDOM_OPENING_PLIES, _RANDOM_MOVE_CHANCE = 6, 0.03
_SIDE_TRIPS, _LONGEST_SIDE_TRIP = 3, 5
_CARELESS_MOVE_CHANCE = 0.15
_DECIDED = 450
_MAX_PLIES_WITHOUT_PROGRESS = 20
_BATCH = 500_000


@inline
def _after_random_move(board: Board, moves: MoveBuffer, seed: int) -> Board:
    """Mostly a move that gives nothing away, or nearly all positions would be lopsided."""
    count = board.moves(moves)
    for _ in range(count):
        seed = advance(seed)
        move = int(moves[below(seed, count)])
        seed = advance(seed)
        if not board.is_sacrifice(move) or fraction(seed) < _CARELESS_MOVE_CHANCE:
            return board.play(move)
    return board


@inline
def _after_winning_captures(board: Board, moves: MoveBuffer) -> Board:
    while True:
        best, most = 0, -INFINITY
        for index in range(board.captures(moves)):
            move = int(moves[index])
            wins = not loses_exchange(board, move, value_of(board.captured_piece(move)) - 1)
            if (wins or is_promotion(move)) and board.move_hint(move) > most:
                best, most = move, board.move_hint(move)
        if not best:
            return board
        board = board.play(best)


@kernel
def _play_games(state: State, start: Board, seed: int, moves: MoveBuffer, out: Rows) -> None:
    board, row = start, 0
    while row < len(out):
        state.seed = seed = advance(seed)
        state.age += 1
        if board.ply < _RANDOM_OPENING_PLIES or fraction(seed) < _RANDOM_MOVE_CHANCE:
            board, value = _after_random_move(board, moves, seed), 0
        else:
            value = engine_search(state, board, _DEPTH, 0, -INFINITY, INFINITY).value
            board = board.play(state.pv[0, 0])
        stuck = board.halfmove_clock > _MAX_PLIES_WITHOUT_PROGRESS
        if stuck or abs(value) > _DECIDED or board.is_over(moves) or board.is_drawn():
            board = start
            continue
        for trip in range(1 + _SIDE_TRIPS):
            seed = advance(seed)
            away = board
            for _ in range(1 + below(seed, _LONGEST_SIDE_TRIP) if trip else 0):
                seed = advance(seed)
                away = _after_random_move(_after_winning_captures(away, moves), moves, seed ^ row)
            away = _after_winning_captures(away, moves)
            if row < len(out) and not (away.in_check() or away.is_over(moves) or away.is_drawn()):
                store_position(away, out, row)
                row += 1


def _questions(rows: Rows) -> bytes:
    """As if White were always to move. Empty squares are not gathered, and en passant is left out."""

    def letters(text: bytes) -> np.ndarray:
        return np.frombuffer(text, np.uint8)

    bits = np.unpackbits(rows[:, :8].copy().view(np.uint8), bitorder="little").reshape(-1, 8, 64)
    _, theirs, pawns, knights, diagonal, straight, kings, castling = bits.transpose(1, 0, 2)
    kinds = pawns + 2 * knights + 3 * diagonal + 4 * straight + 5 * kings + 8 * theirs
    ranks = letters(b"1PNBRK.Q.pnbrk.q")[kinds].reshape(-1, 8, 8)[:, ::-1]
    boards = np.pad(ranks, [(0, 0), (0, 0), (0, 1)], constant_values=ord("/")).reshape(-1, 72)[:, :-1]
    rights = np.where(castling[:, [7, 0, 63, 56]], letters(b"KQkq"), letters(b"-"))
    parts = letters(b"position fen "), boards, letters(b" w "), rights, letters(b" - 0 1\neval\n")
    return np.hstack([np.broadcast_to(part, (len(rows), part.shape[-1])) for part in parts]).tobytes()


def static_scores(command: str, rows: Rows) -> list[int]:
    """In hundredths of a pawn."""
    pipeline = ["sh", "-c", '"$0" | grep "^Final"', command]  # it draws pages of tables for each position
    answers = subprocess.run(pipeline, input=_questions(rows), stdout=subprocess.PIPE, check=True).stdout
    return [round(100 * float(score)) for score in re.findall(rb"Final evaluation +(\S+)", answers)]


def main(command: str, count: str, path: str) -> None:
    game, random = Chess(), np.random.default_rng(0)
    searcher = Searcher(game, parse_agent(f"engine:{_DEPTH},hash=1"))
    searcher.ready()
    start_search(searcher.state, 0)
    rows, moves = np.empty((_BATCH, len(game.start)), np.int64), np.empty(game.max_moves, np.int64)
    with Path(path).open("wb") as file:
        for done in range(0, int(count), _BATCH):
            _play_games(searcher.state, game.start, int(random.integers(2**63)), moves, rows)
            np.column_stack([rows, static_scores(command, rows)]).tofile(file)
            print(f"{done + _BATCH:,} positions", end="\r", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
