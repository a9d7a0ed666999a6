"""From a game's written name to its `Game`."""

from importlib import import_module
from pathlib import Path

from plylab.errors import choose
from plylab.games.protocol import Game
from plylab.games.registry import GAME_CLASSES
from plylab.text import split_spec


def load_game(spec: str | Path | Game) -> Game:
    """Make a game from a name such as `connect4:6x5`, `stones:10,divides=start` or `path/to/game.py`."""
    if isinstance(spec, Game):
        return spec
    name, argument, options = split_spec(str(spec))
    if name.lower().endswith(".py"):
        from plylab.games.user_file import load_user_game

        game = load_user_game(Path(name), argument, options)
        game.name = str(spec)
        return game
    name = choose("game", name, GAME_CLASSES)
    module, _, class_name = GAME_CLASSES[name].rpartition(".")
    game_class: type[Game] = getattr(import_module(f"plylab.games.{module}"), class_name)
    return game_class.from_spec(argument, options)
