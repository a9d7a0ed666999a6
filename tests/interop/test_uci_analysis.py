"""`go mate`, `searchmoves` and `MultiPV`, asked of a real `plylab uci` by python-chess."""

import random

import chess
import pytest
from chess.engine import Limit, Mate, SimpleEngine
from hypothesis import given
from hypothesis import strategies as st
from interop.test_uci import COMMAND, PATIENCE, replies

from plylab.interop.uci import thinking

MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"
KING_AND_ROOK = "8/8/8/8/3k4/8/8/R3K3 w - - 0 1"


@pytest.fixture(scope="module")
def engine():
    with SimpleEngine.popen_uci(COMMAND, timeout=PATIENCE) as client:
        client.ping()
        yield client


def keys(board, moves):
    """The moves that mate within so many, by python-chess alone."""
    for move in list(board.legal_moves):
        board.push(move)
        mates = board.is_checkmate() or (moves > 1 and is_lost(board, moves - 1))
        board.pop()
        if mates:
            yield move


def is_lost(board, moves):
    def loses(reply):
        child = board.copy(stack=False)
        child.push(reply)
        return any(keys(child, moves))

    return not board.is_stalemate() and all(map(loses, board.legal_moves))


def mating_lines(engine, board, within, moves):
    lines = engine.analyse(board, Limit(mate=within), multipv=99)
    assert len({line["pv"][0] for line in lines}) == len(lines)
    return [line for line in lines if line["score"].relative >= Mate(moves)]


def assert_mate(board, info, moves):
    assert info["score"].relative == Mate(moves)
    assert len(info["pv"]) == 2 * moves - 1
    end = board.copy()
    for move in info["pv"]:
        end.push_uci(move.uci())
    assert end.is_checkmate()


@pytest.mark.parametrize(
    ("fen", "moves", "key"),
    [
        pytest.param(MORPHY, 2, "a1a6", id="zugzwang"),
        pytest.param("8/k1P5/2K5/8/8/8/8/8 w - - 0 1", 2, "c7c8r", id="underpromotion"),
        pytest.param("8/8/8/8/8/8/5R1P/R3K2k w Q - 0 1", 1, None, id="castling"),
        # From vondele/matetrack:
        pytest.param("5K2/8/2qk4/2nPp3/3r4/6B1/B7/3R4 w - e6 0 1", 1, "d5e6", id="en passant"),
        pytest.param("8/5R2/2K1P3/4k3/8/b1PPpp1B/5p2/8 w - - 0 1", 2, "c6d7", id="quiet key"),
        pytest.param("3K4/pp3B2/qrk5/bp2B3/1p1P4/1P6/5P2/8 w - - 0 1", 3, None, id="stalemate"),
    ],
)
def test_composed_problems(engine, fen, moves, key):
    board = chess.Board(fen)
    for within in (moves, moves + 3):
        lines = mating_lines(engine, board, within, moves)
        assert {line["pv"][0] for line in lines} == set(keys(board, moves))
        for line in lines:
            assert_mate(board, line, moves)
    assert key in (None, engine.play(board, Limit(mate=moves)).move.uci())


