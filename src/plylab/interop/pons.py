"""Pascal Pons' test format for Connect Four: on each line, the columns played and then the exact score."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from plylab.errors import InputError
from plylab.games.connect4.board import Board
from plylab.games.connect4.game import ConnectFour
from plylab.games.connect4.solver import ConnectFourSolver
from plylab.interop.suite import PASSED, SuiteResult, Verdict, read_lines, run_suite

_LINE = re.compile(r"(\S*[^\s,;])[\s,;]+([+-]?[0-9]{1,3})[,;]?")


class ScoredPosition(NamedTuple):
    moves: str
    position: Board
    score: int


def parse_line(game: ConnectFour, text: str) -> ScoredPosition:
    fields = _LINE.fullmatch(text.strip().replace("\N{MINUS SIGN}", "-"))
    if not fields:
        raise InputError(f"{text!r} is not the columns played and then a score, such as '4453 -2'")
    return ScoredPosition(fields[1], game.parse(fields[1]), int(fields[2]))


def check_scores(
    game: ConnectFour, path: str | Path, *, progress: Callable[[float], None] | None = None
) -> SuiteResult:
    """Solve every position of the file, and compare the scores."""
    solver = ConnectFourSolver(game)

    def judge(case: ScoredPosition) -> Verdict:
        found = solver.score(case.position)
        if found == case.score:
            return PASSED
        return Verdict(failure=f"{case.moves}: expected {case.score}, found {found}")

    return run_suite(path, read_lines(path), partial(parse_line, game), judge, progress)
