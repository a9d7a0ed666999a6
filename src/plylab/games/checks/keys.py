"""Looks for collisions of a hand-made key, among far more positions than plain Python could visit."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from plylab.games.hooks import moves_again
from plylab.games.protocol import Game, MoveBuffer, Position
from plylab.native.bits import wrapping_add
from plylab.native.jit import inline, kernel
from plylab.native.memory import Words
from plylab.native.random import advance, below, mix

_POSITIONS_PER_PLAYOUT, _MOST_POSITIONS = 2**14, 2**21
_MOVES_PER_POSITION = 32  # on average; a wider game gets a smaller sample
_MOST_PAIRS = 20
_KEY, _FUTURE, _FIELDS = range(3)


def suspects(game: Game, playouts: int, seed: int) -> Iterator[Position]:
    """Pairs of positions, one after the other, that share a key and seem to play differently."""
    start: Any = game.start
    rows = np.empty((min(playouts * _POSITIONS_PER_PLAYOUT, _MOST_POSITIONS), _FIELDS + len(start)), np.int64)
    moves, replies = np.empty((2, game.max_moves), np.int64)
    rows = rows[: _sample(start, game.max_plies, mix(seed), moves, replies, rows)]
    order = np.argsort(rows[:, _KEY])
    clashes = (np.diff(rows[order, _KEY]) == 0) & (np.diff(rows[order, _FUTURE]) != 0)
    for first in np.flatnonzero(clashes)[:_MOST_PAIRS]:
        yield from map(start._make, rows[order[first : first + 2], _FIELDS:].tolist())


@kernel
def _sample(
    start: Position, longest: int, state: int, moves: MoveBuffer, replies: MoveBuffer, rows: Words
) -> int:
    """Write a row for each child along random games, since weak keys confuse positions that are alike."""
    position, plies, size, work = start, 0, 0, 0
    while size < len(rows) and work < _MOVES_PER_POSITION * len(rows):
        count = position.moves(moves)
        for index in range(count):
            if size < len(rows) and work < _MOVES_PER_POSITION * len(rows):
                work += _describe(position.play(moves[index]), replies, rows[size])
                size += 1
        state, work = advance(state), work + 1
        if count > 0 and plies < longest:
            position, plies = position.play(moves[below(state, count)]), plies + 1
        else:
            position, plies = start, 0
    return size


@inline
def _describe(position: Position, moves: MoveBuffer, row: Words) -> int:
    """Its future is its outcome, or else a sum over the keys that follow. Returns the number of moves."""
    count = position.moves(moves)
    future = 0 if count else position.outcome()
    for index in range(count):
        move = moves[index]
        future = wrapping_add(future, mix(mix(position.play(move).key()) ^ moves_again(position, move)))
    row[_KEY], row[_FUTURE] = position.key(), future
    for field in range(len(position)):
        row[_FIELDS + field] = position[field]
    return count
