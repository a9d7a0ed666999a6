"""Finds the position in which another program's move generator goes wrong."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass

import chess

from plylab.agents.spec import MAX_SECONDS
from plylab.errors import InputError, choose
from plylab.games.chess.board import Board
from plylab.games.chess.game import Chess
from plylab.games.chess.python_chess import push_history, to_board
from plylab.interop.outside_perft import PROTOCOLS, Divide, OutsidePerft
from plylab.limits import check_count
from plylab.perft.exact import exact_perft

MAX_DEPTH = 20


@dataclass(frozen=True)
class Bisection:
    position: str | None = None
    """The FEN at which the trail ends, or None if all counts agree."""
    path: tuple[str, ...] = ()
    """The moves that lead there."""
    missing: tuple[str, ...] = ()
    """Legal moves that the engine lacks."""
    extra: tuple[str, ...] = ()
    """Moves that it invents, or lists twice."""
    diagnosis: str = ""
    """Which part of the engine to suspect."""


def bisect_engine(
    depth: int,
    engine: str,
    *,
    position: str | None = None,
    moves: str | None = None,
    protocol: str = "auto",
    timeout: float = 60,
    progress: Callable[[float], None] | None = None,
) -> Bisection:
    """Compare the perft of the command line `engine` with ours, and follow any difference down.

    Depths are tried from 1 to `depth`, so the path is a short one. `protocol` is `uci` (`go perft`),
    `perftree` (a script) or `auto`. The engine has `timeout` seconds for each answer.
    """
    depth = check_count("the depth", depth, 1, MAX_DEPTH)
    if not 0 < timeout <= MAX_SECONDS:
        raise InputError(f"the timeout must be above 0 and at most {MAX_SECONDS:,} seconds, not {timeout:g}")
    protocol = choose("protocol", protocol, PROTOCOLS)
    history = Chess().history(position, moves)
    root = _root_board(history[0], position or "")
    game, played = Chess(root.chess960), root.copy()
    push_history(game, played, history)
    path = tuple(move.uci() for move in played.move_stack)
    with closing(OutsidePerft(engine, protocol, timeout, game.chess960)) as outside:
        for tried in range(1, depth + 1):
            if found := _Descent(game, outside, root).follow(path, tried):
                return found
            if progress:
                progress(tried / depth)
    return Bisection()


def _root_board(start: Board, written: str) -> chess.Board:
    """`start`, with the en passant square as it was written, unless no pawn can have passed it."""
    board = to_board(Chess(), start)
    if squares := set(written.lower().split()[3:4]) & set(chess.SQUARE_NAMES):
        board.ep_square = chess.parse_square(*squares)
        if board.status() & chess.STATUS_INVALID_EP_SQUARE:
            board.ep_square = None
    return board


@dataclass(frozen=True)
class _Descent:
    game: Chess
    outside: OutsidePerft
    root: chess.Board

    def follow(self, path: tuple[str, ...], depth: int) -> Bisection | None:
        """Where the counts below `path` part, or None if they do not."""
        fen = self._fen(path)
        # The engine plays the path itself, since a FEN would repair any harm that its moves had done.
        theirs = self.outside.divide(self._fen(()), path, depth)
        ours = exact_perft(self.game, depth, position=fen).divide
        missing, extra = _compare_moves(ours, theirs, depth)
        if missing or extra:
            return Bisection(fen, path, missing, extra, self._diagnose(fen, path, list(ours)))
        differing = [move for move, count in theirs if count != ours.get(move, 0)]
        if not differing:
            return None
        move = min(differing, key=ours.__getitem__)  # the smallest tree is the quickest to follow
        found = self.follow((*path, move), depth - 1) if depth > 1 else None
        return found or Bisection(
            fen,
            path,
            diagnosis=f"At depth {depth} the engine counts {dict(theirs)[move]:,} for {move}, not "
            f"{ours[move]:,}, yet no move below is wrong when asked for directly. Suspect how it takes "
            "moves back, or its hash table.",
        )

    def _fen(self, path: Sequence[str]) -> str:
        """With the en passant square even if the capture is illegal, since engines often get that wrong."""
        board = self.root.copy()
        for move in path:
            board.push_uci(move)
        return board.fen(en_passant="xfen", shredder=board.chess960)

    def _diagnose(self, fen: str, path: tuple[str, ...], legal: Sequence[str]) -> str:
        if any(_compare_moves(legal, self.outside.divide(fen, (), 1), 1)):
            return "The engine is wrong from this FEN alone. Suspect its move generator."
        if any(_compare_moves(legal, self.outside.divide(self._fen(()), path, 1), 1)):
            return "The engine is right from this FEN, and wrong after the moves. Suspect how it plays them."
        return "The engine lists these moves rightly at depth 1. Suspect how it takes moves back."


def _compare_moves(
    legal: Iterable[str], theirs: Divide, depth: int
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The missing moves and the extra ones."""
    wanted = Counter(list(legal))
    # Some programs list a move that they then reject, with a count of 0. Beyond depth 1, so does a mate.
    listed = Counter(move for move, count in theirs if count or (depth > 1 and move in wanted))
    return tuple(sorted(wanted - listed)), tuple(sorted(listed - wanted))
