"""The geometry of `attacks`, for a vector of bitboards at once.

Lanes cannot cheaply use tables, so a slider's attacks are filled in over the empty squares (Steffan
Westcott's Kogge-Stone fill).
"""

from plylab.games.chess.attacks import EVERYWHERE, FILE_A, FILE_B, FILE_G, FILE_H
from plylab.native.bits import Bitboard
from plylab.native.jit import inline
from plylab.native.vectors import Vector, shifted

RIGHT, UP_LEFT, UP, UP_RIGHT = 1, 7, 8, 9
"""Directions, as what one step adds to a square. Their opposites are their negatives."""


@inline
def step(squares: Vector, direction: int) -> Vector:
    return shifted(squares, direction) & _unwrapped(direction)


@inline
def ray_attacks(sliders: Vector, empty: Vector, direction: int) -> Vector:
    """The attacks in one direction. The fill advances by one square, then two, then four."""
    passable = empty & _unwrapped(direction)
    sliders |= shifted(sliders, direction) & passable
    passable &= shifted(passable, direction)
    sliders |= shifted(sliders, 2 * direction) & passable
    passable &= shifted(passable, 2 * direction)
    return step(sliders | shifted(sliders, 4 * direction) & passable, direction)


@inline
def line_attacks(sliders: Vector, empty: Vector, direction: int) -> Vector:
    return ray_attacks(sliders, empty, direction) | ray_attacks(sliders, empty, -direction)


@inline
def bishop_attacks(sliders: Vector, empty: Vector) -> Vector:
    return line_attacks(sliders, empty, UP_LEFT) | line_attacks(sliders, empty, UP_RIGHT)


@inline
def rook_attacks(sliders: Vector, empty: Vector) -> Vector:
    return line_attacks(sliders, empty, RIGHT) | line_attacks(sliders, empty, UP)


@inline
def east_and_west(squares: Vector) -> Vector:
    return step(squares, RIGHT) | step(squares, -RIGHT)


@inline
def king_attacks(king: Vector) -> Vector:
    row = east_and_west(king) | king
    return row ^ king | step(row, UP) | step(row, -UP)


@inline
def knight_attacks(knights: Vector) -> Vector:
    near = east_and_west(knights)
    far = shifted(knights, 2) & ~(FILE_A | FILE_B) | shifted(knights, -2) & ~(FILE_G | FILE_H)
    return shifted(near, 2 * UP) | shifted(near, -2 * UP) | step(far, UP) | step(far, -UP)


@inline
def span(one: Vector, other: Vector) -> Vector:
    """Two squares of a rank, and all between them."""
    return (one - 1) ^ (other - 1) | one | other


@inline
def _unwrapped(direction: int) -> Bitboard:
    """Where a step can end without having left the board at one side."""
    return ~FILE_A if direction & 7 == 1 else ~FILE_H if direction & 7 == 7 else EVERYWHERE
