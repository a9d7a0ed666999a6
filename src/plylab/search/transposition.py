"""The transposition table: for each position, bounds on its value and the best move found.

Entries come in pairs that share a cache line. The first keeps the deepest recent search, the second
whatever came last (Thompson and Condon's two-level scheme).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plylab.games.protocol import Move
from plylab.native.bits import multiply_high
from plylab.native.jit import inline, pasted
from plylab.native.memory import prefetch
from plylab.native.random import mix
from plylab.native.records import Record, array_at
from plylab.search.score import INFINITY, UNPROVEN, Score, moved_away
from plylab.search.state import NO_MOVE, State

_MISSING = -1
_WORTH_KEEPING = 2  # plies by which an entry must be deeper to outlast a reduced search of its position


class Entry(Record):
    key: int
    move: Move
    age: int
    lower: np.int16
    """Wins and losses count their plies from this position, not from the root."""
    upper: np.int16
    depth: np.int16
    """The depth searched or, if proven, the depth that the proof needed."""
    proven: bool
    selective: bool


class Probe(NamedTuple):
    """What the table knows of a position. If it knows nothing, the bounds are infinite."""

    key: int
    move: Move
    lower: int
    upper: int
    proof_ply: int
    applies: bool
    """Whether the bounds hold at the depth asked. The root must find its move, so there they never do."""


_ENTRY = Entry.DTYPE


@inline
def probe(state: State, key: int, depth: int, ply: int) -> Probe:
    slot = _find(state, key)
    if slot == _MISSING:
        return Probe(key, NO_MOVE, -INFINITY, INFINITY, UNPROVEN, False)
    entry = _entries(state)[slot]
    applies = entry.depth == depth or (entry.proven if entry.depth < depth else state.deeper_entries)
    lower, upper = moved_away(int(entry.lower), ply), moved_away(int(entry.upper), ply)
    proof_ply = min(ply + int(entry.depth), UNPROVEN - 1) if entry.proven else UNPROVEN
    return Probe(key, int(entry.move), lower, upper, proof_ply, applies and ply > 0)


@inline
def settles(known: Probe, alpha: int, beta: int) -> bool:
    """Whether the table answers the question that this window asks."""
    return known.applies and (known.lower >= beta or known.upper <= alpha or known.lower == known.upper)


@inline
def table_score(state: State, known: Probe, beta: int) -> Score[int]:
    state.table_hits += 1
    return Score(known.lower if known.lower >= beta else known.upper, known.proof_ply)


@inline
def bounds(value: int, window: tuple[int, int], ply: int) -> tuple[int, int]:
    """What a search with this window has shown, as it is stored. A value outside it is only a bound."""
    alpha, beta = window
    stored = moved_away(value, -ply)
    return stored if value > alpha else -INFINITY, stored if value < beta else INFINITY


@inline
def store(
    state: State, key: int, depth: int, ply: int, window: tuple[int, int], score: Score[int], move: Move
) -> None:
    lower, upper = bounds(score.value, window, ply)
    proven = score.proof_ply < UNPROVEN
    if proven:
        depth = score.proof_ply - ply

    table, slot = _entries(state), _find(state, key)
    if slot == _MISSING:
        slot = _first_slot(state, key)
        slot += int(table[slot].age == state.age and table[slot].depth > depth)
    else:  # keep what still holds of the earlier entry
        old = table[slot]
        if state.selective and old.age == state.age and old.depth > depth + _WORTH_KEEPING and not proven:
            return
        if move == NO_MOVE:
            move = old.move
        same_question = old.proven == proven and (proven or old.depth == depth)
        if same_question and old.lower <= upper and lower <= old.upper:
            lower, upper, depth = max(lower, old.lower), min(upper, old.upper), max(depth, old.depth)

    entry = table[slot]
    entry.key, entry.move, entry.age, entry.selective = key, move, state.age, state.selective
    entry.lower, entry.upper, entry.depth, entry.proven = lower, upper, depth, proven


@inline
def prefetch_entry(state: State, key: int) -> None:
    """Let the processor load the position's entries while it does other work."""
    prefetch(_entries(state), _first_slot(state, key))


@inline
def _find(state: State, key: int) -> int:
    first = _first_slot(state, key)
    for slot in range(first, first + 2):
        entry = _entries(state)[slot]
        if entry.key == key and entry.age >= state.oldest_age and entry.selective == state.selective:
            return slot
    return _MISSING


@inline
def _first_slot(state: State, key: int) -> int:
    return 2 * multiply_high(mix(key), state.table_slots >> 1)


@pasted
def _entries(state: State) -> NDArray[np.record]:
    return array_at(state.table_address, state.table_slots, _ENTRY)
