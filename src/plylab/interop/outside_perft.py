"""Asks another program for its perft counts, move by move."""

import re
from collections.abc import Sequence
from contextlib import closing
from typing import Protocol, TypeAlias

from plylab.agents.engine_process import EngineError, EngineExitedError, EngineProcess

PROTOCOLS = ("auto", "uci", "perftree")
Divide: TypeAlias = list[tuple[str, int]]
"""A list, since a faulty program may give a move twice."""

# Wider than the board, so that a move off its edge is reported as invented.
_MOVE_LINE = re.compile(r"(?:info string )?([a-z]\d[a-z]\d[a-z]?)[\s:=-]+(\d{1,60})", re.IGNORECASE)
_TOTAL_LINE = re.compile(
    r"(?:info (?:string )?)?(?:total(?: nodes)?|nodes(?: searched)?)[\s:=]+(\d{1,60})(?:\s.*)?|(\d{1,60})",
    re.IGNORECASE,
)


class OutsidePerft(Protocol):
    def divide(self, fen: str, moves: Sequence[str], depth: int) -> Divide: ...

    def close(self) -> None: ...


class _UciPerft:
    """One process that answers `position` and `go perft`, as Stockfish does."""

    def __init__(self, command: str, timeout: float, chess960: bool) -> None:
        self._engine, self._timeout = EngineProcess(command), timeout
        try:
            self._engine.greet(timeout, chess960=chess960)
        except BaseException:
            self.close()
            raise

    def divide(self, fen: str, moves: Sequence[str], depth: int) -> Divide:
        self._engine.set_position(fen, moves)
        self._engine.send(f"go perft {depth}")
        return _read_divide(self._engine, _question(fen, moves, depth), self._timeout)

    def close(self) -> None:
        self._engine.close()


class _ScriptPerft:
    """perftree's convention: a new process for each count, run as `SCRIPT DEPTH FEN [MOVES]`."""

    def __init__(self, command: str, timeout: float, why: str = "") -> None:
        self._command, self._timeout, self._why = command, timeout, why

    def divide(self, fen: str, moves: Sequence[str], depth: int) -> Divide:
        arguments = [str(depth), fen, *([" ".join(moves)] if moves else [])]
        with closing(EngineProcess(self._command, arguments)) as script:
            script.end_input()
            try:
                counts = _read_divide(script, _question(fen, moves, depth), self._timeout)
            except EngineError as error:
                raise EngineError(f"{self._why}{error}") from None
        self._why = ""
        return counts

    def close(self) -> None:
        """Nothing outlives a count."""


def connect(command: str, protocol: str, timeout: float, chess960: bool) -> OutsidePerft:
    """With `auto`, a program that exits instead of answering `uci` is taken for a perftree script."""
    if protocol == "perftree":
        return _ScriptPerft(command, timeout)
    try:
        return _UciPerft(command, timeout, chess960)
    except EngineExitedError as error:
        if protocol == "uci":
            raise
        return _ScriptPerft(command, timeout, why=f"{error}.\nRun as a perftree script, ")


def _question(fen: str, moves: Sequence[str], depth: int) -> str:
    return f"perft {depth} of {fen}" + (f" after {' '.join(moves)}" if moves else "")


def _read_divide(engine: EngineProcess, question: str, timeout: float) -> Divide:
    counts: Divide = []
    for line in engine.lines(f"the total for {question}", timeout):
        if move := _MOVE_LINE.fullmatch(line):
            counts.append((move[1].lower(), int(move[2])))
        elif total := _TOTAL_LINE.fullmatch(line):
            stated, listed = int(total[1] or total[2]), sum(count for _, count in counts)
            if stated != listed:
                raise EngineError(
                    f"{engine.name} gives {stated:,} for {question}, but its lines of the form "
                    f"`e2e4: 20` add up to {listed:,}"
                )
            break
        elif line.lower().startswith(("bestmove", "unknown command")):
            raise EngineError(f"{engine.name} does not know `go perft`: it answered {line!r}")
    return counts
