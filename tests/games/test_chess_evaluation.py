"""The evaluations and the other hooks of the search, against python-chess."""

import random
from functools import cache

import chess
import numpy as np
import pytest

from plylab.games.chess.game import Chess
from plylab.games.chess.spec import CHESS_HEURISTICS
from plylab.games.chess.weights import FILE, HIDDEN, OUTPUT
from plylab.games.protocol import MAX_EVALUATION
from plylab.native.jit import kernel

GAME = Chess()
USUAL = (1, 3, 3, 5, 9, 0)


def evaluate(fen, name="full"):
    return GAME.parse(fen).evaluate(CHESS_HEURISTICS.index(name))


@cache
def random_boards():
    rng, boards = random.Random(3), []
    for _ in range(6):
        board = chess.Board()
        while not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
            if board.ply() % 7 == 0 or board.is_game_over():
                boards.append(board.copy(stack=False))
    return boards


@pytest.mark.parametrize(("name", "values"), [("material", USUAL), ("weights", (1, 2, 3, 5, 6, 10))])
def test_material_is_counted(name, values):
    for board in random_boards():
        pieces = board.piece_map().values()
        lead = sum(
            values[piece.piece_type - 1] * (1 if piece.color == board.turn else -1) for piece in pieces
        )
        assert evaluate(board.fen(), name) == 100 * lead


def test_full_favours_neither_colour_nor_wing():
    for board in random_boards():
        board = board.copy()
        board.castling_rights, board.ep_square = 0, None
        value = evaluate(board.fen())
        assert evaluate(board.mirror().fen()) == value
        assert evaluate(board.transform(chess.flip_horizontal).fen()) == value


def naive_reach(board, side):
    """Moves of knights, along diagonals and along lines, and attacks on the ring round the other king."""
    pawns = board.pieces(chess.PAWN, not side)
    guarded = chess.SquareSet(square for pawn in pawns for square in board.attacks(pawn))
    safe = ~(guarded | board.pieces(chess.PAWN, side) | board.pieces(chess.KING, side))
    without_queens = board.occupied & ~board.pieces_mask(chess.QUEEN, side)
    counts, pressure = [0, 0, 0], 0
    for square, piece in board.piece_map().items():
        for kind, moves_like in enumerate((chess.KNIGHT, chess.BISHOP, chess.ROOK)):
            if piece.color == side and piece.piece_type in (moves_like, chess.QUEEN if kind else None):
                probe = chess.BaseBoard.empty()
                probe.set_piece_map({at: board.piece_at(at) for at in chess.SquareSet(without_queens)})
                probe.set_piece_at(square, chess.Piece(moves_like, side))
                counts[kind] += len(probe.attacks(square) & safe)
                pressure += len(probe.attacks(square) & board.attacks(board.king(not side)))
    return np.array(counts), min(pressure, 11)


