"""Suites of perft counts, in the many forms that chess programmers have given them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from plylab.errors import InputError
from plylab.games.chess.game import Chess
from plylab.games.protocol import Game
from plylab.interop.epd import split_fen, split_operations
from plylab.interop.suite import PASSED, SKIPPED, Line, SuiteResult, Verdict, run_suite
from plylab.perft.exact import exact_perft
from plylab.text import parse_count

MAX_DEPTH = 64
_NUMBER = r"[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9][0-9_]*"
_COUNT = re.compile(
    rf"[\s,]*(?:d|depth|perft)[\s(]*([0-9]{{1,9}})[\s)=:]+({_NUMBER})(?![^\s,])", re.IGNORECASE
)
_BARE_COUNTS = re.compile(r' *[,;\t][\s0-9,;."]*')
# Only these are passed over, since any other word may be a mistyped count.
_OTHER_OPCODES = re.compile(r"id|[cv][0-9]|ac[dns]|[abdps]m|ce|eco|nic|pv|noop|hmvc|fmvn")
# A mistyped line may give a small count for a great depth. Counting gives up once a tree is this wide.
_RUNAWAY_NODES = 10**8


@dataclass(frozen=True)
class PerftCase:
    position: str | None
    counts: dict[int, int]
    """By depth."""


def has_counts(text: str) -> bool:
    """Whether a line looks like one of a perft suite, of any game."""
    return any(_COUNT.match(part) for part in text.split(";")[1:])


def read_case(game: Game, text: str) -> PerftCase:
    if isinstance(game, Chess):
        fen, rest = split_fen(text)
        return PerftCase(game.fen(game.parse(fen)), _read_counts(rest))
    written, separator, rest = text.partition(";")
    position = written.strip() or None
    game.history(position)
    return PerftCase(position, _read_counts(separator + rest))


def _read_counts(text: str) -> dict[int, int]:
    counts: dict[int, int] = {}
    for depth, nodes in _bare_counts(text) if _BARE_COUNTS.fullmatch(text) else _labelled_counts(text):
        if depth > MAX_DEPTH:
            raise InputError(f"depth {depth} is above the limit of {MAX_DEPTH}")
        if counts.setdefault(depth, nodes) != nodes:
            raise InputError(f"depth {depth} is given two different counts")
    if not counts:
        raise InputError("no perft count, such as `;D1 20`, follows the position")
    return counts


def _bare_counts(text: str) -> Iterator[tuple[int, int]]:
    """`,20,400`, where the place gives the depth and an empty cell leaves one out."""
    row = text.lstrip(" ")
    for depth, cell in enumerate(next(csv.reader([row], delimiter=row[0], skipinitialspace=True))):
        if cell.strip():
            yield depth, parse_count(cell)


def _labelled_counts(text: str) -> Iterator[tuple[int, int]]:
    """`D1 20`, `perft1 20`, `perft 1 20` or `perft 1 = 20`."""
    for opcode, operand in split_operations(text):
        if _OTHER_OPCODES.fullmatch(opcode):
            continue
        rest = f"{opcode} {operand}".strip()
        while rest:
            count = _COUNT.match(rest)
            if not count:
                raise InputError(f"{rest.strip()!r} is not a perft count such as `D1 20`")
            yield int(count[1]), parse_count(count[2])
            rest = rest[count.end() :]


def join_blocks(lines: Iterable[Line]) -> list[Line]:
    """Turn each block of `id`, `epd` and `perft` lines into one line, numbered as its `epd` line."""
    joined: list[Line] = []
    block: int | None = None
    for line in lines:
        keyword, *rest = line.text.split(None, 1)
        keyword = keyword.lower()
        if keyword == "epd" and rest:
            block = len(joined)
            joined.append(Line(line.number, rest[0]))
        elif keyword == "perft" and block is not None and _COUNT.fullmatch(line.text):
            joined[block] = joined[block]._replace(text=f"{joined[block].text};{line.text}")
        else:
            block = block if keyword == "perft" else None
            if keyword != "id":
                joined.append(line)
    return joined


def _judge(game: Game, max_nodes: int, case: PerftCase) -> Verdict:
    wanted = {depth: nodes for depth, nodes in case.counts.items() if nodes <= max_nodes}
    if not wanted:
        return SKIPPED
    deepest = max(wanted)
    for depth in range(min(1, *wanted), deepest + 1):
        found = exact_perft(game, depth, position=case.position, hash_mb=0, force=True).nodes
        if found != wanted.get(depth, found):
            return Verdict(f"depth {depth}: expected {wanted[depth]:,}, found {found:,}")
        if found > max(max_nodes, _RUNAWAY_NODES):
            return Verdict(f"depth {deepest}: expected {wanted[deepest]:,}, but depth {depth} has {found:,}")
    return PASSED


def check_counts(
    game: Game,
    path: str | Path,
    lines: Iterable[Line],
    max_nodes: int,
    progress: Callable[[float], None] | None,
) -> SuiteResult:
    """A position passes if all its counts up to `max_nodes` are right, and is skipped if it has none."""
    judge = partial(_judge, game, max_nodes)
    return run_suite(path, join_blocks(lines), partial(read_case, game), judge, progress)
