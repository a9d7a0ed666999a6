"""Where the search ends: finished games, draws by rule, the evaluation, and quiescence."""

from plylab.games.hooks import captures, in_check, is_drawn, is_over, move_hint, reversible_plies, rough_value
from plylab.games.protocol import DRAW, MAX_EVALUATION, Position
from plylab.native.jit import inline, kernel
from plylab.search.limits import count_move, visit
from plylab.search.moves import list_moves, take_next
from plylab.search.state import HORIZON, MAX_PAST, State, row
from plylab.search.values import INFINITY, final_value

_SHORTEST_CYCLE = 2


@kernel
def evaluate(state: State, position: Position) -> int:
    state.evaluations += 1
    return max(-MAX_EVALUATION, min(position.evaluate(state.heuristic), MAX_EVALUATION))


@inline
def stand(state: State, position: Position, ply: int, checked: bool, alpha: int, beta: int) -> int:
    """The evaluation, or a cheaper bound on it if that already falls outside the window. In check, none.

    One move seldom changes much of what the rough value overlooks, so that part is taken from the ply before.
    """
    if not state.futility:
        return -INFINITY if checked else evaluate(state, position)
    state.overlooked[ply] = overlooked = -state.overlooked[ply - 1] if ply > 0 else 0
    if checked:
        return -INFINITY
    rough, error = rough_value(position, state.heuristic)
    least, most = rough + overlooked - error, rough + overlooked + error
    if ply > 0 and (least >= beta or most <= alpha):
        return least if least >= beta else most
    value = evaluate(state, position)
    state.overlooked[ply] = value - rough
    return value


@kernel
def is_finished(state: State, position: Position, ply: int) -> bool:
    return is_over(position, state.moves[row(state, ply)])


@kernel
def note_key(state: State, position: Position, ply: int) -> int:
    """The position's key, kept so that later ones can be compared with it. The past has negative plies."""
    key = position.key()
    state.keys[MAX_PAST + ply] = key
    return key


@inline
def is_draw_by_rule(state: State, position: Position, ply: int) -> bool:
    """Whether the game's own rule or a repetition draws.

    A position may come a third time before the rules call it a draw. But a line that repeats within the
    search can be repeated again, so there the second time is enough.
    """
    if is_drawn(position):
        return not is_finished(state, position, ply)  # a mate on the last move allowed still counts
    span = min(reversible_plies(position), ply + state.known_past)
    if span < _SHORTEST_CYCLE:
        return False
    key, seen_before = note_key(state, position, ply), False
    for earlier in range(ply - _SHORTEST_CYCLE, ply - span - 1, -2):
        if state.keys[MAX_PAST + earlier] == key:
            if earlier > 0 or seen_before:
                return True
            seen_before = True
    return False


@kernel
def quiesce(state: State, position: Position, ply: int, alpha: int, beta: int) -> int:
    """The value of a position at the horizon, under the same contract as `alphabeta`.

    An evaluation made in the middle of an exchange is worthless. So the mover may either "stand pat" on it
    or try the captures that do not lose material. In check there is no standing pat, and every move is tried.
    """
    moves, ranks = state.moves[row(state, ply)], state.ranks[row(state, ply)]
    if is_over(position, moves):
        return final_value(position.outcome(), ply)
    state.reach = HORIZON
    if is_drawn(position):
        return DRAW
    if not state.quiescence or ply >= state.last_ply:
        return evaluate(state, position)

    checked = in_check(position)
    best = stand(state, position, ply, checked, alpha, beta)
    if best >= beta:
        return best
    count = list_moves(state, position, ply) if checked else captures(position, moves)
    for index in range(count):
        ranks[index] = move_hint(position, int(moves[index]))

    for index in range(count):
        move = take_next(moves, ranks, index, count)
        if not checked and ranks[index] < 0:
            break
        count_move(state, index)
        state.path[ply] = move
        visit(state, ply + 1)
        best = max(best, -quiesce(state, position.play(move), ply + 1, -beta, -max(alpha, best)))
        if best >= beta:
            break
    return best
