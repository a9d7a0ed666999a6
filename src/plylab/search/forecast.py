"""A forecast that tells at once when a search with no budget is hopeless."""

from math import log10
from random import Random
from statistics import median

from plylab.games.protocol import Game, Position

_WALKS = 9
_MARGIN = 20
"""By Markov's inequality, under one median in 25,000 is that many times the size of the full tree."""


def needs_more_than(nodes: int, game: Game, position: Position, *, pruning: bool, table: bool) -> bool:
    """Whether a search to the end is all but sure to visit more than `nodes` positions.

    The product of the numbers of moves along a random game estimates the tree's leaves (Knuth, 1975).
    Pruning leaves at best about the square root of them. What a table saves, only the game can say.
    """
    if game.least_nodes_to_end(position) > nodes:
        return True
    if table:
        return False
    chance = Random(0)
    digits = median(_digits_of_leaves(game, position, chance) for _ in range(_WALKS))
    return (digits / 2 if pruning else digits) > log10(_MARGIN * nodes)


def _digits_of_leaves(game: Game, position: Position, chance: Random) -> float:
    digits = 0.0
    while moves := game.legal_moves(position):
        digits += log10(len(moves))
        position = game.play(position, chance.choice(moves))
    return digits
