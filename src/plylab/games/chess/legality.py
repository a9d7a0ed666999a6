"""Where each of the mover's pieces may go. Checks and pins become masks, so no move is tried and undone."""

from typing import NamedTuple

from plylab.games.chess.attacks import (
    EVERYWHERE,
    RANK_1,
    RANK_3,
    Square,
    beside,
    between,
    bishop_attacks,
    bishop_rays,
    king_attacks,
    knight_attacks,
    left,
    my_pawn_attacks,
    right,
    rook_attacks,
    rook_rays,
    their_pawn_attacks,
    up,
)
from plylab.games.chess.bitboards import Bitboards
from plylab.native.bits import Bitboard, bit, lowest_bit, lowest_index, without_lowest
from plylab.native.jit import inline

_C1, _D1, _F1, _G1 = 2, 3, 5, 6


class Limits(NamedTuple):
    """What the king's safety demands of the other pieces."""

    checkers: Bitboard
    allowed: Bitboard
    """Where a move may end: not on a friend, and in check only on the checker or in its way."""
    diagonal_pins: Bitboard
    """The lines from the king to each pinning piece, which is included."""
    straight_pins: Bitboard


@inline
def limits_of(board: Bitboards) -> Limits:
    king = lowest_index(board.kings & board.mine)
    diagonal_checks, diagonal_pins = _checks_and_pins(board, king, bishop_rays(king) & board.diagonal)
    straight_checks, straight_pins = _checks_and_pins(board, king, rook_rays(king) & board.straight)
    leapers = knight_attacks(king) & board.knights | my_pawn_attacks(board.kings & board.mine) & board.pawns
    checkers = leapers & board.theirs | diagonal_checks | straight_checks
    allowed = ~board.mine
    if checkers:
        allowed = 0 if without_lowest(checkers) else checkers | between(king, lowest_index(checkers))
    return Limits(checkers, allowed, diagonal_pins, straight_pins)


@inline
def _checks_and_pins(board: Bitboards, king: Square, sliders: Bitboard) -> tuple[Bitboard, Bitboard]:
    checkers = pins = 0
    sliders &= board.theirs
    while sliders:
        line = between(king, lowest_index(sliders))
        blockers = line & (board.mine | board.theirs)
        if not blockers:
            checkers |= lowest_bit(sliders)
        elif not without_lowest(blockers) | blockers & board.theirs:
            pins |= line | lowest_bit(sliders)
        sliders = without_lowest(sliders)
    return checkers, pins


@inline
def pawn_targets(board: Bitboards, limits: Limits) -> tuple[Bitboard, Bitboard, Bitboard, Bitboard]:
    """Where pawns land by one step, by two, by a capture to the left and by one to the right."""
    pawns, empty = board.pawns & board.mine, ~(board.mine | board.theirs)
    _, allowed, diagonal_pins, straight_pins = limits
    free = pawns & ~(diagonal_pins | straight_pins)
    stepped = (up(free) | up(pawns & straight_pins) & straight_pins) & empty
    pinned, victims = pawns & diagonal_pins, board.theirs & allowed
    return (
        stepped & allowed,
        up(stepped & RANK_3) & empty & allowed,
        (up(left(free)) | up(left(pinned)) & diagonal_pins) & victims,
        (up(right(free)) | up(right(pinned)) & diagonal_pins) & victims,
    )


@inline
def within_pin(square: Square, pins: Bitboard) -> Bitboard:
    """A slider that is pinned along its own kind of line may still move along it."""
    return pins if bit(square) & pins else EVERYWHERE


@inline
def their_attacks(board: Bitboards, occupied: Bitboard) -> Bitboard:
    """Every square that the opponent attacks, if `occupied` blocks the sliders."""
    theirs = board.theirs
    attacks = their_pawn_attacks(board.pawns & theirs) | king_attacks(lowest_index(board.kings & theirs))
    knights, diagonal, straight = board.knights & theirs, board.diagonal & theirs, board.straight & theirs
    while knights:
        attacks |= knight_attacks(lowest_index(knights))
        knights = without_lowest(knights)
    while diagonal:
        attacks |= bishop_attacks(lowest_index(diagonal), occupied)
        diagonal = without_lowest(diagonal)
    while straight:
        attacks |= rook_attacks(lowest_index(straight), occupied)
        straight = without_lowest(straight)
    return attacks


@inline
def king_targets(board: Bitboards, limits: Limits, wanted: Bitboard) -> tuple[Bitboard, Bitboard]:
    """The `wanted` squares that the king may step to, and the `wanted` rooks that it may castle with."""
    king, occupied = lowest_index(board.kings & board.mine), board.mine | board.theirs
    steps = king_attacks(king) & ~board.mine & wanted
    # A rook that shields the king along the back rank, as it can in Chess960, must stay.
    rooks = 0 if limits.checkers else board.castling & RANK_1 & ~limits.straight_pins & wanted
    if not steps | rooks:
        return 0, 0
    attacked = their_attacks(board, occupied ^ bit(king))
    castles = 0
    while rooks:
        rook = lowest_index(rooks)
        king_path, paths = castling_paths(king, rook)
        if not paths & occupied | king_path & attacked:
            castles |= bit(rook)
        rooks = without_lowest(rooks)
    return steps & ~attacked, castles


@inline
def castling_paths(king: Square, rook: Square) -> tuple[Bitboard, Bitboard]:
    """The squares that must be safe, and those that must be empty."""
    king_lands, rook_lands = castled_squares(king, rook)
    king_path = between(king, king_lands) | bit(king_lands)
    return king_path, (king_path | between(rook, rook_lands) | bit(rook_lands)) & ~(bit(king) | bit(rook))


@inline
def castled_squares(king: Square, rook: Square) -> tuple[Square, Square]:
    """Where the king and the rook end up."""
    return (_G1, _F1) if rook > king else (_C1, _D1)


@inline
def attackers(board: Bitboards, square: Square, occupied: Bitboard) -> Bitboard:
    """The pieces of both sides that attack `square`, counting only those on `occupied`."""
    return occupied & (
        my_pawn_attacks(bit(square)) & board.pawns & board.theirs
        | their_pawn_attacks(bit(square)) & board.pawns & board.mine
        | knight_attacks(square) & board.knights
        | king_attacks(square) & board.kings
        | bishop_attacks(square, occupied) & board.diagonal
        | rook_attacks(square, occupied) & board.straight
    )


@inline
def en_passant_chance(board: Bitboards, victim: Bitboard) -> Bitboard:
    """The `en_passant` field after the opponent's pawn has come to `victim` by a double step."""
    king = lowest_index(board.kings & board.mine)
    candidates, capturers = beside(victim) & board.pawns & board.mine, 0
    while candidates:
        occupied = (board.mine | board.theirs) ^ lowest_bit(candidates) ^ victim ^ up(victim)
        if not attackers(board, king, occupied) & board.theirs:
            capturers |= lowest_bit(candidates)
        candidates = without_lowest(candidates)
    return capturers | up(victim) if capturers else 0
