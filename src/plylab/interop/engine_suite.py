"""A perft suite, counted by another program."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import chess

from plylab.agents.engine_process import EngineError
from plylab.games.chess.game import Chess
from plylab.interop.bisect import Bisection, Descent, root_board
from plylab.interop.epd import read_record, split_fen
from plylab.interop.outside_perft import OutsidePerft
from plylab.interop.perft_suite import join_blocks, read_case
from plylab.interop.suite import PASSED, SKIPPED, Line, SuiteResult, Verdict, run_suite


@dataclass(frozen=True)
class EngineSuiteResult(SuiteResult):
    bisection: Bisection | None
    """Of the first wrong count."""


class _Case(NamedTuple):
    name: str
    root: chess.Board
    counts: dict[int, int]


@dataclass
class _Examiner:
    outside: OutsidePerft
    max_nodes: int
    bisection: Bisection | None = None
    has_answered: bool = False
    is_broken: bool = False

    def judge(self, case: _Case) -> Verdict:
        """An engine that dies or hangs fails this position. The rest are skipped, and the earlier stand."""
        wanted = {depth: nodes for depth, nodes in case.counts.items() if depth and nodes <= self.max_nodes}
        if self.is_broken or not wanted:
            return SKIPPED
        try:
            failure = self._first_failure(case.root, wanted)
        except EngineError as error:
            if not self.has_answered:
                raise
            failure, self.is_broken = str(error), True
        return Verdict(f"{case.name}: {failure}" if case.name else failure) if failure else PASSED

    def _first_failure(self, root: chess.Board, wanted: dict[int, int]) -> str:
        for depth, nodes in sorted(wanted.items()):
            found = sum(count for _, count in self.outside.divide(root, (), depth))
            self.has_answered = True
            if found != nodes:
                failure = f"depth {depth}: expected {nodes:,}, found {found:,}"
                if not self.bisection:
                    self.bisection = Descent(self.outside, root).follow((), depth)
                    if not self.bisection:
                        return f"{failure}. plylab finds the same, so suspect the suite"
                return failure
        return ""


def check_engine(
    game: Chess,
    path: str | Path,
    lines: Iterable[Line],
    outside: OutsidePerft,
    max_nodes: int,
    progress: Callable[[float], None] | None,
) -> EngineSuiteResult:
    def read(text: str) -> _Case:
        case = read_case(game, text)
        root = root_board(Chess().history(case.position)[0], split_fen(text)[0])
        return _Case(read_record(text)[1].get("id", ""), root, case.counts)

    examiner = _Examiner(outside, max_nodes)
    result = run_suite(path, join_blocks(lines), read, examiner.judge, progress)
    return EngineSuiteResult(**vars(result), bisection=examiner.bisection)
