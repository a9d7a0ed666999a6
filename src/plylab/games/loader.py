"""From a game's written name to its `Game`."""

from pathlib import Path

from plylab.games.protocol import Game
from plylab.games.registry import built_in_game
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
    return built_in_game(str(spec))
