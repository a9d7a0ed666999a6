"""Loads a game from a user's Python file, and checks it before any kernel can run on it."""

import copyreg
import inspect
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from functools import partial
from itertools import dropwhile
from pathlib import Path
from types import FunctionType, ModuleType

from plylab.errors import GameError, InputError
from plylab.games.checks import run_checks
from plylab.games.checks.declarations import is_position_class
from plylab.games.checks.faults import fault_in, plain_errors
from plylab.games.protocol import Game, P, with_plain_ints
from plylab.native.jit import inline
from plylab.neighbours import offer_neighbours
from plylab.sources import source_digest
from plylab.text import read_text

# The check at load stops at whichever comes first, so that it takes a small fraction of a second.
_PLAYOUTS_AT_LOAD = 30
_MOVES_AT_LOAD = 4000


def load_user_game(path: Path, argument: str, options: dict[str, str]) -> Game:
    """The one game that the file defines. The file is read afresh each time."""
    file = path.expanduser().resolve()
    if not file.is_file():
        raise InputError(f"there is no game file {path}")
    with redirect_stdout(sys.stderr), plain_errors(str(file)):  # the file's own prints must not spoil --json
        module = _run(file)
        game_class = _only_game(module, path)
        game_class.name = str(path)
        game = game_class.from_spec(argument, options)
        methods = vars(type(getattr(game, "start", None))).values()
        _inline_helpers([*vars(module).values(), *_closed_over(methods)], str(file))
        run_checks(game, _PLAYOUTS_AT_LOAD, seed=0, strict=False, enough_moves=_MOVES_AT_LOAD)
    vars(game)["parse"] = partial(_parse_checked, game, str(file))
    # Another process cannot import the class, so a pickled game is an order to load the file again.
    copyreg.pickle(game_class, lambda _game: (load_user_game, (file, argument, options), {"name": game.name}))
    return game


def _run(file: Path) -> ModuleType:
    # Named by its content: two files never share a name unless they are equal, and no stale bytecode is read.
    module = ModuleType(f"plylab_game_{source_digest(file)}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    offer_neighbours(file)
    code = compile(read_text(file), str(file), "exec", dont_inherit=True)
    exec(code, vars(module))
    if _defines_more_below_a_position(module):
        exec(code, vars(module))  # `@position` keys compiled code by the globals it can see: now, all of them
    return module


def _defines_more_below_a_position(module: ModuleType) -> bool:
    below = dropwhile(lambda item: not is_position_class(item), vars(module).values())
    return not all(map(inspect.isclass, below))


def _only_game(module: ModuleType, path: Path) -> type[Game]:
    games = {
        item
        for item in vars(module).values()
        if isinstance(item, type) and issubclass(item, Game) and item.__module__ == module.__name__
    }
    games -= {base for game in games for base in game.__mro__[1:]}
    if len(games) != 1:
        found = " and ".join(sorted(game.__name__ for game in games)) or "none"
        raise GameError(f"{path} must define one subclass of plylab.Game, but it defines {found}")
    return games.pop()


def _closed_over(items: Iterable[object]) -> set[FunctionType]:
    """The functions that those among `items` close over, directly or not."""
    found: set[FunctionType] = set()
    waiting = list(filter(inspect.isfunction, items))
    while waiting:
        new = (
            set(filter(inspect.isfunction, inspect.getclosurevars(waiting.pop()).nonlocals.values())) - found
        )
        found |= new
        waiting += new
    return found


def _inline_helpers(items: Iterable[object], file: str) -> None:
    """Spare the user `@inline`. A function is compiled only if compiled code calls it."""
    for item in items:
        if inspect.isfunction(item) and item.__code__.co_filename == file:
            inline(item)


def _parse_checked(game: Game[P], file: str, text: str) -> P:
    """No playout can try `parse`, so it is checked when it is used."""
    parse = type(game).parse
    with plain_errors(file):
        position = parse(game, text)
        if type(position) is not type(game.start):
            raise fault_in(parse, f"must return a position, not {position!r}")
        return with_plain_ints(position)
