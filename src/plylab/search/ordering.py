"""Which move to try first. Alpha-beta prunes most when the best move leads.

From the top, the ranks are: the table's move, promising captures, killers, quiet moves, losing captures.
"""

from typing import Any

import numpy as np

from plylab.games.hooks import history_slot, move_hint
from plylab.games.protocol import Move, Position
from plylab.native.jit import inline
from plylab.native.random import mix
from plylab.search.leaves import evaluate, is_finished
from plylab.search.state import HISTORY_SLOTS, NO_MOVE, State, row
from plylab.search.table import MISSING, Table, bounds, find
from plylab.search.values import INFINITY, final_value

_TABLE_MOVE = 4 << 20
_CAPTURE = 2 << 20
_KILLER = 1 << 20
_MAX_HISTORY = 1 << 14
_HISTORY_STEP = 64
_MAX_HISTORY_STEP = _MAX_HISTORY // 8
_SACRIFICE_DEPTH = 3
_SORTING_DEPTH = 2  # with one ply left, evaluating every child costs more than the search it would order


@inline
def lead_with(state: State, ply: int, count: int, table_move: Move) -> int:
    """Put the table's move first, if it is among the moves. Returns how many moves then have their place."""
    moves, ranks = state.moves[row(state, ply)], state.ranks[row(state, ply)]
    if table_move != NO_MOVE:
        for index in range(count):
            if moves[index] == table_move:
                moves[index], moves[0], ranks[0] = moves[0], table_move, _TABLE_MOVE
                return 1
    return 0


@inline
def rank_moves(
    state: State, table: Table, position: Position, depth: int, ply: int, first: int, count: int
) -> None:
    """Rank the moves from `first` on. This waits until the table's move has failed, for often it does not."""
    moves, ranks = state.moves[row(state, ply)], state.ranks[row(state, ply)]
    if state.sorting and depth >= _SORTING_DEPTH:
        for index in range(first, count):
            ranks[index] = -_likely_value(state, table, position.play(int(moves[index])), ply + 1)
    elif state.hints:
        killers = state.killer_moves[ply, 0], state.killer_moves[ply, 1]
        scores, replies = _histories(state, ply)
        for index in range(first, count):  # a loop with no branch, so that its cache misses overlap
            slot = history_slot(position, int(moves[np.uint64(index)])) & (HISTORY_SLOTS - 1)
            ranks[np.uint64(index)] = int(scores[slot]) + int(replies[slot])
        for index in range(first, count):
            place = np.uint64(index)
            ranks[place] = _rank_unplayed(position, int(moves[place]), killers, int(ranks[place]))
    else:
        for index in range(first, count):
            ranks[index] = -index


@inline
def _likely_value(state: State, table: Table, position: Position, ply: int) -> int:
    """What the table last knew of a position, or else its evaluation."""
    slot = find(state, table, position.key())
    if slot != MISSING:
        lower, upper = bounds(table[slot], ply)
        return upper if upper < INFINITY else lower
    if is_finished(state, position, ply):
        return final_value(position.outcome(), ply)
    return evaluate(state, position)


@inline
def _histories(state: State, ply: int) -> tuple[Any, Any]:
    """How well each quiet move has done: anywhere in the tree, and as a reply to the move just made."""
    just_made = int(state.path[ply - 1]) if ply > 0 else NO_MOVE
    return state.history_scores[ply & 1], state.reply_scores[(mix(just_made) ^ ply & 1) & (HISTORY_SLOTS - 1)]


@inline
def _rank_unplayed(position: Position, move: Move, killers: tuple[Move, Move], history: int) -> int:
    hint = move_hint(position, move)
    if hint:
        return hint + (_CAPTURE if hint > 0 else -_CAPTURE)
    return _KILLER + 1 if move == killers[0] else _KILLER if move == killers[1] else history


@inline
def is_unpromising(rank: int, depth: int) -> bool:
    """Whether nothing speaks for a move of this rank: it is no table move, good capture or killer.

    A losing capture may be a sound sacrifice, if enough plies are left to show it.
    """
    return rank < _KILLER and (rank > -_KILLER or depth < _SACRIFICE_DEPTH)


@inline
def forget_killers(state: State, ply: int) -> None:
    state.killer_moves[ply, 0] = state.killer_moves[ply, 1] = NO_MOVE


@inline
def learn_from_cutoff(state: State, position: Position, depth: int, ply: int, index: int) -> None:
    """A quiet move that refutes one line often refutes others.

    It becomes a killer, tried early among this node's siblings. Its history scores, which hold throughout
    the tree, go up, and those of the quiet moves that failed before it go down.
    """
    moves, ranks = state.moves[row(state, ply)], state.ranks[row(state, ply)]
    move = int(moves[index])
    if move_hint(position, move):
        return
    if state.killers and move != state.killer_moves[ply, 0]:
        state.killer_moves[ply, 1] = state.killer_moves[ply, 0]
        state.killer_moves[ply, 0] = move
    if state.history:
        step = min(_HISTORY_STEP * depth * depth, _MAX_HISTORY_STEP)
        scores, replies = _histories(state, ply)
        for tried in range(index + 1):
            if tried == index or abs(ranks[tried]) <= _KILLER + 1:
                slot = history_slot(position, int(moves[tried])) & (HISTORY_SLOTS - 1)
                target = _MAX_HISTORY if tried == index else -_MAX_HISTORY
                scores[slot] += (target - int(scores[slot])) * step // _MAX_HISTORY
                replies[slot] += (target - int(replies[slot])) * step // _MAX_HISTORY
