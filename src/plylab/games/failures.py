"""Words what goes wrong in a position's methods while a game is being searched, counted or played."""

import dis
import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from plylab.errors import GameError, LimitError, PlylabError, TooManyMovesError
from plylab.sources import is_ours

if TYPE_CHECKING:
    from plylab.games.protocol import Game


def past_limit(game: "Game", kind: type[LimitError], found: str = "") -> LimitError:
    return kind(f"{game.name}: {kind.limit} is {getattr(game, kind.limit):,}, but {found or kind.found}")


@contextmanager
def explained(game: "Game") -> Iterator[None]:
    """Give a broken limit its value, and plain Python the errors that `native.guards` gives compiled code."""
    try:
        yield
    except LimitError as error:
        if error.args:
            raise
        raise past_limit(game, type(error)) from None
    except PlylabError:
        raise
    except (IndexError, ValueError, ArithmeticError) as error:
        methods = {method.__code__ for _, method in inspect.getmembers(type(game.start), inspect.isfunction)}
        place, in_method, call = None, False, error.__traceback__
        while call:
            if not is_ours(call.tb_frame.f_code):
                place, in_method = call, in_method or call.tb_frame.f_code in methods
            call = call.tb_next
        if not (place and in_method):
            raise
        code = place.tb_frame.f_code
        if dis.opname[code.co_code[place.tb_lasti]] in ("STORE_SUBSCR", "STORE_SLICE"):
            raise past_limit(game, TooManyMovesError) from error
        raise GameError(
            f"{code.co_filename}, line {place.tb_lineno}: {type(error).__name__}: {error}"
        ) from error
