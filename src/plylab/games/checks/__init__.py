"""Holds a game to the protocol: what it declares, how it plays in plain Python, and how it compiles."""

import math
from dataclasses import dataclass
from itertools import chain, islice

from plylab.games.checks.compiled import compare_with_compiled, compile_methods
from plylab.games.checks.declarations import check_declarations
from plylab.games.checks.faults import plain_errors
from plylab.games.checks.keys import suspects
from plylab.games.checks.playouts import Playouts
from plylab.games.failures import explained
from plylab.games.protocol import Game, fits_compiled_code
from plylab.native.positions import key as default_key

_POSITIONS_BEFORE_COMPILING = 50


@dataclass(frozen=True)
class GameCheck:
    """How much of a game `check_game` saw."""

    playouts: int
    positions: int
    most_moves: int
    """To set beside `Game.max_moves`."""
    compiled: bool
    """False for a size that does not fit compiled code, which is then checked in plain Python alone."""


def run_checks(
    game: Game, playouts: int, seed: int, strict: bool, enough_moves: float = math.inf
) -> GameCheck:
    """Play random games, and raise a `GameError` at the first broken rule.

    `strict` adds a search for keys that collide, and goes to `TurnWatch`.
    """
    check_declarations(game)
    with plain_errors(game.start.moves.__code__.co_filename), explained(game):
        games, compiled = Playouts(game, seed), fits_compiled_code(game)
        steps = (step for _ in range(playouts) for step in games.playout())
        # Plain Python goes first: its errors are clearer, and it checks the bounds of buffers.
        first_steps = list(islice(steps, _POSITIONS_BEFORE_COMPILING))
        if compiled:
            compile_methods(game)
        positions = moves_seen = most_moves = 0
        for position, moves in chain(first_steps, steps):
            if compiled:
                compare_with_compiled(game, position, moves)
            positions, moves_seen, most_moves = (
                positions + 1,
                moves_seen + len(moves),
                max(most_moves, len(moves)),
            )
            if moves_seen > enough_moves:
                break
        games.turn_watch.judge(strict)
        if strict and compiled and not game.has_dice and type(game.start).key is not default_key:
            for position in suspects(game, playouts, seed):
                games.check(position)
    return GameCheck(playouts, positions, most_moves, compiled)
