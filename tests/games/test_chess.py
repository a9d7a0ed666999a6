import random
import warnings

import chess
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plylab.errors import IllegalError, InputError
from plylab.games.chess.fen import START_FEN
from plylab.games.chess.game import Chess
from plylab.games.chess.moves import NO_PIECE
from plylab.games.loader import load_game
from plylab.games.protocol import DRAW, LOSS

GAME = Chess()
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def names(position, game=GAME):
    return sorted(game.move_name(position, move) for move in game.legal_moves(position))


def assert_same_position(game, position, board):
    assert names(position, game) == sorted(move.uci() for move in board.legal_moves)
    assert position.count_moves(None) == board.legal_moves.count()
    assert position.in_check() == board.is_check()
    assert position.has_insufficient_material() == board.is_insufficient_material()
    assert chess.Board(game.fen(position), chess960=board.chess960).fen() == board.fen()
    assert game.parse(board.fen()) == game.parse(board.shredder_fen()) == position
    buffer = np.empty(game.max_moves, np.int64)
    noisy = {game.move_name(position, move) for move in buffer[: position.captures_and_promotions(buffer)]}
    assert noisy == {move.uci() for move in board.legal_moves if board.is_capture(move) or move.promotion}


@pytest.mark.parametrize("seed", range(12))
def test_random_games_agree_with_python_chess(seed):
    rng = random.Random(seed)
    board = chess.Board(KIWIPETE if seed % 4 else START_FEN)
    if seed % 2:
        board = chess.Board.from_chess960_pos(rng.randrange(960))
        for square in chess.SquareSet(chess.BB_BACKRANKS & ~board.kings & ~board.rooks):
            if rng.random() < 0.7:  # so that castling comes up
                board.remove_piece_at(square)
    game = Chess(chess960=board.chess960)
    position = game.parse(board.fen())
    while board.ply() < 150 and (legal := list(board.legal_moves)):
        assert_same_position(game, position, board)
        special = [move for move in legal if board.is_castling(move) or board.is_en_passant(move)]
        move = rng.choice(special if special and rng.random() < 0.5 else legal)
        ours = game.parse_move(position, move.uci())
        assert (position.captured_piece(ours) != NO_PIECE) == board.is_capture(move)
        position = game.play(position, ours)
        board.push(move)


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("8/8/8/8/8/8/8/4K3 w - - 0 1", "Black has no king"),
        ("4k3/8/8/8/8/8/8/3KK3 w - - 0 1", "White has 2 kings"),
        ("P3k3/8/8/8/8/8/8/4K3 w - - 0 1", "back rank"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", "not to move is in check"),
        ("8/8/8/8/8/8/8/3kK3 b - - 0 1", "not to move is in check"),
        ("k7/8/8/8/8/1QQQQQQQ/1QQQQQQQ/1QQ4K b - - 0 1", "too much material"),
        ("4k3/8/8/8/8/8/4K3 w - - 0 1", "8 ranks"),
        ("4k3/8/8/8/8/8/8/4K4 w - - 0 1", "rank 1 .* 9 squares"),
        ("4k3/8/8/8/8/8/8/4K2X w - - 0 1", "'X'"),
        ("4k3/8/8/8/8/8/8/4K3 x - - 0 1", "w or b"),
        ("4k3/8/8/8/8/8/8/4K3 w Z - 0 1", "castling field"),
        ("4k3/8/8/8/8/8/8/4K3 w - e9 0 1", "en passant field"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "counters"),
        ("", "fields"),
    ],
)
def test_unplayable_fens_are_refused_with_the_reason(fen, reason):
    with pytest.raises(InputError, match=reason):
        GAME.parse(fen)


@pytest.mark.parametrize(
    ("fen", "kept", "count"),
    [
        ("r2k3r/p1ppqpb1/bn2pQp1/3PN3/1p2P3/2N4p/PPPBBPPP/R3K1R1 b Qkq - 0 1", "Q -", 33),
        ("4k3/8/8/8/8/8/8/4K1R1 w K - 0 1", "- -", 14),
        ("r4rk1/8/8/8/8/8/8/R4RK1 w KQkq - 0 1", "- -", 25),
        ("4k3/8/8/3P4/8/8/8/4K3 w - e6 0 1", "- -", 6),
        ("4k3/8/8/3Pp3/8/8/8/4K3 w - e3 0 1", "- -", 6),
    ],
)
def test_stale_rights_are_dropped_with_a_warning(fen, kept, count):
    with pytest.warns(UserWarning, match="dropped"):
        position = GAME.parse(fen)
    assert " ".join(GAME.fen(position).split()[2:4]) == kept
    assert len(names(position)) == count


def test_an_en_passant_square_counts_only_if_the_capture_is_legal():
    pinned = GAME.history("4k3/2p5/8/KP5r/8/8/8/8 b - - 0 1", "c7c5")[-1]
    assert GAME.fen(pinned).split()[3] == "-"
    assert GAME.parse("4k3/8/8/KPp4r/8/8/8/8 w - c6 0 2") == pinned
    assert "b5c6" in names(GAME.history("4k3/2p5/8/KP6/8/8/8/8 b - - 0 1", "c7c5")[-1])


