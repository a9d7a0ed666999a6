"""Remembers the values of positions that await a roll, as bounds. An entry lasts for one search.

It matters most in endings, where different rolls lead to the same few positions.
"""

import numpy as np

from plylab.games.protocol import LOSS, WIN
from plylab.native.jit import inline
from plylab.native.random import below
from plylab.native.records import Record, array_at
from plylab.search.score import UNPROVEN, Score
from plylab.search.state import State


class Entry(Record):
    key: int
    lower: float
    upper: float
    age: np.int32
    depth: np.int16
    """The depth searched or, if proven, the depth that the proof needed."""
    proven: bool


_ENTRY = Entry.DTYPE


@inline
def probe(state: State, key: int, depth: int, ply: int, alpha: float, beta: float) -> Score[float] | None:
    """The score, if the table settles the question that this window asks."""
    entry = _entry(state, key)
    if not (
        _applies(state, entry, key, depth) and (entry.lower >= min(beta, entry.upper) or entry.upper <= alpha)
    ):
        return None
    state.table_hits += 1
    return Score(entry.upper if entry.upper <= alpha else entry.lower, _proof_ply(entry, ply))


@inline
def store(
    state: State, key: int, depth: int, ply: int, alpha: float, beta: float, score: Score[float]
) -> None:
    """Record what a search with this window found, and keep what still holds of the old bounds."""
    entry, mean, proof_ply = _entry(state, key), score.value, score.proof_ply
    lower, upper = mean if mean > alpha else float(LOSS), mean if mean < beta else float(WIN)
    if _applies(state, entry, key, depth) and (lower == LOSS or upper == WIN):
        lower, upper = max(lower, entry.lower), min(upper, entry.upper)
        proof_ply = max(proof_ply, _proof_ply(entry, ply))
    entry.key, entry.age, entry.lower, entry.upper = key, np.int32(state.age), lower, upper
    entry.proven = proof_ply < UNPROVEN
    entry.depth = np.int16(proof_ply - ply if entry.proven else depth)


@inline
def _entry(state: State, key: int) -> Entry:
    return array_at(state.table_address, state.table_slots, _ENTRY)[below(key, state.table_slots)]


@inline
def _applies(state: State, entry: Entry, key: int, depth: int) -> bool:
    """A deeper guess will not do: the value must be that of a plain search to this very depth."""
    deep_enough = int(entry.depth) <= depth if entry.proven else int(entry.depth) == depth
    return entry.key == key and int(entry.age) == state.age >= state.oldest_age and deep_enough


@inline
def _proof_ply(entry: Entry, ply: int) -> int:
    return ply + int(entry.depth) if entry.proven else UNPROVEN
