"""Checks a game's written name before any job runs. Loading the game itself would need numba."""

from plylab.errors import InputError, choose
from plylab.games.impartial import ChompSpec, CoinsSpec, StonesSpec
from plylab.games.registry import GAME_CLASSES, read_connect4_size
from plylab.pipeline.config.fields import user_files
from plylab.text import split_spec

_IMPARTIAL: dict[str, type[StonesSpec | CoinsSpec | ChompSpec]] = {
    "stones": StonesSpec,
    "coins": CoinsSpec,
    "chomp": ChompSpec,
}


def known_game(text: str) -> str:
    """A user's file that exists, or a built-in game that can be searched, in lower case."""
    if user_files(text):
        return text
    name, size, options = split_spec(text)
    name = choose("game", name, GAME_CLASSES)
    if name in _IMPARTIAL:
        _IMPARTIAL[name].read(size, options).check_compilable()
    elif name == "connect4":
        read_connect4_size(size, options)
    elif options:
        raise InputError(f"{name} takes no options")
    elif size and name == "chess":
        choose("variant of chess", size, ("960",))
    elif size:
        raise InputError(f"{name} takes no size")
    head = f"{name}:{size.replace(' ', '')}" if size else name
    return ",".join([head, *map("=".join, options.items())]).lower()
