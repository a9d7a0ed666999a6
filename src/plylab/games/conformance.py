"""The random-playout test that every game passes, built in or a user's."""

from dataclasses import dataclass
from pathlib import Path

from plylab.errors import InputError
from plylab.games.checks import checked_positions
from plylab.games.loader import load_game
from plylab.games.protocol import Game, fits_compiled_code


@dataclass(frozen=True)
class GameCheck:
    """How much of a game `check_game` saw."""

    playouts: int
    positions: int
    most_moves: int
    """To set beside `Game.max_moves`."""
    compiled: bool
    """False for a size that does not fit compiled code, which is then checked in plain Python alone."""


def check_game(game: str | Path | Game, *, playouts: int = 20, seed: int = 0) -> GameCheck:
    """Play random games, and raise an `InputError` that names the method at the first broken rule.

    In every position: the limits hold, moves are distinct and their names read back, positions with one key
    play alike, evaluations and outcomes are in range, the probabilities of the rolls sum to 1, faster forms
    of a method agree with the plain one, and compiled code agrees with plain Python.
    """
    if playouts < 1:
        raise InputError(f"playouts must be at least 1, not {playouts}")
    game = load_game(game)
    positions = most_moves = 0
    for _, moves in checked_positions(game, playouts, seed):
        positions += 1
        most_moves = max(most_moves, len(moves))
    return GameCheck(playouts, positions, most_moves, fits_compiled_code(game))
