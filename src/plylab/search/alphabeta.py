"""The one search behind every agent from `minimax` to `engine`. Switches in `state` add the techniques."""

from plylab.games.hooks import in_check, is_sacrifice, pass_turn
from plylab.games.protocol import DRAW, Position
from plylab.native.jit import kernel
from plylab.search.leaves import is_draw_by_rule, note_key, quiesce, stand
from plylab.search.limits import count_move, visit
from plylab.search.moves import list_moves, overlook, shuffle, take_next
from plylab.search.ordering import forget_killers, is_unpromising, lead_with, learn_from_cutoff, rank_moves
from plylab.search.selective import (
    depth_after_passing,
    informed_guess,
    is_improving,
    is_safely_ahead,
    is_too_late,
    is_undecided,
    late_move_reduction,
    safe_lead,
    should_try_passing,
)
from plylab.search.state import HORIZON, NO_MOVE, State, row
from plylab.search.table import MISSING, Table, applies, bounds, count_hit, fetch_ahead, find, store
from plylab.search.values import INFINITY, WON, final_value, is_decisive
from plylab.search.variation import extend_variation


@kernel
def alphabeta(
    state: State, table: Table, position: Position, depth: int, ply: int, alpha: int, beta: int
) -> int:
    """Search `depth` plies below a position that is `ply` plies from the root (negamax, fail-soft).

    With v the minimax value at this depth, the result r obeys:

        r <= alpha          v <= r      the mover has something better elsewhere
        alpha < r < beta    v == r
        beta <= r           v >= r      the opponent will avoid this position

    Only `state.selective`, `state.deeper_entries`, `state.ignore` and repetitions bend that contract.

    On a first reading, skip the branches on `state.selective` and `may_prune`, which only a chess-like
    `engine` takes. `state.reach` notes whether a value rests on a guess, so that proofs outlast their depth.
    """
    visit(state, ply)
    if ply > 0 and is_draw_by_rule(state, position, ply):
        state.reach = HORIZON  # it holds for this path only
        return DRAW
    if depth <= 0 or ply >= state.last_ply:
        return quiesce(state, position, ply, alpha, beta)
    if state.selective and alpha >= WON - ply:
        return alpha  # a quicker win than any from here is already known

    key = note_key(state, position, ply)
    fetch_ahead(table, key)
    on_main_line = beta - alpha > 1
    checked = state.selective and in_check(position)
    standing = -INFINITY
    if state.selective:
        standing = stand(state, position, ply, checked, alpha, beta + safe_lead(state, depth))
    state.standings[ply] = standing
    improving = is_improving(state, ply)

    # Transposition table: an earlier visit may settle the question, or at least suggest a move.
    slot, table_move = find(state, table, key) if state.table else MISSING, NO_MOVE
    if slot != MISSING:
        entry = table[slot]
        table_move = entry.move
        lower, upper = bounds(entry, ply)
        settled = lower >= beta or upper <= alpha or lower == upper
        if settled and ply > 0 and applies(state, entry, depth) and not (state.selective and on_main_line):
            count_hit(state, entry, ply)
            return lower if lower >= beta else upper
        standing = informed_guess(standing, lower, upper)

    # Forward pruning: off the main line, a position that looks good enough may be taken on trust.
    may_prune = state.selective and ply > 0 and not (on_main_line or checked) and is_undecided(beta)
    if may_prune:
        state.reach = HORIZON
        if is_safely_ahead(state, depth, standing - beta, improving):
            return standing
        if standing >= beta and should_try_passing(state, position, depth, ply):
            state.path[ply], child_depth = NO_MOVE, depth_after_passing(depth)
            value = -alphabeta(state, table, pass_turn(position), child_depth, ply + 1, -beta, -alpha)
            if value >= beta:
                return beta if is_decisive(value) else value

    # The moves: the table's comes first, and the others are ranked only if it fails.
    count = list_moves(state, position, ply)
    if count == 0:
        return final_value(position.outcome(), ply)
    moves, ranks = state.moves[row(state, ply)], state.ranks[row(state, ply)]
    if ply == 0:
        shuffle(moves, count, state.seed)
    if state.ignore > 0:
        count = overlook(state, key, moves, count)
    placed = lead_with(state, ply, count, table_move) if state.best_first else count
    forget_killers(state, ply + 1)

    reach_elsewhere, state.reach = state.reach, HORIZON if may_prune else ply
    window = (alpha, beta)
    best, best_move = -INFINITY, NO_MOVE
    for index in range(count):
        if index == placed:
            rank_moves(state, table, position, depth, ply, placed, count)
        move = int(moves[index]) if index < placed else take_next(moves, ranks, index, count)
        child = position.play(move)
        child_depth, reduction = depth - 1, 0
        if state.selective:  # a check is searched deeper, and a poor move less deeply or not at all
            if in_check(child):
                child_depth += int(state.extensions and not (may_prune and is_sacrifice(position, move)))
            elif is_unpromising(ranks[index], depth) and not checked:
                if may_prune and not is_decisive(best) and is_too_late(state, depth, index, improving):
                    break
                reduction = late_move_reduction(state, depth, index, ranks[index], on_main_line, improving)

        count_move(state, index)
        state.path[ply] = move
        if state.scouting and index > 0:
            # NegaScout: the first move is probably best, and a null window shows that cheaply.
            value = -alphabeta(state, table, child, child_depth - reduction, ply + 1, -alpha - 1, -alpha)
            if value > alpha and reduction > 0:
                value = -alphabeta(state, table, child, child_depth, ply + 1, -alpha - 1, -alpha)
            if alpha < value < beta:
                value = -alphabeta(state, table, child, child_depth, ply + 1, -beta, -alpha)
        else:
            value = -alphabeta(state, table, child, child_depth, ply + 1, -beta, -alpha)

        if value > max(best, alpha):
            best_move = move
            extend_variation(state, ply, move)
        best = max(best, value)
        if state.pruning:
            alpha = max(alpha, value)
            if alpha >= beta:  # the opponent will not allow this position, so its other moves do not matter
                if state.hints:
                    learn_from_cutoff(state, position, depth, ply, index)
                break

    if state.table:
        store(state, table, key, depth, ply, window, best, best_move)
    state.reach = max(state.reach, reach_elsewhere)
    return best
