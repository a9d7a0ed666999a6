"""Chess and Chess960."""

from plylab.text import split_spec


def is_chess(game: str) -> bool:
    """Told from the name, so that asking loads none of the rules."""
    return split_spec(game)[0] == "chess"
