"""Lines of an EPD file: a FEN of four to six fields, then operations such as `bm Qg6; id "WAC.001";`.

python-chess reads only strict EPD, and public suites also have move counters, commas and annotated moves.
"""

import re
from pathlib import Path
from typing import NamedTuple

from plylab.errors import InputError
from plylab.games.chess.game import Chess
from plylab.interop.suite import read_lines, warnings_located

_FEN = re.compile(
    r"""(?:fen\s+)?"?
    (?P<fields> [^\s;,"]+ (?:\s+[^\s;,"]+){3} )
    (?P<counters> (?:[ ]+[0-9]{1,9}(?![^\s;,"])){0,2} )
    "?""",
    re.VERBOSE | re.IGNORECASE,
)
# An operation ends at a semicolon, or with its quoted text, in which a semicolon is an ordinary character.
_OPERATION = re.compile(r'([^;"]*)(?:"((?:\\.|[^"\\])*)("?))?')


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
    game = Chess()
    fens = []
    for line in read_lines(path):
        try:
            with warnings_located(line):
                position = game.parse(read_record(line.text)[0])
            if game.result([position]) is not None:
                raise InputError("the game is already over in this position")
        except InputError as error:
            raise InputError(f"{path}, line {line.number}: {error}") from None
        fens.append(game.fen(position))
    return fens
