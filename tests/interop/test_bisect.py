import chess
import pytest

from plylab.agents.engine_process import EngineError
from plylab.interop.bisect import Bisection, bisect_engine

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
EN_PASSANT = "4k3/8/8/8/3p4/8/4P3/4K3 w - - 0 1"


@pytest.mark.parametrize("position", [None, KIWIPETE, "1r2k2r/8/8/8/8/8/8/1R2K2R w HBhb - 0 1"])
def test_stockfish_agrees(stockfish, position):
    assert bisect_engine(4, stockfish, position=position) == Bisection()


@pytest.mark.parametrize(
    ("fault", "position", "path", "missing", "extra", "suspect"),
    [
        ("no-en-passant", EN_PASSANT, "e2e4", "d4e3", "", "move generator"),
        ("forgets-en-passant", EN_PASSANT, "e2e4", "d4e3", "", "how it plays them"),
        ("pinned-en-passant", "8/8/8/8/k2p3R/8/4P3/4K3 w - - 0 1", "e2e4", "", "d4e3", "move generator"),
        ("pinned-en-passant", "8/8/8/8/k2pP2R/8/8/4K3 b - e3 0 1", "", "", "d4e3", "move generator"),
        ("queens-only", "8/8/1P6/8/8/8/2K5/k7 w - - 0 1", "b6b7 a1a2", "b7b8b b7b8n b7b8r", "", "generator"),
        ("timid-castling", "1r2k3/8/8/8/8/8/8/R3K3 w Q - 0 1", "", "e1c1", "", "move generator"),
        ("castles-twice", "4k3/8/8/8/8/8/8/4K2R w K - 0 1", "", "", "e1g1", "move generator"),
        ("bad-hash", EN_PASSANT, "", "", "", "hash table"),
    ],
)
def test_planted_faults(faulty, fault, position, path, missing, extra, suspect):
    found = bisect_engine(4, faulty(fault), position=position)
    assert [" ".join(moves) for moves in (found.path, found.missing, found.extra)] == [path, missing, extra]
    board = chess.Board(position)
    for move in found.path:
        board.push_uci(move)
    assert found.position == board.fen(en_passant="xfen")
    assert suspect in found.diagnosis


def test_rejected_moves_with_a_count_of_zero_are_no_fault(faulty):
    assert (
        bisect_engine(2, faulty("lists-rejected"), position="6k1/5ppp/8/8/8/8/7r/R3K3 w - -") == Bisection()
    )


@pytest.mark.parametrize("protocol", ["auto", "perftree"])
def test_perftree_script(faulty, cli, protocol):
    engine = faulty("no-en-passant", "script")
    finished = cli(
        "bisect", 2, "--engine", engine, "--position", EN_PASSANT, "--protocol", protocol, "--json"
    )
    assert finished.code == 1
    assert [finished.json[key] for key in ("path", "missing", "extra")] == [["e2e4"], ["d4e3"], []]


def test_given_moves_begin_the_path(faulty, cli):
    finished = cli("bisect", 1, "--engine", faulty("no-en-passant"), "--moves", "e2e4 a7a6 e4e5 d7d5")
    assert "path     e2e4 a7a6 e4e5 d7d5\nmissing  e5d6\nextra    -" in finished.out


def test_agreement_exits_0(faulty, cli):
    finished = cli("bisect", 2, "--engine", faulty("none"), "--json")
    assert (finished.code, finished.json["position"], finished.json["path"]) == (0, None, [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dies"], "exited with status 1 before the total for perft 2 of .* It said: 'assertion failed"),
        (["dies", "script"], "exited with status 1 before the total"),
        (["bad-total", "script"], "before `uciok`.*\nRun as a perftree script, .* add up to 20"),
        (["killed"], r"died \(Killed"),
        (["bad-total"], "gives 21 .* add up to 20"),
        (["illegal-move"], "does not know `go perft`"),
    ],
)
def test_broken_engines(faulty, arguments, message):
    with pytest.raises(EngineError, match=message):
        bisect_engine(2, faulty(*arguments))


def test_hanging_engine(faulty, cli):
    finished = cli("bisect", 2, "--engine", faulty("hangs"), "--timeout", 1)
    assert finished.code == 2
    assert "hangs" in finished.err
    assert "did not come within 1 s" in finished.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([0], "from 1 to 20"), ([1, "--timeout", "nan"], "timeout"), ([1, "--protocol", "xboard"], "protocol")],
)
def test_bad_arguments(cli, arguments, message):
    finished = cli("bisect", *arguments, "--engine", "unused")
    assert finished.code == 2
    assert message in finished.err
