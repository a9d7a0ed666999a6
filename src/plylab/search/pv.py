"""The principal variation: the line that both sides are expected to play.

Row `ply` of `state.pv` holds the best line from that ply on, up to the `pv_end` of the ply's frame.
"""

from plylab.games.protocol import Move, Position
from plylab.native.hints import assume, never_inline
from plylab.native.jit import inline, kernel
from plylab.search.nodes import list_moves
from plylab.search.state import MAX_PV, State
from plylab.search.transposition import probe


@inline
def update_pv(state: State, ply: int, move: Move) -> None:
    """The best line from here is now `move`, followed by the best line of the child just searched."""
    assume(ply >= 0)
    if ply < MAX_PV:
        state.pv[ply, ply] = move
        state.stack[ply].pv_end = end = min(state.stack[ply + 1].pv_end, MAX_PV)
        if end > ply + 1:
            _copy_line(state, ply, end)


@kernel
def _copy_line(state: State, ply: int, end: int) -> None:
    never_inline()
    for later in range(ply + 1, end):
        state.pv[ply, later] = state.pv[ply + 1, later]


@kernel
def complete_pv(state: State, position: Position, depth: int) -> None:
    """A table hit cuts the root's line short. Continue it with the moves that the table remembers."""
    root = state.stack[0]
    for ply in range(min(depth, MAX_PV)):
        if ply == root.pv_end:
            known = probe(state, position.key(), depth - ply, ply)
            # A game may give symmetric positions one key, so the move need not be legal here.
            if not known.applies or known.move not in state.moves[: list_moves(state, position, 0)]:
                return
            state.pv[0, ply] = known.move
            root.pv_end += 1
        position = position.play(int(state.pv[0, ply]))


@inline
def keep_pv(state: State) -> None:
    """Save the root's line from the next iteration, which may be broken off."""
    state.best_line_length = state.stack[0].pv_end
    for ply in range(state.best_line_length):
        state.best_line[ply] = state.pv[0, ply]


@inline
def keep_any_move(state: State) -> None:
    """With not even one depth finished: the best move so far, or else the one being tried."""
    state.best_line[0] = state.pv[0, 0] if state.stack[0].pv_end > 0 else state.stack[0].move
    state.best_line_length = 1