def test_random_endings_agree_with_python_chess(engine):
    rng, distances = random.Random(1), []
    while len(distances) < 60:
        board = chess.Board(None)
        for square, letter in zip([rng.randrange(8), *rng.sample(range(8, 40), 5)], "kKQRNp", strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        if board.is_valid():
            moves = next((moves for moves in (1, 2) if any(keys(board, moves))), None)
            info = engine.analyse(board, Limit(mate=2))
            distances.append(moves)
            if moves:
                assert_mate(board, info, moves)
            else:
                assert info["string"] == "there is no mate in 2"
    assert set(distances) == {1, 2, None}


def test_every_mate_of_the_reference_suite(engine, reference_data):
    for line in (reference_data / "chess" / "mates.epd").read_text().splitlines():
        board, asked = chess.Board.from_epd(line)
        lines = mating_lines(engine, board, 4, asked["dm"])
        assert {info["pv"][0] for info in lines} == set(asked["bm"])
        assert_mate(board, lines[0], asked["dm"])


@pytest.mark.parametrize(("clock", "found"), [(97, True), (98, False)])
def test_a_mate_must_come_within_fifty_moves(clock, found):
    said = replies(f"position fen k7/8/2K5/8/8/8/8/7R w - - {clock} 90", "go mate 2")
    assert ("score mate 2" in said[-2], "info string there is no mate in 2" in said) == (found, not found)


@pytest.mark.parametrize(("rounds", "found"), [(1, True), (2, False)])
def test_a_mate_cannot_pass_through_a_third_occurrence(rounds, found):
    moves = " ".join(["a8b8 b6c6 b8a8 c6b6"] * rounds).removesuffix(" c6b6")
    said = replies(f"position fen k7/8/1K6/8/8/8/8/7R b - - 0 1 moves {moves}", "go mate 2 searchmoves c6b6")
    assert ("score mate 2" in said[-2]) == found


def test_without_a_mate_a_good_move_is_played():
    said = replies("position fen 4k3/8/8/3q4/4P3/8/8/4K3 w - - 0 1", "go mate 3")
    assert "info string there is no mate in 3" in said
    assert said[-1].startswith("bestmove e4d5")


def test_other_limits_end_a_search_for_mate(engine):
    board = chess.Board()
    assert engine.analyse(board, Limit(mate=20, nodes=50_000))["nodes"] == 50_000
    assert engine.analyse(board, Limit(mate=20, time=0.05))["time"] >= 0.045
    assert engine.analyse(board, Limit(mate=20, depth=3))["string"] == "there is no mate in 2"
    with engine.analysis(board, Limit(mate=20)) as analysis:
        analysis.get()
        analysis.stop()
        assert board.is_legal(analysis.wait().move)


@given(st.integers(1, 30_000))
def test_any_budget_gives_a_move_and_no_false_mate(engine, nodes):
    board = chess.Board("3K4/pp3B2/qrk5/bp2B3/1p1P4/1P6/5P2/8 w - - 0 1")
    for info in engine.analyse(board, Limit(mate=3, nodes=nodes), multipv=2, game=object()):
        assert board.is_legal(info["pv"][0])
        assert "score" not in info or info["score"].relative <= Mate(3)


def test_a_mate_too_long_to_prove_shortest_is_given_with_a_warning(monkeypatch):
    monkeypatch.setattr(thinking, "_PATIENCE", 1)
    monkeypatch.setattr(thinking, "_PROOF_SHARE", 0.0004)
    said = replies(f"position fen {MORPHY}", "go mate 2")
    assert "info string a shorter mate has not been ruled out" in said
    assert "score mate 2" in said[-2]


def test_searchmoves(engine):
    board = chess.Board()
    board.push_uci("d2d4"), board.push_uci("g8f6")
    allowed = [chess.Move.from_uci(name) for name in ("a2a3", "h2h4")]
    for limit in (Limit(depth=5), Limit(nodes=1), Limit(time=0.01), Limit(mate=2)):
        assert engine.play(board, limit, root_moves=allowed).move in allowed
    assert engine.play(board, Limit(depth=1), root_moves=[]).move is None


def test_searchmoves_ends_at_a_keyword_and_passes_over_an_illegal_move():
    said = replies("go searchmoves e2e5 h2h4 h2h4 depth 2")
    assert said[0] == "info string searchmoves: 'e2e5' is not a legal move"
    assert said[-2].startswith("info depth 2 ")
    assert said[-1].startswith("bestmove h2h4")


def test_the_value_of_a_few_moves_is_not_kept_as_the_positions(engine):
    board = chess.Board("6k1/8/8/8/8/8/1r6/K6Q b - - 0 1")
    board.push_uci("g8f8")
    engine.analyse(board, Limit(depth=10), root_moves=[chess.Move.from_uci("h1b1")])
    board.pop()
    info = engine.analyse(board, Limit(depth=4), root_moves=[chess.Move.from_uci("g8f8")])
    assert info["score"].relative.score(mate_score=30_000) < -900


def test_multipv(engine):
    lines = engine.analyse(chess.Board("4k3/8/8/2r1q3/3P4/8/8/K7 w - - 0 1"), Limit(depth=6), multipv=3)
    assert [(line["multipv"], line["depth"]) for line in lines] == [(1, 6), (2, 6), (3, 6)]
    assert [line["pv"][0].uci() for line in lines[:1]] == ["d4e5"]
    assert len({line["pv"][0] for line in lines}) == 3
    assert lines[0]["score"].relative > lines[1]["score"].relative >= lines[2]["score"].relative
    assert len(engine.analyse(chess.Board(), Limit(depth=2), multipv=50)) == 20


@pytest.mark.parametrize("agent", ["minimax", "pvs"])
def test_the_lines_have_the_values_of_the_best_moves_searched_singly(agent):
    def values(*commands):
        said = replies(f"position fen {board.fen()}", *commands, agent=agent)
        return [int(line.split("cp ")[1].split()[0]) for line in said if line.startswith("info depth 3 ")]

    board = chess.Board(KING_AND_ROOK)
    singly = values(*(f"go depth 3 searchmoves {move}" for move in board.legal_moves))
    assert values("setoption name MultiPV value 4", "go depth 3") == sorted(singly, reverse=True)[:4]
    assert values("go depth 3") == [max(singly)]


def test_pondering(engine):
    board, limit = chess.Board(), Limit(white_clock=0.5, black_clock=0.5)
    for _ in range(3):
        played = engine.play(board, limit, ponder=True, game="ponder")
        board.push(played.move)
        board.push(played.ponder or next(iter(board.legal_moves)))
    assert board.is_legal(engine.play(board, limit, game="ponder").move)
