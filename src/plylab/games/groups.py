"""How a game hands over the moves of a vector of positions: in groups, such as one piece's."""

from plylab.games.protocol import Position

CLASSES = 4
GROUP_ROWS = 1 + CLASSES + 1
"""A group's code, its moves of each class, and its other moves."""
MAX_GROUPS = 128


def walks_abreast(root: Position) -> bool:
    """Whether the game lists groups, by a hook written for its rules and not for a base class's."""
    for owner in type(root).__mro__:
        if "list_abreast" in vars(owner):
            return True
        if {"moves", "play"} & vars(owner).keys():
            break
    return False
