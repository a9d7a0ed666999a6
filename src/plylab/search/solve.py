"""Alpha-beta to the end of the game, as a proof: its table holds whole positions, so none are confused.

A row of the table is one word, which packs the two bounds, the plies left and the depth, and then the
position's fields. Rows come in pairs, as in `transposition`.

Repetitions need no test: a side that cannot win within `max_plies` has at best a draw.
"""

import numpy as np

from plylab.games.hooks import is_drawn
from plylab.games.protocol import Game, Position
from plylab.native.bits import multiply_high
from plylab.native.jit import inline, kernel, pasted
from plylab.native.memory import Words
from plylab.native.random import hash_words
from plylab.native.records import array_at
from plylab.search.algorithm import Algorithm
from plylab.search.leaves import final_score, is_finished
from plylab.search.nodes import Search, generate_moves, make_move, search_child, visit
from plylab.search.pv import update_pv
from plylab.search.score import DRAWN, INFINITY, WON, WORST, Score, best_of, moved_away
from plylab.search.state import State
from plylab.search.transposition import bounds

_WORD = np.dtype(np.int64)


@kernel
def solve(state: State, position: Position, depth: int, ply: int, alpha: int, beta: int) -> Score[int]:
    """The contract is `alphabeta`'s."""
    visit(state, ply)
    if depth == 0 or (ply > 0 and is_drawn(position)):
        return final_score(position, ply) if is_finished(state, position, ply) else DRAWN
    if alpha >= WON - ply:  # a quicker win than any from here is known
        return Score(alpha, ply)
    plies_left = 0 if state.always_ends else depth  # only with cycles does the value depend on them
    row = _row_for(state, position, depth)
    lower, upper = _known_bounds(row, position, plies_left, ply)
    if ply > 0 and (lower >= beta or upper <= alpha or lower == upper):
        return Score(lower if lower >= beta else upper, ply)
    moves = generate_moves(state, position, ply)
    if len(moves) == 0:
        return final_score(position, ply)

    best, window = WORST, (alpha, beta)
    for move in moves:
        child = make_move(state, position, move, ply)
        score = search_child(solve, state, child, depth - 1, ply + 1, alpha, beta)
        best = best_of(best, score)
        if score.value > alpha:
            alpha = score.value
            update_pv(state, ply, move)
        if alpha >= beta:
            break
    lower, upper = _known_bounds(row, position, plies_left, 0)
    least, most = bounds(best.value, window, ply)
    _store(row, position, plies_left, depth, max(lower, least), min(upper, most))
    return best


@kernel
def _one_pass(search: Search[int], state: State, root: Position, depth: int) -> Score[int]:
    return search(state, root, depth, 0, -INFINITY, INFINITY)


@pasted
def _row_for(state: State, position: Position, depth: int) -> Words:
    """The row that holds the position, or else the one that it may take."""
    width = 1 + len(position)
    table = array_at(state.table_address, width * state.table_slots, _WORD)
    pair = table[2 * width * multiply_high(hash_words(position), state.table_slots >> 1) :]
    first, second = pair[:width], pair[width : 2 * width]
    if _holds(first, position):
        return first
    return second if _holds(second, position) or first[0] >> 48 > depth else first


@inline
def _holds(row: Words, position: Position) -> bool:
    differences = 0
    for index, word in enumerate(position):
        differences |= row[1 + index] ^ word
    return differences == 0 and row[0] != 0


@inline
def _known_bounds(row: Words, position: Position, plies_left: int, ply: int) -> tuple[int, int]:
    if not _holds(row, position) or row[0] >> 32 & 0xFFFF != plies_left:
        return -INFINITY, INFINITY
    lower, upper = int(row[0] & 0xFFFF) - INFINITY, int(row[0] >> 16 & 0xFFFF) - INFINITY
    return moved_away(lower, ply), moved_away(upper, ply)


@inline
def _store(row: Words, position: Position, plies_left: int, depth: int, lower: int, upper: int) -> None:
    row[0] = lower + INFINITY | upper + INFINITY << 16 | plies_left << 32 | depth << 48
    for index, word in enumerate(position):
        row[1 + index] = word


class _Solve(Algorithm):
    def entry_bytes(self, game: Game) -> int:
        return _WORD.itemsize * (1 + len(game.start))


SOLVE = _Solve(solve, _one_pass, has_table=True)
