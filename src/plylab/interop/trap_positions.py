"""Small positions that each set a trap for a move generator, for those who have no perft suite."""

import chess

from plylab.games.chess.game import Chess
from plylab.interop.suite import Line
from plylab.perft.exact import exact_perft

_DEPTH = 3
_TRAPS = {
    "the start": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
    "pawns on the edge files": "4k3/p6p/1P4P1/p6p/P6P/1p4p1/P6P/4K3 w - -",
    "blocked double steps": "4k3/8/8/8/n5p1/2n4P/P1P1P1PP/4K3 w - -",
    "kings keep apart": "8/8/8/3k4/8/3K4/8/N6N w - -",
    "a king cannot retreat along a check": "7k/8/8/8/r3K3/8/8/8 w - -",
    "a double check": "4r2k/8/8/8/4n3/8/R5Q1/4K3 b - -",
    "mate and stalemate": "k7/8/1K6/8/8/8/8/2Q5 w - -",
    "pinned pieces": "4r2k/8/q7/8/2B1R3/8/r1N1K3/8 w - -",
    "pinned pawns": "3r3k/8/8/8/1b3b2/2P1P3/3K1P1r/8 w - -",
    "castling rights lost by moves and captures": "r3k2r/8/8/8/8/8/8/R3K2R w KQkq -",
    "castling rights lost to a bishop": "r3k2r/8/8/8/8/8/1B4B1/4K3 w kq -",
    "castling out of, through and into check": "4k3/8/7r/8/8/8/P6P/R3K2R b KQ -",
    "castling past a pawn's attack": "4k3/8/8/8/8/2p1p1p1/8/R3K2R b KQ -",
    "castling blocked by a knight": "4k3/8/8/8/8/8/8/RN2K1nR w KQ -",
    "castling that gives check": "5k2/8/8/8/8/8/8/R3K2R w KQ -",
    "promotions, straight and by capture": "n1r3k1/1P6/8/8/8/8/6p1/K4N1R w - -",
    "a promotion takes a castling rook": "r3k2r/1P4P1/8/8/8/8/8/4K3 w kq -",
    "a promotion ends a check": "K3r3/3P4/8/8/8/8/8/7k w - -",
    "a pinned pawn promotes": "1b1n3k/2P5/3K4/8/8/8/8/8 w - -",
    "en passant from both sides, for one move only": "4k3/8/8/8/p1p1p2p/8/PP1P3P/4K3 w - -",
    "en passant given in the FEN": "4k3/8/8/2PpP3/8/8/8/4K3 w - d6",
    "en passant clears the king's rank": "8/8/8/8/k2p3R/8/4P3/4K3 w - -",
    "en passant by a pawn pinned on a diagonal": "8/k7/8/8/3p4/8/2P1P3/4K1B1 w - -",
    "en passant by a pawn pinned on a file": "3k4/8/8/8/3p4/8/4P3/3RK3 w - -",
    "en passant takes a checking pawn": "8/8/8/5k2/3p4/8/4P3/4K3 w - -",
    "en passant does not end a discovered check": "8/8/8/7k/3p4/8/4P3/3BK3 w - -",
}


def trap_suite() -> list[Line]:
    """Each trap as it stands and with the colours reversed, with our own counts, as lines of a suite."""
    texts = []
    for name, written in _TRAPS.items():
        board = chess.Board(written)
        for fen, label in ((board.fen(), name), (board.mirror().fen(), f"{name}, colours reversed")):
            counts = (
                f"D{depth} {exact_perft(Chess(), depth, position=fen, hash_mb=0).nodes}"
                for depth in range(1, _DEPTH + 1)
            )
            texts.append("; ".join([fen, f'id "{label}"', *counts]))
    return [Line(number, text) for number, text in enumerate(texts, 1)]
