"""`check chess --engine`."""

import chess
import pytest

from plylab.interop.check import check_suite
from plylab.interop.epd import read_record
from plylab.interop.trap_positions import trap_suite

START = chess.STARTING_FEN
PROMOTION = "8/1P6/8/8/8/8/2K5/k7 w - - 0 1"


@pytest.fixture
def suite(tmp_path):
    def write(*lines):
        (tmp_path / "suite.epd").write_text("\n".join(lines))
        return tmp_path / "suite.epd"

    return write


def tally(result):
    return result.passed, result.failed, result.skipped


def test_the_built_in_positions_are_legal_and_distinct():
    boards = [chess.Board(read_record(line.text)[0]) for line in trap_suite()]
    assert [board.fen() for board in boards if not board.is_valid()] == []
    assert len({board.fen() for board in boards}) == 52


def test_stockfish_passes_the_built_in_positions(stockfish):
    result = check_suite("chess", engine=stockfish)
    assert (tally(result), result.bisection) == ((52, 0, 0), None)


@pytest.mark.parametrize(
    ("fault", "trap", "wrong"),
    [
        ("no-en-passant", "en passant", "missing"),
        ("forgets-en-passant", "en passant", "missing"),
        ("pinned-en-passant", "clears the king's rank", "extra"),
        ("en-passant-never-ends-a-check", "takes a checking pawn", "missing"),
        ("queens-only", "promotions", "missing"),
        ("black-cannot-take-and-promote", "promotions", "missing"),
        ("timid-castling", "castling", "missing"),
        ("castles-through-check", "through and into check", "extra"),
        ("pinned-pieces-freeze", "pinned pieces", "missing"),
    ],
)
def test_the_built_in_positions_catch_planted_faults(faulty, fault, trap, wrong):
    result = check_suite("chess", engine=faulty(fault), max_nodes=1000)
    assert any(trap in problem.message for problem in result.failures)
    assert getattr(result.bisection, wrong)


@pytest.mark.parametrize("protocol", [(), ("script",)])
def test_a_suite_from_the_command_line(faulty, suite, cli, protocol):
    path = suite(f"{START} ;D1 20 ;D9 2439530234167", f'{PROMOTION} ;D1 10; id "four"', f"{START},,,,197281")
    arguments = "check", "chess", path, "--engine", faulty("queens-only", *protocol), "--max-nodes", 100
    finished = cli(*arguments)
    assert finished.code == 1
    assert finished.out.startswith("line 2: four: depth 1: expected 10, found 7\n")
    assert "missing  b7b8b b7b8n b7b8r\n" in finished.out
    assert finished.out.endswith("1 passed, 1 failed, 1 skipped\n")
    assert cli(*arguments, "--json").json["bisection"]["position"] == PROMOTION


def test_a_wrong_suite_is_told_from_a_wrong_engine(faulty, suite):
    result = check_suite(
        "chess", suite(f"{START} ;D1 21", f"{PROMOTION} ;D1 10"), engine=faulty("queens-only")
    )
    assert "suspect the suite" in result.failures[0].message
    assert result.bisection.position == PROMOTION


def test_an_illegal_en_passant_square_reaches_the_engine(faulty, suite):
    path = suite("8/8/8/8/k2pP2R/8/8/4K3 b - e3 0 1 ;D1 6")
    assert check_suite("chess", path, engine=faulty("pinned-en-passant")).bisection.extra == ("d4e3",)


def test_chess960_and_classical_positions_in_one_suite(stockfish, suite):
    lines = ["4k3/8/8/8/8/8/8/1R4KR w HB - ;D1 25", "4k3/8/8/8/8/8/8/4K2R w K - ;D1 15 ;D2 67"]
    result = check_suite("chess", suite(*lines), engine=stockfish)
    assert (tally(result), result.bisection) == ((1, 1, 0), None)
    assert "found 66. plylab finds the same" in result.failures[0].message


def test_results_outlast_an_engine_that_dies(faulty, suite):
    path = suite(f"{START} ;D1 20", f"{START} ;D2 400", f"{START} ;D1 20")
    result = check_suite("chess", path, engine=faulty("dies"))
    assert tally(result) == (1, 1, 1)
    assert "assertion failed" in result.failures[0].message


def test_refusals(faulty, cli):
    for arguments, message in [
        (["chess"], "name the suite's file"),
        (["connect4", "--engine", "x"], "only chess"),
        (["chess", "--engine", "x", "--agent", "random"], "only one"),
        (["chess", "--engine", faulty("illegal-move")], "does not know `go perft`"),
    ]:
        finished = cli("check", *arguments)
        assert (finished.code, message in finished.err) == (2, True)
