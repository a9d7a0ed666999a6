"""The random-playout test that every game passes, built in or a user's."""

from pathlib import Path

from plylab.errors import InputError
from plylab.games.checks import GameCheck, run_checks
from plylab.games.loader import load_game
from plylab.games.protocol import Game


def check_game(game: str | Path | Game, *, playouts: int = 20, seed: int = 0) -> GameCheck:
    """Play random games, and raise an `InputError` that names the method at the first broken rule.

    In every position: the limits hold, moves are distinct and their names read back, positions with one key
    play alike, evaluations and outcomes are in range, the probabilities of the rolls sum to 1, faster forms
    of a method agree with the plain one, and compiled code agrees with plain Python. A game in
    which a player seems to move twice running must have `moves_again`.
    """
    if playouts < 1:
        raise InputError(f"playouts must be at least 1, not {playouts}")
    return run_checks(load_game(game), playouts, seed, strict=True)
