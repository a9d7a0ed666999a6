"""Minimax, in negamax form: a position is worth as much as its best move."""

from plylab.games.protocol import Position
from plylab.native.jit import kernel
from plylab.search.algorithm import Algorithm
from plylab.search.leaves import final_score, is_draw
from plylab.search.nodes import for_parent, generate_moves, make_move, visit
from plylab.search.pv import update_pv
from plylab.search.quiescence import horizon_score
from plylab.search.score import DRAWN, INFINITY, WORST, Score, best_of
from plylab.search.state import State


@kernel
def minimax(state: State, position: Position, depth: int, ply: int) -> Score[int]:
    """Search `depth` plies below a position that is `ply` plies from the root."""
    visit(state, ply)
    if is_draw(state, position, ply):
        return DRAWN
    if depth == 0:
        return horizon_score(state, position, ply, -INFINITY, INFINITY)
    moves = generate_moves(state, position, ply)
    if len(moves) == 0:
        return final_score(position, ply)

    best = WORST
    for move in moves:
        child = make_move(state, position, move, ply)
        score = for_parent(child, minimax(state, child.position, depth - 1, ply + 1))
        if score.value > best.value:
            update_pv(state, ply, move)
        best = best_of(best, score)
    return best


MINIMAX = Algorithm(minimax, prunes=False)
