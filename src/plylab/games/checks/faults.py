"""Turns what goes wrong in a game's code into a line or two that name the file and the line."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from plylab.errors import GameError, PlylabError

NOT_A_WORD = "not a signed 64-bit integer (plylab.word and plylab.shift_left make such ones)"


def fault_in(function: Callable[..., object], complaint: str) -> GameError:
    code = function.__code__
    return GameError(f"{code.co_filename}, line {code.co_firstlineno}: {code.co_name}() {complaint}")


@contextmanager
def plain_errors(file: str) -> Iterator[None]:
    """Report an exception by the last line of `file` that it passed through."""
    try:
        yield
    except PlylabError:
        raise
    except SyntaxError as error:
        line = f", line {error.lineno}" if error.lineno else ""
        raise GameError(f"{error.filename or file}{line}: {type(error).__name__}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        lines = [
            line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file
        ]
        line = f", line {lines[-1]}" if lines else ""
        raise GameError(f"{file}{line}: {type(error).__name__}: {error}") from error


def shown(position: Any) -> str:
    return f"({', '.join(f'{field}={value}' for field, value in position._asdict().items())})"
