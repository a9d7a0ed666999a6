"""Principal variation search (Reinefeld's NegaScout): expect the first move to be best."""

from dataclasses import replace

from plylab.games.protocol import Position
from plylab.native.jit import kernel
from plylab.search.leaves import final_score, is_draw
from plylab.search.nodes import generate_moves, make_move, search_child, visit
from plylab.search.ordering import next_move
from plylab.search.pv import update_pv
from plylab.search.quiescence import horizon_score
from plylab.search.score import DRAWN, WORST, Score, best_of, revised
from plylab.search.state import NO_MOVE, State
from plylab.search.table import ORDERED
from plylab.search.transposition import probe, settles, store, table_score


@kernel
def pvs(state: State, position: Position, depth: int, ply: int, alpha: int, beta: int) -> Score[int]:
    """The contract is `alphabeta`'s."""
    visit(state, ply)
    if is_draw(state, position, ply):
        return DRAWN
    if depth == 0:
        return horizon_score(state, position, ply, alpha, beta)
    known = probe(state, position.key(), depth, ply)
    if settles(known, alpha, beta):
        return table_score(state, known, beta)
    moves = generate_moves(state, position, ply)
    if len(moves) == 0:
        return final_score(position, ply)

    best, best_move, window = WORST, NO_MOVE, (alpha, beta)
    for index in range(len(moves)):
        move = next_move(state, position, moves, index, known.move, depth, ply)
        child = make_move(state, position, move, ply)
        if index == 0:
            score = search_child(pvs, state, child, depth - 1, ply + 1, alpha, beta)
        else:  # a null window tells, cheaply, only whether the move beats alpha
            score = search_child(pvs, state, child, depth - 1, ply + 1, alpha, alpha + 1)
            if alpha < score.value < beta:  # it does, so find by how much
                score = revised(score, search_child(pvs, state, child, depth - 1, ply + 1, alpha, beta))
        best = best_of(best, score)
        if score.value > alpha:
            alpha, best_move = score.value, move
            update_pv(state, ply, move)
        if alpha >= beta:
            break
    store(state, known.key, depth, ply, window, best, best_move)
    return best


PVS = replace(ORDERED, search=pvs)
