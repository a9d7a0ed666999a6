"""Reads, checks and writes FEN, with Shredder's and X-FEN's spellings of castling rights.

It loads no numba, so the config is held to the same checks as the commands. int 0 is a1 for both sides.
"""

import re
import warnings
from itertools import product
from typing import NamedTuple

from plylab.errors import IllegalError, InputError
from plylab.games.chess.spec import MAX_PIECES

START_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
FILES = "abcdefgh"
_CLASSICAL_RIGHTS = {"K": (4, 7), "Q": (4, 0), "k": (60, 63), "q": (60, 56)}  # the king's and rook's squares
_Right = tuple[int, int]


class Setup(NamedTuple):
    """What a FEN says."""

    cells: str
    """One letter or dot for each square, from a1 to h8."""
    black_to_move: bool
    castling_rooks: frozenset[int]
    en_passant: str
    halfmove_clock: int
    move_number: int


def write_fen(setup: Setup) -> str:
    ranks = "/".join(setup.cells[start : start + 8] for start in range(56, -1, -8))
    placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), ranks)
    side, castling = "wb"[setup.black_to_move], _write_castling(setup.cells, setup.castling_rooks)
    return f"{placement} {side} {castling} {setup.en_passant} {setup.halfmove_clock} {setup.move_number}"


def read_fen(text: str, chess960: bool = False) -> Setup:
    """Refuse what cannot be played, and warn of rights that are dropped. Trailing fields may be left out."""
    fields = (START_FEN if text.strip().lower() == "startpos" else text).split()
    if not 2 <= len(fields) <= 6:
        raise InputError(
            f"a FEN has 2 to 6 fields, as in {START_FEN!r}, but {text[:120]!r} has {len(fields)}"
        )
    placement, side, castling, en_passant, clock, number = fields + ["-", "-", "0", "1"][len(fields) - 2 :]
    cells, black = _read_placement(placement), side.lower() == "b"
    if side.lower() not in ("w", "b"):
        raise InputError(f"the side to move in a FEN is w or b, not {side!r}")
    if not re.fullmatch(r"[0-9]{1,9} [0-9]{1,9}", f"{clock} {number}"):
        raise InputError(f"a FEN ends with two move counters such as '0 1', not '{clock} {number}'")
    _check_material(cells)
    rooks = _read_castling(cells, castling, chess960)
    if _attacks_black_king(cells[::-1].swapcase() if black else cells):
        raise IllegalError("the side that is not to move is in check")
    return Setup(
        cells, black, rooks, _read_en_passant(cells, black, en_passant), int(clock), max(int(number), 1)
    )


def is_start(text: str) -> bool:
    """Whether this is the start, however it is written."""
    return read_fen(text) == read_fen(START_FEN)


def searchable(text: str) -> str:
    """The FEN of a position with a move to choose."""
    import chess  # slow to import, but unlike our own rules it needs no numba

    board = chess.Board(write_fen(read_fen(text)))
    if board.is_game_over() or board.is_fifty_moves():
        raise InputError(f"the game is already over in {text!r}")
    return board.fen()


def _attacks_black_king(cells: str) -> bool:
    rank, file = divmod(cells.index("k"), 8)
    for up, right in product(range(-2, 3), repeat=2):
        points = ((rank + up * steps, file + right * steps) for steps in range(1, 8))
        line = "".join(cells[8 * row + column] for row, column in points if 0 <= row < 8 and 0 <= column < 8)
        diagonal = r"\.*[BQ]|K|P" if up < 0 else r"\.*[BQ]|K"
        attacker = {1: r"\.*[RQ]|K", 2: diagonal, 5: "N"}.get(up**2 + right**2)
        if attacker and re.match(attacker, line):
            return True
    return False


def _read_placement(placement: str) -> str:
    if stray := re.search(r"[^pnbrqkPNBRQK1-8/]", placement):
        raise InputError(f"{stray[0]!r} in a FEN's board is neither a piece nor a count of 1 to 8 squares")
    ranks = placement.removesuffix("/").split("/")
    if len(ranks) != 8:
        raise InputError(f"a FEN's board has 8 ranks between slashes, not {len(ranks)}")
    cells = ""
    for number, rank in enumerate(reversed(ranks), start=1):
        row = re.sub(r"\d", lambda gap: "." * int(gap[0]), rank)
        if len(row) != 8:
            raise InputError(f"rank {number} of the FEN has {len(row)} squares, not 8")
        cells += row
    return cells


