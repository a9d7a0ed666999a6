"""Lines of an EPD file: a FEN of four to six fields, then operations such as `bm Qg6; id "WAC.001";`.

python-chess reads only strict EPD, and public suites also have move counters, commas and annotated moves.
"""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from plylab.arena.openings import Book
from plylab.errors import InputError
from plylab.games.chess.game import Chess
from plylab.interop.suite import Line, read_lines, warnings_located

_FEN = re.compile(
    r"""(?:fen\s+)?"?
    (?P<fields> [^\s;,"]+ (?:\s+[^\s;,"]+){3} )
    (?P<counters> (?:[ ]+[0-9]{1,9}(?![^\s;,"])){0,2} )
    "?""",
    re.VERBOSE | re.IGNORECASE,
)
# An operation ends at a semicolon, or with its quoted text, in which a semicolon is an ordinary character.
_OPERATION = re.compile(r'([^;"]*)(?:"((?:\\.|[^"\\])*)("?))?')
_PLAIN_LINE = re.compile(
    r"((?:[1-8pnbrqkPNBRQK]+/){7}[1-8pnbrqkPNBRQK]+ [wb]) [-A-Za-z]+ [-a-h36]+"
    r"(?: (0|[1-9][0-9]{0,8}) ([1-9][0-9]{0,8}))?(?:;|$| (?=[a-z;]))"
)
_COUNTERS_APART = re.compile(r"hmvc|fmvn", re.IGNORECASE)
_SPLIT_GAP = re.compile(r"[1-8][1-8]")
_LINES_CHECKED_AHEAD = 400


class Operation(NamedTuple):
    opcode: str
    """In lower case."""
    operand: str


def split_fen(line: str) -> tuple[str, str]:
    """The FEN that starts the line, and the rest."""
    fen = _FEN.match(line)
    if not fen or "/" not in fen["fields"]:
        raise InputError(f"{line!r} does not start with a FEN")
    return " ".join((fen["fields"] + fen["counters"]).split()), line[fen.end() :]


def split_operations(text: str) -> list[Operation]:
    operations = []
    for part in _OPERATION.finditer(text):
        plain, quoted, closing = part.groups()
        if quoted is not None and not closing:
            raise InputError(f"a quote is left open in {part[0].strip()!r}")
        if words := plain.strip(" \t,").split(None, 1):
            operand = "".join(words[1:]) + re.sub(r"\\(.)", r"\1", quoted or "")
            operations.append(Operation(words[0].lower(), operand))
    return operations


def read_record(line: str) -> tuple[str, dict[str, str]]:
    """A line's six-field FEN, and its operands by opcode. Those of a repeated opcode are joined."""
    fen, rest = split_fen(line)
    operands: dict[str, str] = {}
    for opcode, operand in split_operations(rest):
        operands[opcode] = f"{operands.get(opcode, '')} {operand}".strip()
    fields = fen.split()
    counters = [operands.get("hmvc", "0"), operands.get("fmvn", "1")]
    return " ".join(fields + counters[len(fields) - 4 :]), operands


def read_openings(path: str | Path) -> list[str]:
    """The FENs of an EPD or FEN file, in order. Any line that no game can start from is an error."""
    return [_opening(path, line) for line in read_lines(path)]


def read_book(path: str | Path) -> Book:
    """The distinct FENs of `read_openings`, without the minutes that reading a large book in full takes."""
    lines = read_lines(path)
    for line in lines[:_LINES_CHECKED_AHEAD]:
        _opening(path, line)
    alike: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        alike[_outline(path, line)].append(line)
    repeats = {line.number for group in alike.values() if len(group) > 1 for line in _repeats(path, group)}
    distinct = [line for line in lines if line.number not in repeats]
    return Book(len(distinct), lambda index: _opening(path, distinct[index]))


def _outline(path: str | Path, line: Line) -> str:
    """The board, the side to move and the counters: the fields that have only one spelling."""
    plain = _PLAIN_LINE.match(line.text)
    if plain and not _SPLIT_GAP.search(plain[1]) and not _COUNTERS_APART.search(line.text, plain.end()):
        return f"{plain[1]} {plain[2] or 0} {plain[3] or 1}"
    try:
        board, side, _castling, _en_passant, clock, number = read_record(line.text)[0].split()[:6]
        board = re.sub(r"[1-8]{2,}", lambda gaps: str(sum(map(int, gaps[0]))), board.removesuffix("/"))
        return f"{board} {side.lower()} {int(clock)} {max(1, int(number))}"
    except ValueError:
        return _opening(path, line)  # which names the fault


def _repeats(path: str | Path, group: list[Line]) -> list[Line]:
    """Those that give the position of an earlier one. Only lines with different rights are read in full."""
    firsts: dict[str, Line] = {}
    for line in group:
        firsts.setdefault(" ".join(split_fen(line.text)[0].split()[2:4]), line)
    if len(firsts) > 1:
        firsts = {_opening(path, line): line for line in reversed(firsts.values())}
    return [line for line in group if line not in firsts.values()]


def _opening(path: str | Path, line: Line) -> str:
    game = Chess()
    try:
        with warnings_located(line):
            position = game.parse(read_record(line.text)[0])
        if game.result([position]) is not None:
            raise InputError("the game is already over in this position")
    except InputError as error:
        raise InputError(f"{path}, line {line.number}: {error}") from None
    return game.fen(position)
