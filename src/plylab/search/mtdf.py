"""Plaat's MTD(f): close in on the value with null windows alone. The table makes the repeats cheap."""

from dataclasses import replace

from plylab.games.protocol import Position
from plylab.native.jit import kernel
from plylab.search.deepening import Iteration
from plylab.search.nodes import Search
from plylab.search.pv import complete_pv
from plylab.search.score import INFINITY, Score, revised
from plylab.search.state import State
from plylab.search.table import ORDERED


@kernel
def mtdf(search: Search[int], state: State, root: Position, depth: int, last: Iteration[int]) -> Score[int]:
    """The first guess is the last iteration's value."""
    guess, lower, upper, pv_end = Score(last.value, 0), -INFINITY, INFINITY, 0
    while lower < upper:
        beta = max(guess.value, lower + 1)
        guess = revised(guess, search(state, root, depth, 0, beta - 1, beta))
        if guess.value >= beta:
            lower, pv_end = guess.value, state.stack[0].pv_end  # only a search that fails high names a move
        else:
            upper = guess.value
    state.stack[0].pv_end = pv_end
    complete_pv(state, root, depth)
    return Score(lower, guess.proof_ply)


MTDF = replace(ORDERED, driver=mtdf)
