"""The chess side of the UCI engine: it keeps the position, searches it and counts its moves."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from plylab.agents.searcher import Searcher
from plylab.agents.spec import AgentSpec, Budget
from plylab.arena.loop import name_line
from plylab.errors import InputError
from plylab.games.chess.board import Board
from plylab.games.chess.game import Chess
from plylab.interop.uci.go import Go
from plylab.interop.uci.options import Options
from plylab.perft.exact import exact_perft
from plylab.search.result import SearchResult


class _StoppedError(Exception):
    pass


class Player:
    def __init__(self, spec: AgentSpec, options: Options, seed: int, say: Callable[[str], None]) -> None:
        self._spec, self._options, self._seed, self._say = spec, options, seed, say
        self._searcher: Searcher | None = None
        self._history: list[Board] = [Chess.start]
        self._moves: list[str] = []

    @property
    def _game(self) -> Chess:
        return Chess(self._options.chess960)

    def prepare(self) -> Searcher:
        """Make the table, and load or compile the search, so that no move's time pays for that."""
        hash_mb = self._options.hash_mb
        if self._searcher is None or self._searcher.spec.options["hash"] != hash_mb:
            self._searcher = None  # frees the old table first
            searcher = Searcher(Chess(), replace(self._spec, options={**self._spec.options, "hash": hash_mb}))
            searcher.search([Chess.start], budget=Budget(depth=1))
            searcher.new_game()
            self._searcher = searcher
        return self._searcher

    def new_game(self) -> None:
        if self._searcher:
            self._searcher.new_game()

    def interrupt(self) -> None:
        """The one method that another thread may call."""
        if searcher := self._searcher:
            searcher.stop()

    def set_position(self, words: Sequence[str]) -> None:
        """After a refused position there is none, so that `go` never answers for an earlier one."""
        history, self._history = self._history, []
        cut = words.index("moves") if "moves" in words else len(words)
        setup, moves = words[:cut], list(words[cut + 1 :])
        if not setup or setup[0] not in ("startpos", "fen"):
            raise InputError("write position startpos or position fen FEN, and then any moves")
        start = self._game.parse(" ".join(setup[1:] if setup[0] == "fen" else setup))
        # The whole game is sent again for each move. Replaying it would take time off the clock.
        if history[:1] != [start] or moves[: len(self._moves)] != self._moves:
            history, self._moves = [start], []
        self._history = history[:-1] + self._game.line(history[-1], moves[len(self._moves) :])
        self._moves = moves

    def show(self) -> None:
        position = self._position()
        self._say(f"{self._game.render(position)}\nFen: {self._game.fen(position)}")

    def perft(self, go: Go, depth: int) -> None:
        def check_stop(_share: float) -> None:
            if go.stopped.is_set():
                raise _StoppedError

        with suppress(_StoppedError):
            fen = self._game.fen(self._position())
            count = exact_perft(
                self._game, depth, position=fen, hash_mb=self._options.hash_mb, progress=check_stop
            )
            lines = [f"{move}: {nodes}" for move, nodes in count.divide.items()]
            self._say("\n".join([*lines, "", f"Nodes searched: {count.nodes}", ""]))

    def search(self, go: Go) -> list[str]:
        """The expected line of play, which is empty if there is no move."""
        position = self._position()
        if not self._game.legal_moves(position):
            self._say(f"info depth 0 score {'mate' if position.in_check() else 'cp'} 0")
            return []
        searcher = self.prepare()
        plan = go.plan(not position.black_to_move(), self._options.overhead_ms / 1000)
        started = time.monotonic()
        reported = None

        def report(result: SearchResult) -> None:
            nonlocal reported
            reported, seconds = result.nodes, time.monotonic() - started
            self._say(self._info(position, result, seconds))
            if seconds > plan.last_start:
                searcher.stop()

        searcher.resume()  # a `stop` meant for an earlier search may have come late
        if go.stopped.is_set():
            searcher.stop()
        result = searcher.search(
            self._history, self._seed, budget=plan.budget, on_iteration=report, wall_clock=True
        )
        if result.nodes != reported:
            report(result)
        return name_line(self._game, position, result.principal_variation)

    def _position(self) -> Board:
        if not self._history:
            raise InputError("there is no position, since the last one was refused")
        return self._history[-1]

    def _info(self, position: Board, result: SearchResult, seconds: float) -> str:
        score = f"cp {round(result.value)}" if result.mate_in is None else f"mate {result.mate_in}"
        effort = (
            f"nodes {result.nodes} nps {round(result.nodes / max(seconds, 1e-3))} time {seconds * 1000:.0f}"
        )
        variation = " ".join(name_line(self._game, position, result.principal_variation))
        if not result.depth:  # nothing was searched to the end, so there is no score
            return f"info depth 0 {effort} pv {variation}"
        return f"info depth {result.depth} score {score} {effort} pv {variation}"
