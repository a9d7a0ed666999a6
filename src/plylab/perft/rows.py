"""Many positions at once, as the rows of an array: one column for each field."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np
from numba.cpython.unsafe.tuple import tuple_setitem
from numpy.typing import NDArray

from plylab.errors import InputError
from plylab.games.failures import explained
from plylab.games.hooks import without_counters
from plylab.games.protocol import Game, MoveBuffer, Position
from plylab.native.inlining import inline_as
from plylab.native.jit import inline, kernel
from plylab.native.memory import Words

Rows: TypeAlias = NDArray[np.int64]

_BATCH_ROWS = 1 << 14  # small enough to stay in the processor's cache


def check_countable(game: Game) -> None:
    if game.has_dice:
        raise InputError(f"{game.name} has dice, and perft counts only games without chance")
    game.check_compilable()


def as_rows(positions: Iterable[Position]) -> Rows:
    return np.array([without_counters(position) for position in positions], np.int64)


def load_position(like: Position, rows: Rows, row: int) -> Position:
    """The position in `rows[row]`. `like` is any position of the same class."""
    return type(like)(*rows[row].tolist())


def _compile_load_position(like, rows, row):  # type: ignore[no-untyped-def]
    def load(like, rows, row):  # type: ignore[no-untyped-def]
        for field in range(len(like)):
            like = tuple_setitem(like, field, rows[row, field])
        return like

    return load


inline_as(load_position, _compile_load_position)


@inline
def store_position(position: Position, rows: Rows, row: int) -> None:
    for field in range(len(position)):
        rows[row, field] = position[field]


def children_of(game: Game, like: Position, rows: Rows) -> Iterator[tuple[Rows, Words]]:
    """Yields batches of the positions one ply on, in order, each with the number of its parent's row.

    A batch is overwritten by the next.
    """
    room = min(len(rows) * game.max_moves, _BATCH_ROWS + game.max_moves)
    children, parents = np.empty((room, len(like)), np.int64), np.empty(room, np.int64)
    moves, done = np.empty(game.max_moves, np.int64), 0
    while done < len(rows):
        with explained(game):
            done, size = _fill_batch(like, rows, done, moves, children, parents)
        yield children[:size], parents[:size]


@kernel
def _fill_batch(
    like: Position, rows: Rows, row: int, moves: MoveBuffer, children: Rows, parents: Words
) -> tuple[int, int]:
    """Start at `row`. Returns the first row not reached, and the number of children."""
    size = 0
    while row < len(rows) and size + len(moves) <= len(children):
        position = load_position(like, rows, row)
        for index in range(position.moves(moves)):
            store_position(without_counters(position.play(moves[index])), children, size)
            parents[size] = row
            size += 1
        row += 1
    return row, size
