"""Which move to try next. Alpha-beta prunes most when the best move comes first."""

import numpy as np

from plylab.games.hooks import moves_again
from plylab.games.protocol import Move, MoveBuffer, Position
from plylab.native.jit import inline
from plylab.search.leaves import static_score
from plylab.search.score import INFINITY
from plylab.search.state import NO_MOVE, State, ranks_at
from plylab.search.transposition import probe

SORTING_DEPTH = 2  # with one ply left, evaluating every child costs more than the search it would order


@inline
def next_move(
    state: State, position: Position, moves: MoveBuffer, index: int, table_move: Move, depth: int, ply: int
) -> Move:
    """The table's move first. The others are sorted only once it has failed, for often it does not."""
    if state.table_move_first and index == 0:
        bring_to_front(moves, table_move)
    if not state.sorts_by_value or depth < SORTING_DEPTH or moves[index] == table_move:
        return int(moves[index])
    if index == 0 or moves[index - 1] == table_move:
        rank_by_value(state, position, moves, index, ply)
    return pick_best(moves, ranks_at(state, ply), index)


@inline
def bring_to_front(moves: MoveBuffer, move: Move) -> bool:
    """Returns whether it is among the moves."""
    if move != NO_MOVE:
        for index in range(len(moves)):
            if moves[index] == move:
                moves[index], moves[0] = moves[0], move
                return True
    return False


@inline
def rank_by_value(state: State, position: Position, moves: MoveBuffer, first: int, ply: int) -> None:
    """Rank the moves from `first` on by what the table last knew of their children, or else by evaluation."""
    ranks = ranks_at(state, ply)
    for index in range(first, len(moves)):
        move = int(moves[index])
        child = position.play(move)
        known = probe(state, child.key(), 0, ply + 1)
        value = known.upper if known.upper < INFINITY else known.lower
        if value == -INFINITY:
            value = static_score(state, child, ply + 1).value
        ranks[index] = value if moves_again(position, move) else -value


@inline
def pick_best(moves: MoveBuffer, ranks: MoveBuffer, index: int) -> Move:
    """Bring the highest ranked of the untried moves to `index`. After a cutoff the rest need no sorting."""
    highest, best = ranks[index], index
    for place in range(index + 1, len(moves)):
        rank = ranks[np.uint64(place)]
        best = place if rank > highest else best
        highest = max(highest, rank)
    moves[index], moves[best] = moves[best], moves[index]
    ranks[index], ranks[best] = ranks[best], ranks[index]
    return int(moves[index])
