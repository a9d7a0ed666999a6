"""An outside chess engine as an agent: `uci:BUDGET,cmd=COMMAND[,elo=N]`."""

import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

import chess.engine

from plylab.agents.base import Agent
from plylab.agents.engine_process import EngineError, EngineProcess
from plylab.agents.spec import AgentSpec
from plylab.errors import InputError
from plylab.games.chess.board import Board
from plylab.games.chess.game import Chess
from plylab.games.chess.python_chess import push_history, to_board
from plylab.games.protocol import Game, Move
from plylab.search.result import SearchResult
from plylab.search.score import WON

GRACE_SECONDS = 60
"""For starting up, and on top of a time budget."""
UNTIMED_SECONDS = 600
"""For a search to a depth or a number of nodes."""


class UciAgent(Agent[Board]):
    def __init__(self, game: Game, spec: AgentSpec) -> None:
        if not isinstance(game, Chess):
            raise InputError(f"a uci engine plays chess, not {game.name}")
        budget = spec.budget
        if "cmd" not in spec.options or not (budget.depth or budget.nodes or budget.seconds):
            raise InputError(f"{spec.text!r} needs a budget and a command, as in uci:100ms,cmd=stockfish")
        self._game = game
        self._limit = chess.engine.Limit(budget.seconds, budget.depth, budget.nodes)
        self._timeout = budget.seconds + GRACE_SECONDS if budget.seconds else UNTIMED_SECONDS
        self._games = 0
        self._history: list[Board] = []
        self._board = chess.Board()
        self._engine = EngineProcess(spec.options["cmd"])
        self._engine.greet(GRACE_SECONDS)
        try:
            self._options = self._strength(spec.options["elo"]) if "elo" in spec.options else {}
        except InputError:
            self.close()
            raise

    def new_game(self) -> None:
        self._games += 1

    def choose(self, history: Sequence[Board], seed: int) -> SearchResult:
        """UCI has no way to pass on the seed, and `cpu_seconds` is the time waited for the answer."""
        engine, board = self._engine, self._board_after(history)
        if board.chess960 and "UCI_Chess960" not in engine.uci.options:
            raise InputError(f"{engine.name} does not play Chess960")
        search = engine.uci.play(
            board, self._limit, game=self._games, info=chess.engine.INFO_ALL, options=self._options
        )
        played = chess.engine.PlayResult(None, None)
        with suppress(chess.engine.EngineError):  # an illegal move
            played = engine.wait(search, "`bestmove`", self._timeout)
        seconds = time.monotonic() - engine.uci.last_sent
        if not played.move:
            answer = next((line for line in reversed(engine.uci.unread) if line.startswith("bestmove")), "")
            raise EngineError(
                f"{engine.name} answered {answer!r}, which is not a legal move in {board.fen()}"
            )
        info, score = played.info, played.info.get("score")
        expected = info.get("pv", [])
        line = self._our_line(history[-1], expected if expected[:1] == [played.move] else [played.move])
        return SearchResult(
            move=line[0],
            value=_value(score.relative) if score else 0,
            mate_in=score.relative.mate() if score else None,
            depth=info.get("depth", 0),
            nodes=info.get("nodes", 0),
            cpu_seconds=seconds,
            principal_variation=line,
        )

    def close(self) -> None:
        self._engine.close()

    def _strength(self, elo: int) -> chess.engine.ConfigMapping:
        name, declared = self._engine.name, self._engine.uci.options
        if "UCI_Elo" not in declared:
            raise InputError(f"{name} has no option UCI_Elo, which elo= needs")
        least, most = declared["UCI_Elo"].min, declared["UCI_Elo"].max
        if least is not None and most is not None and not least <= elo <= most:
            raise InputError(f"{name} takes an elo from {least} to {most}, not {elo}")
        wanted = {"UCI_LimitStrength": True, "UCI_Elo": elo}
        return {option: value for option, value in wanted.items() if option in declared}

    def _board_after(self, history: Sequence[Board]) -> chess.Board:
        """With all the moves so far, so that the engine can see repetitions. Only new ones are worked out."""
        if not self._history or list(history[: len(self._history)]) != self._history:
            self._board = to_board(self._game, history[0])
        push_history(self._game, self._board, history[len(self._board.move_stack) :])
        self._history = list(history)
        return self._board

    def _our_line(self, position: Board, line: Sequence[chess.Move]) -> tuple[Move, ...]:
        moves = []
        for move in takewhile(bool, line):  # as far as a null move
            moves.append(self._game.parse_move(position, move.uci()))
            position = self._game.play(position, moves[-1])
        return tuple(moves)


def _value(score: chess.engine.Score) -> int:
    """On the scale of our own searches, which count a mate's plies."""
    moves = score.mate()
    if moves is None:
        return score.score() or 0
    return WON - (2 * moves - 1) if moves > 0 else -(WON + 2 * moves)