def naive_placements(board, viewer):
    for square, piece in board.piece_map().items():
        file, rank, forward = square % 8, square // 8, 1 if piece.color else -1
        stoppers = [
            other
            for other in chess.SquareSet(board.pawns)
            if (other // 8 - rank) * forward > 0
            and abs(other % 8 - file) <= (board.color_at(other) != piece.color)
        ]
        kind = 6 if piece.piece_type == chess.PAWN and not stoppers else piece.piece_type - 1
        file, rank = file if board.king(viewer) % 8 > 3 else 7 - file, rank if viewer else 7 - rank
        yield 512 * (piece.color != viewer) + 64 * kind + 8 * rank + file


def naive_full(board, weights):
    """The evaluation as its documentation describes it, in floats and without the rules for endings."""
    men, value, score = board.piece_map().values(), 0, np.zeros(2)
    for place, side in enumerate((board.turn, not board.turn)):
        (moves, pressure), (_, pressed) = naive_reach(board, side), naive_reach(board, not side)
        placements = list(naive_placements(board, side))
        counts = [*(len(board.pieces(kind, side)) for kind in chess.PIECE_TYPES[:5]), *moves]
        score += (-1) ** place * (counts @ weights["leads"] + weights["squares"][placements].sum(axis=0))
        layer = weights["hidden"][[*placements, 1024 + pressure, 1036 + pressed]].sum(axis=0)
        value += layer.clip(0, 255) ** 2 @ weights["output"][2 * ((len(men) - 1) // 8) + place] / 2**15
    phase = min(sum((0, 1, 1, 2, 4, 0)[piece.piece_type - 1] for piece in men) / 24, 1)
    return value + score @ (phase, 1 - phase)


@kernel
def compiled_full(position):
    return position.evaluate(0)


def test_full_equals_its_naive_twin_compiled_or_not():
    weights = {name: part.astype(float) for name, part in np.load(FILE).items()}
    middlegames = 0
    for board in random_boards():
        value = evaluate(board.fen())
        assert compiled_full(GAME.parse(board.fen())) == value
        if board.queens and all(board.pieces(chess.PAWN, side) for side in chess.COLORS):
            middlegames += 1
            assert value == pytest.approx(naive_full(board, weights), abs=2), board.fen()
    assert middlegames > 50


def test_no_layer_can_overflow():
    assert (32 + 2) * abs(HIDDEN).max().item() < 2**15
    assert abs(OUTPUT).max() <= 127


def test_the_largest_lead_is_no_mate():
    assert 8000 < evaluate("7k/8/8/8/8/1NN5/QQQQQBB1/KQQQQRR1 w - - 0 1") < MAX_EVALUATION


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("4k3/pp6/8/8/3N4/8/PP6/4K3", "4k3/pp6/8/8/8/8/PP6/4K2N"),  # a central knight
        ("7k/7p/1P6/8/8/8/7P/7K", "7k/7p/8/8/8/1P6/7P/7K"),  # a passed pawn further on
        ("4k3/ppp5/8/8/8/8/PPP5/4K3", "4k3/ppp5/8/8/8/P7/P1P5/4K3"),  # doubled and isolated pawns
        ("r2q1rk1/ppp2ppp/8/8/8/8/PPP2PPP/R2Q1RK1", "r2q1rk1/ppp2ppp/8/8/6PP/8/PPP2P2/R2Q1RK1"),  # the shield
        ("4k3/pp6/8/8/8/8/PP6/2R3K1", "4k3/pp6/8/8/8/8/PP6/1R4K1"),  # an open file
        ("k7/8/2K5/8/8/8/8/7R", "8/8/8/3k4/8/8/8/K6R"),  # a bare king in the corner
        ("k7/8/2K5/8/8/8/8/4NB2", "k7/8/2K5/8/8/8/8/2B1N3"),  # the bishop's corner
        ("4k3/8/8/8/8/8/4P3/4K3", "4k3/8/8/8/8/8/8/1N2K1N1"),  # two knights cannot force mate
    ],
)
def test_full_knows_the_principles(better, worse):
    assert evaluate(f"{better} w - - 0 1") > evaluate(f"{worse} w - - 0 1")


def test_the_quick_test_for_the_end_is_right():
    scratch = np.empty(GAME.max_moves, np.int64)
    pinned_pawn_stalemate = chess.Board("k7/1p6/1K6/8/8/8/7B/7B b - - 0 1")
    for board in [*random_boards(), pinned_pawn_stalemate]:
        assert GAME.parse(board.fen()).is_over(scratch) == (not any(board.legal_moves))


def exchange_value(board, move):
    """By playing it out, cheapest recapture first, with pins ignored."""
    gain, after = USUAL[board.piece_type_at(move.to_square) - 1], board.copy(stack=False)
    after.push(move)
    squares = after.attackers(after.turn, move.to_square)
    if not squares:
        return gain
    if after.piece_type_at(move.to_square) == chess.KING:
        return -1000
    return gain - max(
        0, exchange_value(after, chess.Move(min(squares, key=after.piece_type_at), move.to_square))
    )


def test_hints_tell_quiet_moves_from_good_and_losing_captures():
    signs = []
    for board in random_boards():
        position = GAME.parse(board.fen())
        for move in GAME.legal_moves(position):
            theirs, hint = chess.Move.from_uci(GAME.move_name(position, move)), position.move_hint(move)
            if theirs.promotion or board.is_en_passant(theirs):
                assert hint != 0
            elif board.is_capture(theirs):
                signs.append(exchange_value(board, theirs) >= 0)
                assert np.sign(hint) == (1 if signs[-1] else -1), (board.fen(), theirs)
            else:
                assert hint == 0
    assert min(signs.count(True), signs.count(False)) > 50
