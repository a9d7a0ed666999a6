"""Holds a game to the protocol: what it declares, how it plays in plain Python, and how it compiles."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from plylab.games.checks.compiled import compare_with_compiled, compile_methods
from plylab.games.checks.declarations import check_declarations
from plylab.games.checks.faults import plain_errors
from plylab.games.checks.playouts import Playouts
from plylab.games.protocol import Game, Move, fits_compiled_code

_POSITIONS_BEFORE_COMPILING = 50


def checked_positions(game: Game, playouts: int, seed: int) -> Iterator[tuple[Any, list[Move]]]:
    """Each position of some random games with its moves, or a `GameError` at the first broken rule."""
    check_declarations(game)
    with plain_errors(game.start.moves.__code__.co_filename):
        games, compiled = Playouts(game, seed), fits_compiled_code(game)
        steps = (step for _ in range(playouts) for step in games.playout())
        # Plain Python goes first: its errors are clearer, and it checks the bounds of buffers.
        first_steps = list(islice(steps, _POSITIONS_BEFORE_COMPILING))
        if compiled:
            compile_methods(game)
        for position, moves in chain(first_steps, steps):
            if compiled:
                compare_with_compiled(game, position, moves)
            yield position, moves