def test_x_fen_and_shredder_spellings_agree():
    board = "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w {} - 2 9"
    assert GAME.parse(board.format("KQkq")) == GAME.parse(board.format("HFhf"))
    one_side = "4k3/8/8/8/8/8/8/RR2K1R1 w {} - 0 1"
    assert load_game("chess:960").parse(one_side.format("KQ")) == GAME.parse(one_side.format("GA"))
    assert GAME.parse(one_side.format("KB")) == GAME.parse(one_side.format("GB"))


def test_a_rook_that_shields_the_king_cannot_castle():
    assert "e1b1" not in names(GAME.parse("4k3/8/8/8/8/8/8/rR2K3 w B - 0 1"))
    assert "e1b1" in names(GAME.parse("4k3/8/8/8/8/8/8/nR2K3 w B - 0 1"))


def test_castling_is_understood_in_every_spelling():
    position = GAME.parse(KIWIPETE)
    [move] = {GAME.parse_move(position, text) for text in ("e1g1", "E1H1", "O-O", "0-0")}
    assert (GAME.move_name(position, move), Chess(chess960=True).move_name(position, move)) == (
        "e1g1",
        "e1h1",
    )
    with pytest.raises(IllegalError):
        GAME.parse_move(GAME.start, "O-O")


def test_short_and_untidy_fens_read_like_full_ones():
    assert GAME.parse(f"  {START_FEN.removesuffix(' 0 1').replace(' w ', '  W ')}\r\n") == GAME.start


@settings(max_examples=300)
@given(st.integers(0, len(KIWIPETE)), st.integers(0, 4), st.text("KQRkrp/ -wbah0138é٣\0", max_size=4))
def test_a_damaged_fen_is_refused_or_playable(at, cut, inserted):
    with warnings.catch_warnings(action="ignore"):
        try:
            position = GAME.parse(KIWIPETE[:at] + inserted + KIWIPETE[at + cut :])
        except InputError:
            return
    assert GAME.parse(GAME.fen(position)) == position
    assert len(names(position)) == chess.Board(GAME.fen(position), chess960=True).legal_moves.count()


@pytest.mark.parametrize(
    ("fen", "moves", "result"),
    [
        (START_FEN, "f2f3 e7e5 g2g4 d8h4", LOSS),
        (START_FEN, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1", None),
        (START_FEN, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8", DRAW),
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "", DRAW),
        ("7k/8/6K1/8/8/8/8/R7 w - - 98 80", "a1a2", None),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a2", DRAW),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a8", LOSS),
        ("7k/8/6K1/8/8/8/8/N7 w - - 0 1", "", DRAW),
        ("b6k/8/6K1/8/8/8/8/1B6 w - - 0 1", "", DRAW),
        ("1b5k/8/6K1/8/8/8/8/1B6 w - - 0 1", "", None),
    ],
)
def test_how_games_end(fen, moves, result):
    assert GAME.result(GAME.history(fen, moves)) == result


def test_the_key_ignores_the_counters_and_nothing_else():
    board = "r3k2r/8/8/3Pp3/8/8/8/R3K2R"
    assert GAME.parse(f"{board} w KQkq - 0 1").key() == GAME.parse(f"{board} w KQkq - 7 30").key()
    fields = ("w KQkq -", "w KQkq e6", "b KQkq -", "w Qkq -", "w KQq -", "w - -")
    assert len({GAME.parse(f"{board} {rest}").key() for rest in fields}) == len(fields)


def test_black_is_drawn_at_the_top_whoever_moves():
    picture = GAME.render(GAME.history(moves="e2e4")[-1]).splitlines()
    assert (picture[0], picture[4]) == ("8  r n b q k b n r", "4  . . . . P . . .")


@pytest.mark.parametrize(
    ("fen", "typed", "move"),
    [
        (START_FEN, "e4", "e2e4"),
        (START_FEN, "e2-e4", "e2e4"),
        (START_FEN, " Nf3!? ", "g1f3"),
        (KIWIPETE, "Bxa6", "e2a6"),
        (KIWIPETE, "O-O-O+", "e1c1"),
        ("7k/4P3/8/8/8/8/8/K7 w - - 0 1", "e8=N", "e7e8n"),
        ("7k/8/8/3pP3/8/8/8/K7 w - d6 0 2", "exd6 e.p.", "e5d6"),
    ],
)
def test_moves_may_be_typed_in_algebraic_notation(fen, typed, move):
    position = GAME.parse(fen)
    assert GAME.move_name(position, GAME.parse_move(position, typed)) == move


@pytest.mark.parametrize(
    ("typed", "error"), [("Rd1", "more than one"), ("Qd1", "not a legal"), ("--", "not a")]
)
def test_an_algebraic_move_must_name_one_legal_move(typed, error):
    with pytest.raises(InputError, match=error):
        GAME.parse_move(GAME.parse("4k3/8/8/8/8/8/4K3/R6R w - - 0 1"), typed)
