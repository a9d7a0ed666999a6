"""Expectimax, and Ballard's Star1 and Star2, which bring alpha-beta's pruning to the throws of the dice.

Values run from `LOSS` (-1) to `WIN` (1) for the side to move. Every function keeps `alphabeta`'s contract:
a result inside the window is exact, and one outside it is a bound. Depth counts moves, never rolls.
"""

from typing import Any, NamedTuple

import numpy as np

from plylab.games.dice import DicePosition
from plylab.games.protocol import LOSS, MAX_EVALUATION, WIN, Move, MoveBuffer
from plylab.native.jit import inline, kernel, pasted
from plylab.search.chance_table import ChanceTable, applies, entry_for, reach_of, store
from plylab.search.leaves import evaluate, is_finished
from plylab.search.limits import count_move, visit
from plylab.search.moves import list_moves, shuffle, take_next
from plylab.search.state import HORIZON, State, row

NOTE = np.dtype([("floor", np.float64), ("favourite", np.int64)])
"""Of one roll at one ply: the least it is known to be worth, and the move that last did best with it."""


class Memory(NamedTuple):
    notes: Any
    table: ChanceTable


ALL_MOVES, PROBE, OTHER_MOVES = range(3)
_BELOW_ANY_VALUE = LOSS - 1.0
_ROUNDING = 1e-12  # a narrower window could not tell an upper bound from a lower one


@kernel
def best_value(
    state: State,
    memory: Memory,
    position: DicePosition,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
    part: int,
    roll: int,
) -> float:
    """The value of the best move, the dice having fallen as `roll`.

    Star2 comes here twice: to `PROBE` one promising move, and later, if it must, for the `OTHER_MOVES`.
    """
    visit(state, ply)
    count = list_moves(state, position, ply)
    if count == 0:
        return float(position.outcome())
    moves, note = state.moves[row(state, ply)], memory.notes[ply, roll]
    if ply == 0:
        shuffle(moves, count, state.seed)
        state.variations[0, 0] = moves[0]
    if state.sorting:
        count = _shortlist(state, position, depth, ply, count, part, note.favourite)

    best = _BELOW_ANY_VALUE
    for index in range(count):
        count_move(state, index + (part == OTHER_MOVES))
        child = position.play(moves[index])
        value = -_value_after_move(state, memory, child, depth - 1, ply + 1, -beta, -alpha)
        if value > best and (value > alpha or part != OTHER_MOVES):
            note.favourite = moves[index]
            if ply == 0:
                state.variations[0, 0] = moves[index]
        best = max(best, value)
        if state.pruning:
            alpha = max(alpha, value)
            if alpha >= beta - _ROUNDING:
                return max(best, beta)
    return best


@pasted
def _value_after_move(
    state: State, memory: Memory, position: DicePosition, depth: int, ply: int, alpha: float, beta: float
) -> float:
    if depth > 0 and position.roll_count() == 0:
        return best_value(state, memory, position, depth, ply, alpha, beta, ALL_MOVES, 0)
    visit(state, ply)
    if depth == 0:
        if _has_ended(state, position, ply):
            return float(position.outcome())
        state.reach = HORIZON
        return evaluate(state, position) / MAX_EVALUATION

    key = position.key()
    entry = entry_for(memory.table, key)
    settled = entry.lower >= min(beta, entry.upper) or entry.upper <= alpha
    if state.table and settled and applies(state, entry, key, depth):
        state.table_hits += 1
        state.reach = max(state.reach, reach_of(entry, ply))
        return entry.upper if entry.upper <= alpha else entry.lower
    reach_elsewhere, state.reach = state.reach, ply
    mean = _mean_of_rolls(state, memory, position, depth, ply, alpha, beta)
    lower, upper = mean if mean > alpha else float(LOSS), mean if mean < beta else float(WIN)
    store(state, entry, key, depth, ply, lower, upper)
    state.reach = max(state.reach, reach_elsewhere)
    return mean


@pasted
def _mean_of_rolls(
    state: State, memory: Memory, position: DicePosition, depth: int, ply: int, alpha: float, beta: float
) -> float:
    """The mean lies between `least` and `most`, and each roll that is looked at brings them closer."""
    least, most = float(LOSS), float(WIN)

    # Star2: a roll is worth at least what any one of its moves gives. That alone often reaches beta.
    for roll in range(position.roll_count()):
        floor = float(LOSS)
        if state.sorting:
            chance, rolled = position.roll_chance(roll), position.after_roll(roll)
            enough = min(floor + (beta - least) / chance, WIN)
            floor = best_value(state, memory, rolled, depth, ply, floor, enough, PROBE, roll)
            least += chance * (floor - LOSS)
            if least >= beta - _ROUNDING:
                return max(least, beta)
        memory.notes[ply, roll].floor = floor

    # Star1: stop once the other rolls cannot bring the mean inside the window, however they turn out.
    part = OTHER_MOVES if state.sorting else ALL_MOVES
    for roll in range(position.roll_count()):
        chance, rolled = position.roll_chance(roll), position.after_roll(roll)
        value = floor = memory.notes[ply, roll].floor
        if floor < WIN - _ROUNDING:
            too_little = max(WIN - (most - alpha) / chance, floor)
            enough = min(floor + (beta - least) / chance, WIN)
            value = max(floor, best_value(state, memory, rolled, depth, ply, too_little, enough, part, roll))
        least += chance * (value - floor)
        most -= chance * (WIN - value)
        if state.pruning and least >= beta - _ROUNDING:
            return max(least, beta)
        if state.pruning and most <= alpha + _ROUNDING:
            return min(most, alpha)
    return least


@inline
def _shortlist(
    state: State, position: DicePosition, depth: int, ply: int, count: int, part: int, favourite: Move
) -> int:
    """Put the moves of this part at the front of the list, the most promising first, and count them."""
    moves, ranks = state.moves[row(state, ply)], state.ranks[row(state, ply)]
    if part == OTHER_MOVES:
        moves[_index_of(moves, count, favourite)] = moves[count - 1]
        count -= 1
    elif part == PROBE and depth == 1 and _index_of(moves, count, favourite) < count:
        # Ranking would cost as much as searching. What did best after a sibling move is a free guess.
        moves[0] = favourite
        return 1
    wanted = 1 if part == PROBE else count
    if count > 1 and (depth > 1 or part == PROBE):
        for index in range(count):
            visit(state, ply + 1)
            ranks[index] = -_guess(state, position.play(moves[index]), ply + 1)
        for index in range(wanted):
            take_next(moves, ranks, index, count)
    return wanted


@inline
def _guess(state: State, position: DicePosition, ply: int) -> int:
    if _has_ended(state, position, ply):
        return position.outcome() * MAX_EVALUATION
    return evaluate(state, position)


@inline
def _has_ended(state: State, position: DicePosition, ply: int) -> bool:
    return position.roll_count() == 0 and is_finished(state, position, ply)


@inline
def _index_of(moves: MoveBuffer, count: int, move: Move) -> int:
    for index in range(count):
        if moves[index] == move:
            return index
    return count