def _check_material(cells: str) -> None:
    for colour, letters in (("White", "PNBRQK"), ("Black", "pnbrqk")):
        kings, pieces = cells.count(letters[-1]), sum(map(cells.count, letters))
        if kings != 1:
            raise IllegalError(f"{colour} has {kings} kings" if kings else f"{colour} has no king")
        if pieces > MAX_PIECES:
            raise IllegalError(
                f"too much material: {colour} has {pieces} pieces, and the limit is {MAX_PIECES}"
            )
    if "p" in (cells[:8] + cells[56:]).lower():
        raise IllegalError("a pawn stands on a back rank")


def _read_castling(cells: str, field: str, chess960: bool) -> frozenset[int]:
    if not re.fullmatch(r"[-KQkqA-Ha-h]{1,8}", field):
        raise InputError(f"{field!r} is not a FEN's castling field, such as KQkq, HAha or -")
    claims = {letter: _claimed_right(cells, letter) for letter in field if letter != "-"}
    chess960 = chess960 or not claims.keys() <= _CLASSICAL_RIGHTS.keys() or _are_mirrored(claims)
    granted: dict[tuple[int, bool], int] = {}  # one rook on each side of each king
    for letter, right in claims.items():
        if right is None:
            warnings.warn(f"castling right {letter} is dropped: its king or rook has moved", stacklevel=3)
        elif not chess960 and right != _CLASSICAL_RIGHTS[letter]:
            advice = "If this is Chess960, write the rook's file instead, or name the game chess:960"
            warnings.warn(
                f"castling right {letter} is dropped: its king or rook has moved. {advice}", stacklevel=3
            )
        elif granted.setdefault((right[0], right[1] > right[0]), right[1]) != right[1]:
            warnings.warn(
                f"castling right {letter} is dropped: another rook has it on that wing", stacklevel=3
            )
    return frozenset(granted.values())


def _claimed_right(cells: str, letter: str) -> _Right | None:
    """The king and rook that a letter means in Chess960, where K and Q stand for the outermost rooks."""
    first, king_letter, rook_letter = (0, "K", "R") if letter.isupper() else (56, "k", "r")
    king, wing = cells.index(king_letter), letter.lower()
    if not first <= king < first + 8:
        return None
    if wing in FILES:
        candidates = range(first + FILES.index(wing), first + FILES.index(wing) + 1)
    else:
        candidates = range(first + 7, king, -1) if wing == "k" else range(first, king)
    return next(((king, rook) for rook in candidates if cells[rook] == rook_letter), None)


def _are_mirrored(claims: dict[str, _Right | None]) -> bool:
    """Whether both colours' claims fit one Chess960 start. That tells X-FEN from a stale KQkq."""
    files = {(letter.lower(), right[0] % 8, right[1] % 8) for letter, right in claims.items() if right}
    wings, king_files = {wing for wing, _, _ in files}, {king for _, king, _ in files}
    both_colours = len({letter.isupper() for letter in claims}) == 2
    return both_colours and all(claims.values()) and len(king_files) == 1 and len(wings) == len(files)


def _write_castling(cells: str, rooks: frozenset[int]) -> str:
    """KQkq where that can mean nothing else, and otherwise the rooks' files."""
    squares = [rook for rook in (*range(7, -1, -1), *range(63, 55, -1)) if rook in rooks]
    letters = {right: letter for letter, right in _CLASSICAL_RIGHTS.items()}
    rights = [(cells.index("K" if rook < 8 else "k"), rook) for rook in squares]
    if all(right in letters for right in rights):
        return "".join(letters[right] for right in rights) or "-"
    return "".join(FILES[rook].upper() if rook < 8 else FILES[rook % 8] for rook in squares)


def _read_en_passant(cells: str, black: bool, field: str) -> str:
    if field == "-":
        return field
    if not re.fullmatch(r"[a-hA-H][1-8]", field):
        raise InputError(f"{field!r} is not a FEN's en passant field, such as e3 or -")
    file = cells[FILES.index(field[0].lower()) :: 8]
    if (field[1], file[1:4]) == ("3", "..P") if black else (field[1], file[4:7]) == ("6", "p.."):
        return field.lower()
    warnings.warn(f"en passant square {field} is dropped: no pawn has just passed it", stacklevel=3)
    return "-"
