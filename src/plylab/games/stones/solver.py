"""Which piles are hot (the mover wins), by dynamic programming from the empty pile up."""

from math import isqrt
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from plylab.games.last_move import solution_from
from plylab.games.protocol import Game
from plylab.games.solution import Solution, Solver
from plylab.games.stones.rules import DIVISORS, Pile
from plylab.native.jit import kernel

Flags: TypeAlias = NDArray[np.bool_]
Integers: TypeAlias = NDArray[np.int64]

_PILES_PER_CALL = 2**20  # a few hundredths of a second, so that Ctrl-C is heard
_MOST_TAKES_MARKED = 5000  # past about this many, Fourier transforms beat marking piles one by one
_NONE = 0


class StonesSolver(Solver[Pile]):
    def __init__(self, game: Game[Pile]) -> None:
        self._game = game
        self._hot = np.zeros(0, bool)

    def solve(self, position: Pile) -> Solution:
        if position.stones >= len(self._hot):
            self._hot = hot_piles(self._game, position.stones)
        moves = self._game.legal_moves(position)
        return solution_from(position, moves, ~self._hot[position.stones - np.array(moves, np.int64)])


def hot_piles(game: Game[Pile], largest: int) -> Flags:
    """For each pile from 0 to `largest`, whether the mover wins it under the game's rules."""
    pile = game.start._replace(stones=largest)
    hot = np.zeros(largest + 1, bool)
    if pile.rule == DIVISORS:
        hot[0] = pile.misere
        waiting, behind, partners = np.zeros((3, 1 << isqrt(largest).bit_length()), np.int64)
        for first in range(1, largest + 1, _PILES_PER_CALL):
            _sweep_divisors(hot[: first + _PILES_PER_CALL], first, waiting, behind, partners)
    else:
        takes = np.array(game.legal_moves(pile), np.int64)
        hot[: takes[0] if len(takes) else None] = pile.misere  # the piles that allow no move
        _sweep_takes(hot, takes)
    return hot


def hot_starts_by_formula(largest: int) -> Flags:
    """For each N up to `largest`, whether `stones:N,divides=start` is hot.

    N is cold just when N mod k = 1, k being the least number that does not divide N. docs/impartial.md has
    the proof.
    """
    hot = np.ones(largest + 1, bool)
    undecided, k = np.arange(1, largest + 1), 2
    while len(undecided):
        remainders = undecided % k
        hot[undecided[remainders == 1]] = False
        undecided, k = undecided[remainders == 0], k + 1
    return hot


@kernel
def _sweep_divisors(hot: Flags, first: int, waiting: Integers, behind: Integers, partners: Integers) -> None:
    """Settle the piles from `first` on, trying every divisor of each without a single division.

    Each number up to a pile's square root waits at its next multiple, in a ring of linked lists: `waiting`
    holds their heads and `behind` their links. `partners[d]` is that multiple over d, a divisor too.
    """
    slots = len(waiting) - 1
    root = int(np.sqrt(first - 1)) + 1
    for pile in range(first, len(hot)):
        divisor, waiting[pile & slots] = waiting[pile & slots], _NONE
        if pile == root * root:
            behind[root], partners[root], divisor = divisor, root, root
            root += 1
        all_hot = True
        while divisor != _NONE:
            all_hot &= hot[pile - divisor] & hot[pile - partners[divisor]]
            partners[divisor] += 1
            slot, following = (pile + divisor) & slots, behind[divisor]
            behind[divisor], waiting[slot] = waiting[slot], divisor
            divisor = following
        hot[pile] = not all_hot


def _sweep_takes(hot: Flags, takes: Integers) -> None:
    """Settle a run of piles, given that moves to piles below the run are already marked in `hot`.

    With many takes, all moves from the upper half to a cold pile of the lower are found by one convolution,
    as in David Eppstein's "Faster evaluation of subtraction games". That makes any rule near-linear.
    """
    takes = takes[: np.searchsorted(takes, len(hot))]
    if len(takes) <= _MOST_TAKES_MARKED:
        _mark_from_cold_piles(hot, takes)
        return
    size = 1 << (len(hot) - 1).bit_length()
    lower, upper = hot[: size // 2], hot[size // 2 :]
    _sweep_takes(lower, takes)
    # Sums that wrap around land in the lower half, which is not read.
    spectrum = np.fft.rfft(~lower, size)
    spectrum *= np.fft.rfft(np.bincount(takes), size)
    upper |= np.fft.irfft(spectrum, size)[len(lower) : len(hot)] > 0.5
    _sweep_takes(upper, takes)


@kernel
def _mark_from_cold_piles(hot: Flags, takes: Integers) -> None:
    for pile in range(len(hot)):
        if not hot[pile]:
            for take in takes:
                if pile + take >= len(hot):
                    break
                hot[np.uint64(pile + take)] = True
