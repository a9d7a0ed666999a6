"""A person at the keyboard, or a script that pipes in one move a line."""

import codecs
import io
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from importlib import import_module

from plylab.agents.base import Agent, make_agent
from plylab.agents.spec import AgentSpec
from plylab.errors import InputError, PlylabError
from plylab.games.protocol import Game, Position
from plylab.search.result import SearchResult

_MOVES_LISTED = 100


class QuitError(PlylabError):
    """The person left, or the input ran out, before the game was over."""


class UndoError(Exception):
    """The person wants their last move back."""


class HumanAgent(Agent):
    """Unless `play_game` hosts it, it draws the board itself, talks on standard error and cannot undo."""

    def __init__(self, game: Game, spec: AgentSpec) -> None:
        if sys.stdin is None:
            raise InputError("a human needs standard input, and it is closed")
        self.hosted = False
        self.prompt = "Your move: "
        self._game = game
        if sys.stdin.isatty():
            with suppress(ImportError):
                import_module("readline")  # gives `input` its arrow keys

    def choose(self, history: Sequence[Position], seed: int) -> SearchResult:
        position = history[-1]
        if not self.hosted:
            self._say(self._game.render(position))
        while True:
            line = self._read_line()
            try:
                if not self._obey(line.lower(), history, seed):
                    return SearchResult(self._game.parse_move(position, line))
            except InputError as error:
                self._say(str(error))

    def close(self) -> None:
        if "_adviser" in vars(self):
            self._adviser.close()

    @cached_property
    def _adviser(self) -> Agent:
        return make_agent(self._game, self._game.default_opponent)

    def _obey(self, word: str, history: Sequence[Position], seed: int) -> bool:
        """Carry out `word` if it is a command, and tell whether it was."""
        position = history[-1]
        if word in ("quit", "exit"):
            raise QuitError("the game was left unfinished")
        if word == "undo":
            raise UndoError if self.hosted else InputError("undo works in `plylab play` only")
        if word == "hint":
            self._say(f"Hint: {self._game.move_name(position, self._adviser.choose(history, seed).move)}")
        elif word == "moves":
            legal = self._game.legal_moves(position)
            names = [self._game.move_name(position, move) for move in sorted(legal)[:_MOVES_LISTED]]
            self._say(", ".join(names + [f"... ({len(legal):,} in all)"] * (len(legal) > len(names))))
        elif word in ("help", "?"):
            self._say(instructions(self._game, position))
        else:
            return False
        return True

    def _read_line(self) -> str:
        """The next line that is neither blank nor a comment."""
        _settle_piped_encoding()
        while True:
            try:
                if self.hosted and sys.stdin.isatty():
                    line = input(self.prompt)
                else:
                    print(self.prompt * sys.stdin.isatty(), end="", file=sys.stderr, flush=True)
                    line = input()
            except EOFError:
                if sys.stdin.isatty():
                    self._say("")
                raise QuitError("the input ended before the game did") from None
            except UnicodeDecodeError:
                raise QuitError("the input is not text") from None
            if line := line.partition("#")[0].replace("\0", "").lstrip("\N{BYTE ORDER MARK}").strip():
                return line

    def _say(self, text: str) -> None:
        print(text, file=sys.stdout if self.hosted else sys.stderr, flush=True)


def _settle_piped_encoding() -> None:
    """Read a script however it was saved. It may be written as the game goes, so it is not read whole."""
    stream = sys.stdin
    if isinstance(stream, io.TextIOWrapper) and stream.errors != "replace" and not stream.isatty():
        mark = stream.buffer.peek(2)[:2] if isinstance(stream.buffer, io.BufferedReader) else b""
        encoding = "utf-16" if mark in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8"
        with suppress(io.UnsupportedOperation):  # something else has begun to read it
            stream.reconfigure(encoding=encoding, errors="replace", newline=None)


def instructions(game: Game, position: Position) -> str:
    legal = sorted(game.legal_moves(position))
    example = f" such as {game.move_name(position, legal[len(legal) // 2])}" if legal else ""
    return f"Type a move{example}, or one of: moves, hint, undo, quit."
