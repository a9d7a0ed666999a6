"""Alpha-beta: minimax, less the moves that cannot change the choice at the root."""

from plylab.games.protocol import Position
from plylab.native.jit import kernel
from plylab.search.algorithm import Algorithm
from plylab.search.leaves import final_score, is_draw
from plylab.search.nodes import generate_moves, make_move, search_child, visit
from plylab.search.pv import update_pv
from plylab.search.quiescence import horizon_score
from plylab.search.score import DRAWN, WORST, Score, best_of
from plylab.search.state import State


@kernel
def alphabeta(state: State, position: Position, depth: int, ply: int, alpha: int, beta: int) -> Score[int]:
    """The mover is already sure of `alpha`, and the opponent can hold it to `beta`.

    With v the minimax value, the result r obeys (fail-soft):

        r <= alpha          v <= r      the mover has something better elsewhere
        alpha < r < beta    v == r
        beta <= r           v >= r      the opponent will avoid this position
    """
    visit(state, ply)
    if is_draw(state, position, ply):
        return DRAWN
    if depth == 0:
        return horizon_score(state, position, ply, alpha, beta)
    moves = generate_moves(state, position, ply)
    if len(moves) == 0:
        return final_score(position, ply)

    best = WORST
    for move in moves:
        child = make_move(state, position, move, ply)
        score = search_child(alphabeta, state, child, depth - 1, ply + 1, alpha, beta)
        best = best_of(best, score)
        if score.value > alpha:
            alpha = score.value
            update_pv(state, ply, move)
        if alpha >= beta:  # the opponent will not allow this position, so its other moves do not matter
            break
    return best


ALPHABETA = Algorithm(alphabeta)
