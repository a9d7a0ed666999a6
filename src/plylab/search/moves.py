"""A node's list of moves: making it, shuffling it, thinning it out and taking moves from it."""

import numpy as np

from plylab.games.protocol import Move, MoveBuffer, Position
from plylab.native.jit import inline, kernel
from plylab.native.random import advance, below, fraction, mix
from plylab.search.state import State, row


@kernel
def list_moves(state: State, position: Position, ply: int) -> int:
    """Fill this ply's row of `state.moves` with the legal moves, and return their number."""
    return position.moves(state.moves[row(state, ply)])


@inline
def shuffle(moves: MoveBuffer, count: int, seed: int) -> None:
    """Of several equally good moves the first is played, so the order at the root breaks ties."""
    for index in range(1, count):
        seed = advance(seed)
        other = below(seed, index + 1)
        moves[index], moves[other] = moves[other], moves[index]


@inline
def overlook(state: State, key: int, moves: MoveBuffer, count: int) -> int:
    """Drop each move with the chance `ignore`, but never all of them. Returns how many are left.

    The draws depend on the position, so that one search overlooks the same moves whenever it comes by.
    """
    draw, kept = mix(key) ^ state.seed, 0
    for index in range(count):
        draw = advance(draw)
        if fraction(draw) >= state.ignore:
            moves[kept] = moves[index]
            kept += 1
    if kept == 0:
        moves[0] = moves[below(advance(draw), count)]
    return max(kept, 1)


@inline
def take_next(moves: MoveBuffer, ranks: MoveBuffer, index: int, count: int) -> Move:
    """Bring the highest ranked of the untried moves to `index`. After a cutoff the rest need no sorting."""
    highest, best = ranks[index], index
    for place in range(index + 1, count):
        rank = ranks[np.uint64(place)]
        best = place if rank > highest else best
        highest = max(highest, rank)
    moves[index], moves[best] = moves[best], moves[index]
    ranks[index], ranks[best] = ranks[best], ranks[index]
    return int(moves[index])
