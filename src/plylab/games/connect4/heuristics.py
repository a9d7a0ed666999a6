"""Guesses at a position's value for the side to move, in order of `CONNECT4_HEURISTICS`."""

from plylab.games.connect4.bitboards import Shape, line_starts, odd_rows, playable, steps
from plylab.games.connect4.spec import CONNECT4_HEURISTICS
from plylab.native.bits import Bitboard, popcount, without_lowest
from plylab.native.jit import inline

_THREATS, _LINES, _CENTRE = map(CONNECT4_HEURISTICS.index, ("threats", "lines", "centre"))

# The unit is one open line.
_PAIR = 1  # more for an open line that already holds two discs
_THREAT = 4  # an empty cell that would complete four
_WELL_PLACED_THREAT = 12  # more for one in a row that its owner gets when the board fills up
_DECIDED = 5000  # the next move or two must end the game; above any sum of the other terms


@inline
def evaluate(shape: Shape, mine: Bitboard, theirs: Bitboard, heuristic: int) -> int:
    if heuristic in (_THREATS, _LINES):
        my_lines, my_threats = _open_lines(shape, mine, theirs)
        their_lines, their_threats = _open_lines(shape, theirs, mine)
        if heuristic == _LINES:
            return my_lines - their_lines
        return my_lines - their_lines + _threat_balance(shape, mine | theirs, my_threats, their_threats)
    if heuristic == _CENTRE:
        return _lines_through(shape, mine) - _lines_through(shape, theirs)
    return 0


@inline
def _open_lines(shape: Shape, discs: Bitboard, blockers: Bitboard) -> tuple[int, Bitboard]:
    """The worth of the lines of four that hold none of `blockers`, and the cells that would complete one."""
    upright, stacked = line_starts(shape.cells ^ blockers, 1), discs & discs >> 1  # these fill from below
    value, threats = popcount(upright) + _PAIR * popcount(upright & stacked), (stacked & discs >> 2) << 3
    for step in steps(shape)[1:]:
        blocked = blockers | blockers >> step
        lines = line_starts(shape.cells, step) & ~(blocked | blocked >> 2 * step)
        either, both = discs | discs >> step, discs & discs >> step
        one_half_full, both_halves_begun = both | both >> 2 * step, either & either >> 2 * step
        value += popcount(lines) + _PAIR * popcount(lines & (one_half_full | both_halves_begun))
        three = lines & one_half_full & both_halves_begun
        three |= three << step
        threats |= three | three << 2 * step
    return value, threats & (shape.cells ^ discs ^ blockers)


@inline
def _threat_balance(shape: Shape, filled: Bitboard, my_threats: Bitboard, their_threats: Bitboard) -> int:
    """Threats, by Victor Allis's rule: odd rows fall to the first player, even rows to the second."""
    open_now = playable(shape, filled)
    if my_threats & open_now:
        return _DECIDED
    must_block = their_threats & open_now
    if without_lowest(must_block) | must_block << 1 & their_threats:  # two at once, or one above the other
        return -_DECIDED
    my_rows = ~odd_rows(shape) if popcount(filled) & 1 else odd_rows(shape)
    well_placed = popcount(my_threats & my_rows) - popcount(their_threats & ~my_rows)
    return _THREAT * (popcount(my_threats) - popcount(their_threats)) + _WELL_PLACED_THREAT * well_placed


@inline
def _lines_through(shape: Shape, discs: Bitboard) -> int:
    """Each disc counts the lines through its cell, blocked or not: on 7x6, from 3 in a corner to 13."""
    value = 0
    for step in steps(shape):
        lines = line_starts(shape.cells, step)
        for place in range(4):
            value += popcount(discs & lines << place * step)
    return value
