"""The fields of a chess position."""

from typing import NamedTuple

from plylab.native.bits import Bitboard


class Bitboards(NamedTuple):
    """The board as the side to move sees it. It is mirrored top to bottom after every move.

    So one piece of code serves both colours, and for Black square 0 is a8.
    """

    mine: Bitboard
    theirs: Bitboard
    pawns: Bitboard
    knights: Bitboard
    diagonal: Bitboard
    """Bishops and queens."""
    straight: Bitboard
    """Rooks and queens."""
    kings: Bitboard
    castling: Bitboard
    """The rooks that keep the right to castle."""
    en_passant: Bitboard
    """The pawns that can legally capture en passant and the square they would land on, or 0."""
    halfmove_clock: int
    """Plies since the last capture or pawn move."""
    ply: int
    """Plies since the game began. It is odd when Black is to move."""
