"""What the `full` evaluation sees of a position. `tools/fit_chess_evaluation.py` fits a weight to each input.

A *placement* is a number for one piece on one square, as one player sees it:

    bit  9            8..6    5..0
         the enemy's  kind    square, from that player's side, flipped to put its king on the kingside

The kinds are the six pieces and the passed pawn.
"""

from typing import TypeAlias

from plylab.games.chess.attacks import Square, down, their_pawn_attacks
from plylab.games.chess.mobility import Mobility
from plylab.games.chess.moves import BISHOP, KNIGHT, PAWN, QUEEN, ROOK
from plylab.games.chess.rules import Rules
from plylab.native.bits import Bitboard, lowest_index, popcount, shift_right, swap_bytes
from plylab.native.jit import inline

Planes: TypeAlias = tuple[Bitboard, Bitboard, Bitboard, Bitboard]

PLACEMENTS = 1024
PRESSURES = 12
INPUTS = PLACEMENTS + 2 * PRESSURES
STAGES = 4
OPENING_PHASE = 24
LEADS = ("pawn", "knight", "bishop", "rook", "queen", "knight move", "diagonal move", "straight move")
_ENEMY, _TURNED, _FLIPPED = 512, 56, 7
_ROOK_PHASE, _QUEEN_PHASE = 2, 4  # a knight or a bishop counts 1


@inline
def planes_of(board: Rules) -> Planes:
    """For each of a placement's upper four bits, the squares where it is set."""
    passed = _passed_pawns(board) | swap_bytes(_passed_pawns(board.pass_turn()))
    bishops, rooks = board.pieces(BISHOP), board.pieces(ROOK)
    return (
        board.knights | rooks | board.kings,
        bishops | rooks | passed,
        board.pieces(QUEEN) | board.kings | passed,
        board.theirs,
    )


@inline
def placements(board: Rules, planes: Planes, square: Square) -> tuple[int, int]:
    """The piece on this square as the mover sees it, and as the opponent does."""
    piece = (
        (planes[0] >> square & 1)
        | (planes[1] >> square & 1) << 1
        | (planes[2] >> square & 1) << 2
        | (planes[3] >> square & 1) << 3
    )
    placement = piece << 6 | square
    return (
        placement ^ _flip(board.kings & board.mine),
        placement ^ _flip(board.kings & board.theirs) ^ _TURNED ^ _ENEMY,
    )


@inline
def pressure_inputs(own: Mobility, other: Mobility) -> tuple[int, int]:
    """Two more inputs for each player: its pressure on the other king, and that on its own."""
    return (
        PLACEMENTS + min(own.pressure, PRESSURES - 1),
        PLACEMENTS + PRESSURES + min(other.pressure, PRESSURES - 1),
    )


@inline
def leads_of(board: Rules, mine: Mobility, theirs: Mobility) -> tuple[int, ...]:
    """How many more the mover has of each of `LEADS`."""
    return (
        board.lead(PAWN),
        board.lead(KNIGHT),
        board.lead(BISHOP),
        board.lead(ROOK),
        board.lead(QUEEN),
        mine.leaps - theirs.leaps,
        mine.diagonal - theirs.diagonal,
        mine.straight - theirs.straight,
    )


@inline
def phase_of(board: Rules) -> int:
    """Counts down from `OPENING_PHASE` to 0 as the pieces leave the board."""
    minors = popcount(board.knights | board.pieces(BISHOP))
    majors = _ROOK_PHASE * popcount(board.pieces(ROOK)) + _QUEEN_PHASE * popcount(board.pieces(QUEEN))
    return min(minors + majors, OPENING_PHASE)


@inline
def stage_of(board: Rules) -> int:
    """One of `STAGES`, by the number of men on the board."""
    return (popcount(board.mine | board.theirs) - 1) >> 3


@inline
def _flip(king: Bitboard) -> int:
    return 0 if lowest_index(king) & 4 else _FLIPPED


@inline
def _passed_pawns(board: Rules) -> Bitboard:
    held_up = down(board.pawns) | their_pawn_attacks(board.pawns & board.theirs)
    held_up |= shift_right(held_up, 8)
    held_up |= shift_right(held_up, 16)
    return board.pawns & board.mine & ~(held_up | shift_right(held_up, 32))
