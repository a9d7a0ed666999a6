"""What can be said of a position without searching it.

A win scores one more than the discs its winner would still have had to play: 22 - k with the k-th disc
on 7x6. A draw scores 0, and a loss the negative of the opponent's win.
"""

from plylab.games.connect4.bitboards import Shape, column_cells, has_four, odd_rows, playable
from plylab.games.connect4.board import Board
from plylab.native.bits import Bitboard, lowest_index, popcount, without_lowest, wrapping_subtract
from plylab.native.jit import inline

UNBOUNDED = 32
"""Beyond every score."""

# What makes a move worth trying early. The unit is one column nearer the centre.
_THREAT = 8  # for each threat that the mover then holds
_FORCING = 4  # the opponent has to block at once
_SPENDS_A_THREAT = -16  # it lets the opponent block a threat that could have waited


@inline
def win_score(board: Board, plies: int) -> int:
    """The score of a win with the disc played `plies` from now, or 0 if the board is full by then."""
    return max(0, (popcount(board.empty()) - plies) // 2 + 1)


@inline
def safe_moves(board: Board, their_threats: Bitboard) -> Bitboard:
    """The cells to play in that do not let the opponent win at once."""
    moves = playable(board.shape(), board.filled())
    must_block = moves & their_threats
    if must_block:
        moves = 0 if without_lowest(must_block) else must_block
    return moves & ~(their_threats >> 1)


@inline
def promise(board: Board, cell: Bitboard, before: Bitboard, after: Bitboard, their_threats: Bitboard) -> int:
    """How early to try a move, given the mover's threats `before` and `after` it."""
    shape = board.shape()
    column = lowest_index(cell) // (shape.rows + 1)
    return (
        _THREAT * popcount(after & ~(their_threats << 1))  # one just above theirs never comes into play
        + _FORCING * (after & playable(shape, board.filled() | cell) != 0)
        + _SPENDS_A_THREAT * (before & cell << 1 != 0)
        + min(column, shape.columns - 1 - column)
    )


@inline
def pairing_bound(board: Board, their_threats: Bitboard) -> int:
    """The most the mover can score if the opponent simply answers each move by taking its partner cell.

    Each column's empty cells are paired downwards, from the top or from a threat of the opponent's, where
    the game would end. The opponent gets the upper cell of every pair, and cells left over at the foot of
    columns are paired with each other. If the mover has no four even with all the rest, they cannot win.
    These are the Claimeven, Baseinverse and odd-threat rules of Victor Allis's thesis (1988).
    """
    shape, empty = board.shape(), board.empty()
    feet = playable(shape, board.filled())
    waiting = their_threats & ~feet
    upper_cells = odd_rows(shape) if shape.rows & 1 else shape.cells ^ odd_rows(shape)
    if popcount(empty) & 1:
        # One cell would have no partner, unless a threat in one of the other rows cuts a column short.
        out_of_step = waiting & _below(shape, waiting & upper_cells)
        if not out_of_step:
            return UNBOUNDED
        upper_cells ^= column_cells(shape, lowest_index(out_of_step) // (shape.rows + 1))
    ceilings = waiting & upper_cells
    reachable = empty & _below(shape, ceilings)
    claimed = reachable & upper_cells & ~feet
    if has_four(shape, board.mine | reachable ^ claimed):
        return UNBOUNDED
    if ceilings:  # the opponent wins before the cells above are used, and half of those are to spare
        return -popcount((empty ^ reachable) & upper_cells)
    return -1 if has_four(shape, board.theirs | claimed) else 0


@inline
def _below(shape: Shape, marks: Bitboard) -> Bitboard:
    """The cells under the lowest mark of each column, and the whole of a column with none."""
    marks |= shape.bottom << shape.rows
    return wrapping_subtract(marks, shape.bottom) & ~marks
