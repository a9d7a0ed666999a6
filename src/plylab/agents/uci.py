"""An outside chess engine as an agent: `uci:BUDGET,cmd=COMMAND[,elo=N]`."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from plylab.agents.engine_process import EngineError, EngineProcess
from plylab.agents.spec import AgentSpec
from plylab.errors import InputError
from plylab.games.chess.board import Board
from plylab.games.chess.game import Chess
from plylab.games.protocol import Game, Move
from plylab.search.result import SearchResult

GRACE_SECONDS = 60
"""For starting up, and on top of a time budget."""
UNTIMED_SECONDS = 600
"""For a search to a depth or a number of nodes."""


def uci_dialect(game: Chess, start: Board) -> Chess:
    """The game as engines must hear it: Chess960, if castling from `start` is not the classical kind."""
    return Chess(chess960=game.chess960 or bool(game.fen(start).split()[2].strip("KQkq-")))


def move_names(game: Chess, history: Sequence[Board]) -> tuple[str, ...]:
    """The moves that lead from each position to the next."""
    return tuple(
        game.move_name(before, next(m for m in game.legal_moves(before) if game.play(before, m) == after))
        for before, after in pairwise(history)
    )


class UciAgent:
    def __init__(self, game: Game, spec: AgentSpec) -> None:
        if not isinstance(game, Chess):
            raise InputError(f"a uci engine plays chess, not {game.name}")
        budget = spec.budget
        milliseconds = budget.seconds and max(1, round(1000 * budget.seconds))
        limits = {"depth": budget.depth, "nodes": budget.nodes, "movetime": milliseconds}
        if "cmd" not in spec.options or not any(limits.values()):
            raise InputError(f"{spec.text!r} needs a budget and a command, as in uci:100ms,cmd=stockfish")
        self._game = game
        self._go = " ".join(["go", *(f"{name} {limit}" for name, limit in limits.items() if limit)])
        self._patience = budget.seconds + GRACE_SECONDS if budget.seconds else UNTIMED_SECONDS
        self._chess960 = False
        self._history: list[Board] = []
        self._moves: list[str] = []
        self._engine = EngineProcess(spec.options["cmd"])
        try:
            self._options = self._engine.greet(GRACE_SECONDS)
            if "elo" in spec.options:
                self._limit_strength(spec.options["elo"])
        except BaseException:
            self.close()
            raise

    def new_game(self) -> None:
        self._engine.send("ucinewgame", "isready")
        next(line for line in self._engine.lines("`readyok`", GRACE_SECONDS) if line == "readyok")

    def choose(self, history: Sequence[Board], seed: int) -> SearchResult:
        """UCI has no way to pass on the seed, and `cpu_seconds` is the time waited for the answer."""
        self._send_position(history)
        started = time.monotonic()
        self._engine.send(self._go)
        figures: dict[str, int] = {}
        variation: list[str] = []
        for line in self._engine.lines("`bestmove`", self._patience):
            words = line.partition(" string ")[0].split()
            if words[:1] == ["bestmove"]:
                break
            if words[:1] == ["info"]:
                _update_figures(figures, words)
                variation = words[words.index("pv") + 1 :] if "pv" in words else variation
        seconds = time.monotonic() - started
        played = self._legal_part(history[-1], words[1:2])
        if not played:
            fen = self._game.fen(history[-1])
            raise EngineError(f"{self._engine.name} answered {line!r}, which is not a legal move in {fen}")
        expected = self._legal_part(history[-1], variation)
        return SearchResult(
            move=played[0],
            value=figures.get("cp", 0),
            mate_in=figures.get("mate"),
            depth=figures.get("depth", 0),
            nodes=figures.get("nodes", 0),
            cpu_seconds=seconds,
            principal_variation=expected if expected[:1] == played else played,
        )

    def close(self) -> None:
        self._engine.close()

    def _limit_strength(self, elo: int) -> None:
        if "uci_elo" not in self._options:
            raise InputError(f"{self._engine.name} has no option UCI_Elo, which elo= needs")
        limits = re.search(r"min (\d{1,9}) max (\d{1,9})", self._options["uci_elo"])
        if limits and not int(limits[1]) <= elo <= int(limits[2]):
            raise InputError(f"{self._engine.name} takes an elo from {limits[1]} to {limits[2]}, not {elo}")
        self._engine.set_option("UCI_LimitStrength", "true")
        self._engine.set_option("UCI_Elo", elo)

    def _send_position(self, history: Sequence[Board]) -> None:
        """With all the moves so far, so that the engine can see repetitions."""
        game = uci_dialect(self._game, history[0])
        if game.chess960 != self._chess960:
            if "uci_chess960" not in self._options:
                raise InputError(f"{self._engine.name} does not play Chess960")
            self._engine.set_option("UCI_Chess960", str(game.chess960).lower())
            self._chess960 = game.chess960
        if not self._history or list(history[: len(self._history)]) != self._history:
            self._moves = []
        self._moves += move_names(game, history[len(self._moves) :])
        self._history = list(history)
        self._engine.set_position(game.fen(history[0]), self._moves)

    def _legal_part(self, position: Board, names: Sequence[str]) -> tuple[Move, ...]:
        moves = []
        with suppress(InputError):
            for name in names:
                moves.append(self._game.parse_move(position, name))
                position = self._game.play(position, moves[-1])
        return tuple(moves)


def _update_figures(figures: dict[str, int], words: Sequence[str]) -> None:
    for name, value in pairwise(words):
        if name in ("depth", "nodes", "cp", "mate") and re.fullmatch(r"[-+]?[0-9]{1,18}", value):
            if name == "cp":
                figures.pop("mate", None)
            figures[name] = int(value)
