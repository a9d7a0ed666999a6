"""Checks a game's written name before any job runs. Loading the game itself would need numba."""

from plylab.games.registry import built_in_spec
from plylab.pipeline.config.fields import user_files
from plylab.text import split_spec


def known_game(text: str) -> str:
    """A user's file that exists, or a built-in game that can be searched, in lower case."""
    if user_files(text):
        return text
    if spec := built_in_spec(text):
        spec.check_compilable()
        return spec.name
    name, size, options = split_spec(text)
    head = f"{name}:{size.replace(' ', '')}" if size else name
    return ",".join([head, *map("=".join, options.items())]).lower()
