"""Proves that a mate can be forced within so many plies, or that it cannot. The sides must alternate.

Nothing is evaluated and nothing is left out. The attacker needs one move that mates against every defence,
and the defender one move that holds out, so a position is won as soon as one child is lost.
"""

from plylab.games.hooks import count_moves, in_check, is_drawn, is_over, reversible_plies
from plylab.games.protocol import MoveBuffer, Position
from plylab.native.jit import inline, kernel
from plylab.native.random import mix
from plylab.search.nodes import list_moves, visit
from plylab.search.ordering import bring_to_front, pick_best
from plylab.search.score import UNPROVEN, WON, Score
from plylab.search.state import MAX_PAST, NO_MOVE, State, moves_at, ranks_at
from plylab.search.transposition import probe, store


@kernel
def succeeds(state: State, position: Position, depth: int, ply: int, clock_matters: bool) -> bool:
    """With an odd `depth`, whether the mover mates in that many plies. With an even one, whether it survives.

    The past that can draw a line must be summed up in `state.seed`, which sets this search's table entries
    apart from all others. `clock_matters` says whether the fifty-move rule is within reach.
    """
    visit(state, ply)
    attacks, key = depth % 2 == 1, position.key()
    if depth == 0 or is_drawn(position) or _has_occurred_twice(state, position, key, ply):
        return not (attacks or _is_mated(state, position, ply))
    if depth == 1:
        return _mates_at_once(state, position, ply)

    key ^= mix(state.seed + (1 + reversible_plies(position)) * clock_matters)
    goal = WON - (ply + depth) if attacks else 1 - (WON - (ply + depth))  # as a value, for the table
    known = probe(state, key, depth, ply)
    if known.lower >= goal or known.upper < goal:
        return known.lower >= goal

    moves, frame = moves_at(state, ply)[: list_moves(state, position, ply)], state.stack[ply]
    if len(moves) == 0:
        return not (attacks or in_check(position))
    first_unranked = int(bring_to_front(moves, frame.first_killer if depth == 2 else known.move))
    for index in range(len(moves)):
        if index == first_unranked:
            _rank_by_replies(state, position, moves, index, ply)
        move = int(moves[0]) if index < first_unranked else pick_best(moves, ranks_at(state, ply), index)
        if not succeeds(state, position.play(move), depth - 1, ply + 1, clock_matters):
            frame.first_killer = move
            store(state, key, depth, ply, (goal - 1, goal), Score(goal, UNPROVEN), move)
            return True
    store(state, key, depth, ply, (goal - 1, goal), Score(goal - 1, UNPROVEN), NO_MOVE)
    return False


@inline
def _is_mated(state: State, position: Position, ply: int) -> bool:
    return in_check(position) and is_over(position, moves_at(state, ply))


@inline
def _mates_at_once(state: State, position: Position, ply: int) -> bool:
    for move in moves_at(state, ply)[: list_moves(state, position, ply)]:
        if _is_mated(state, position.play(move), ply + 1):
            return True
    return False


@inline
def _has_occurred_twice(state: State, position: Position, key: int, ply: int) -> bool:
    """Up to the root. A shortest mate repeats nothing after it, and so a result holds for every path."""
    times = 0
    for earlier in range(max(ply - reversible_plies(position), -state.known_past), 1):
        times += state.keys[MAX_PAST + earlier] == key
    return times >= 2


@inline
def _rank_by_replies(state: State, position: Position, moves: MoveBuffer, first: int, ply: int) -> None:
    """The fewer replies a move leaves, the likelier it is to work, and the cheaper to try."""
    ranks = ranks_at(state, ply)
    for index in range(first, len(moves)):
        ranks[index] = -count_moves(position.play(int(moves[index])), moves_at(state, ply + 1))
