import warnings
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plylab.errors import InputError
from plylab.games.chess.fen import START_FEN
from plylab.games.chess.game import Chess
from plylab.interop import perft_suite
from plylab.interop.check import check_suite
from plylab.interop.move_suite import read_puzzle
from plylab.interop.perft_suite import read_case

GAME = Chess()
START = START_FEN.removesuffix(" 0 1")
BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"


@pytest.fixture
def suite(tmp_path):
    def write(*lines):
        path = tmp_path / "suite.epd"
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    return write


def tally(result):
    return result.passed, result.failed, result.skipped


@pytest.mark.parametrize(
    "form",
    [
        "{four} 0 1 ;D1 {a} ;D2 {b}",
        "{four}  0  1; D1 {a}; D2 {b}\0\r\n",
        "\ufeff{four};d1 {a};d2 {b};",
        "{four},{a},{b}",
        "{four} 0 1, {a}, {b},,",
        '"{four} 0 1";{a};{b}',
        '"{four}","{a}","{b}.0"\n,,',
        "{four}\t{a}\t{b}",
        "{four} perft1 {a}; perft2 {b};",
        "{four}; perft 1 = {a}; perft 2 = {b}",
        "{four} 0 1\tD1: {a}, D2: {b}",
        '{four} id "D1 7; x"; D1 {a}; D2 {b} // D3 1',
        "# D1 7\nid start\nepd {four}\nperft 1 {a}\n\nperft 2 {b}",
    ],
)
def test_each_form_reads_every_count(suite, form):
    assert tally(check_suite("chess", suite(form.format(four=START, a=20, b=400)))) == (1, 0, 0)
    for a, b, message in [(21, 400, "1: expected 21, found 20"), (20, 401, "2: expected 401, found 400")]:
        [failure] = check_suite("chess", suite(form.format(four=START, a=a, b=b))).failures
        assert failure.message == f"depth {message}"


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("8/8/1k6/2b5/2pP4/8/5K2/8 b - d3 0 1 ;D6 1440467", {6: 1440467}),
        (f"{START} ;D0 1 ;D4 197,281", {0: 1, 4: 197281}),
        (f'{START},20,400,"8,902"', {1: 20, 2: 400, 3: 8902}),
        (f"{START},20,,8902", {1: 20, 3: 8902}),
    ],
)
def test_counts(line, counts):
    assert read_case(GAME, line).counts == counts


def test_cases_that_trip_other_checkers(suite):
    lines = [
        "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1 ;D1 0 ;D2 0",
        "B6b/8/8/8/2K5/5k2/8/b6B b - - 0 1 ;D1 6",
        "4k3/8/8/8/8/8/8/1R4KR w HB - ;D1 25",
    ]
    assert tally(check_suite("chess", suite(*lines))) == (3, 0, 0)


def test_large_counts_are_skipped(suite):
    path = suite(f"{START} ;D1 20 ;D3 9999", f"{START} ;D3 9999", f"{START} ;D2 400")
    assert tally(check_suite("chess", path, max_nodes=400)) == (2, 0, 1)


def test_small_count_at_a_great_depth_fails_quickly(suite, monkeypatch):
    monkeypatch.setattr(perft_suite, "_RUNAWAY_NODES", 1000)
    [failure] = check_suite("chess", suite(f"{START} ;D30 5"), max_nodes=100).failures
    assert failure.message == "depth 30: expected 5, but depth 3 has 8,902"


def test_unreadable_lines_are_reported_by_number(suite, cli):
    bad = [
        "Position, depth 1",
        START,
        f"{START} ;D1 20 ;D2 4OO",
        f"{START} ;D1 20 ;F2 400",
        f"{START} ;D1 20 ;D1 21",
        f"{START} ;D1 -20",
        f"{START} ;D99 1",
        "8/8/8/8/8/8/8/K7 w - - ;D1 3",
        "perft 1 20",
    ]
    path = suite(f"{START} ;D1 20", "", *bad)
    finished = cli("check", "chess", path, "--json")
    assert finished.code == 1
    assert (finished.json["passed"], finished.json["failed"], finished.json["skipped"]) == (1, 9, 0)
    assert [problem["line"] for problem in finished.json["unreadable"]] == list(range(3, 12))
    assert "line 10: cannot be read: Black has no king" in cli("check", "chess", path).out


def test_bad_line_in_a_block_has_its_own_number(suite):
    result = check_suite("chess", suite("id 1", f"epd {START}", "perft 1 2o", "perft 2 401"))
    assert [problem.line for problem in result.unreadable + result.failures] == [3, 2]


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("// nothing", ["chess"], "is empty"),
        ("id 1", ["chess"], "no line that can be checked"),
        ("4453 0", ["chess"], "Line 1: '4453 0' does not start with a FEN"),
        (f"{START} bm e4;", ["chess"], "needs an agent"),
        (f"{START} ;D1 20", ["chess", "--agent", "random"], "no bm, am or dm"),
        (f"{START} ;D1 20", ["chess", "--max-nodes", "many"], "not a whole number"),
        (f"{START} ;D1 20", ["chess", "--max-nodes", "-1"], "cannot be negative"),
        ("4453 0", ["connect4", "--agent", "random"], "only chess"),
    ],
)
def test_refusals(suite, cli, text, arguments, message):
    finished = cli("check", arguments[0], suite(text), *arguments[1:])
    assert (finished.code, finished.out) == (2, "")
    assert message in finished.err


def test_other_games(suite):
    assert tally(check_suite("tictactoe", suite(";D2 72", "X...O.... ;D1 7", "XO....... ;D1 8"))) == (2, 1, 0)
    assert tally(check_suite("connect4", suite("444444 ;D1 6"))) == (1, 0, 0)
    assert tally(check_suite("connect4", suite("445566 18", "445566 17"))) == (1, 1, 0)


def test_public_perft_suites(reference_data, suite):
    folder = reference_data / "perft"
    for path in [*folder.glob("*.epd"), *folder.glob("formats/*")]:
        sample = suite(*path.read_text().splitlines()[:130]) if path.suffix == ".epd" else path
        result = check_suite("chess", sample, max_nodes=500_000)
        assert result.passed > 0, path
        assert not result.failed, path


@pytest.mark.parametrize(
    ("operations", "best"),
    [
        ("bm Nc3;", ["b1c3"]),
        ("bm b1c3;", ["b1c3"]),
        ("bm e4 d4;", ["e2e4", "d2d4"]),
        ("0 1 bm Ng1-f3!, e2-e4?!", ["g1f3", "e2e4"]),
        ('bm Nf3; c0 "a; bm e4";', ["g1f3"]),
    ],
)
def test_best_moves_are_read_as_meant(operations, best):
    puzzle = read_puzzle(GAME, f"{START} {operations}")
    assert [GAME.move_name(puzzle.position, move) for move in puzzle.best] == best


def test_special_moves():
    fen = "4k3/1P6/8/3pP3/8/8/8/R3K2R w KQ d6"
    puzzle = read_puzzle(GAME, f"{fen} bm O-O 0-0-0 b8=N b8Q+ exd6e.p.;")
    names = [GAME.move_name(puzzle.position, move) for move in puzzle.best]
    assert names == ["e1g1", "e1c1", "b7b8n", "b7b8q", "e5d6"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{START} bm e5;", "not a legal move"),
        (f"{START} bm --;", "not a legal move"),
        ("4k3/8/8/8/8/8/4K3/R6R w - - bm Rd1;", "more than one move"),
        (f"{START} dm soon;", "dm takes a number"),
        (f"{START} dm;", "dm takes a number"),
        (f"{START} bm #2; dm 3;", "different lengths"),
        (f"{START} bm 3;", "not a legal move"),
        ("R5k1/5ppp/8/8/8/8/8/4K3 b - - dm 1;", "already over"),
    ],
)
def test_bad_puzzles(line, message):
    with pytest.raises(InputError, match=message):
        read_puzzle(GAME, line)


@pytest.mark.parametrize(
    "asked",
    [
        "bm #1;",
        "BM  #+1",
        "bm M1;",
        "bm +M1;",
        "dm #1;",
        "bm Ra8#; bm #1; dm 1;",
        "bm #1; ep; 00:00 @ C1/R0; # 2",
    ],
)
def test_a_mate_as_mate_suites_write_it(suite, asked):
    lines = [f"{BACK_RANK} {asked}", f"{BACK_RANK} {asked.replace('1', '2')}"]
    result = check_suite("chess", suite(*lines), agent="engine:3")
    assert (result.passed, [problem.message for problem in result.failures]) == (
        1,
        ["saw mate in 1, not mate in 2"],
    )


@pytest.mark.parametrize("asked", ["bm #-1;", "bm -M1;", "bm M-1;", "dm -1;"])
def test_a_negative_distance_is_a_mate_against_the_mover(suite, asked):
    assert check_suite("chess", suite(f"k7/8/1K6/8/8/8/8/7R b - - {asked}"), agent="engine:3").passed == 1


def test_an_agent_is_scored(suite):
    operations = ["bm Ra8#; dm 1;", "am Ra7;", 'bm Ra7 Kd2; id "x";', "am Ra8;", "bm Ra8; dm 2;"]
    result = check_suite("chess", suite(*(f"{BACK_RANK} {asked}" for asked in operations)), agent="engine:3")
    assert result.passed == 2
    assert [problem.message for problem in result.failures] == [
        "x: played Ra8#, not Ra7 or Kd2",
        "played Ra8#, which is to be avoided",
        "saw mate in 1, not mate in 2",
    ]


def test_public_move_suites_are_readable(reference_data):
    for name, size in (("wac.epd", 300), ("mates.epd", 200)):
        result = check_suite("chess", reference_data / "chess" / name, agent="random")
        assert (result.passed + result.failed, result.unreadable) == (size, ())


PIECES = st.sampled_from([*' ;,"\\#=-0\t', "D1", "perft", "20", "9" * 70, "bm", "dm", "hmvc", "e4", "\u0663"])


@st.composite
def damaged_lines(draw):
    tails = [" 0 1 ;D1 20 ;D2 400", ",20,400", ' bm e4; dm 2; c0 "a; b";']
    line = START + draw(st.sampled_from(tails))
    for _ in range(draw(st.integers(1, 4))):
        at = len(line) - draw(st.integers(0, len(line)))
        line = line[:at] + draw(PIECES | st.text(max_size=2)) + line[at + draw(st.integers(0, 3)) :]
    return line


@given(st.lists(damaged_lines(), min_size=10, max_size=10))
def test_readers_accept_or_refuse_plainly(lines):
    for line in lines:
        with warnings.catch_warnings(action="ignore"):
            with suppress(InputError):
                assert all(0 <= depth <= 64 and n >= 0 for depth, n in read_case(GAME, line).counts.items())
            with suppress(InputError):
                puzzle = read_puzzle(GAME, line)
                assert {*puzzle.best, *puzzle.avoid} <= set(GAME.legal_moves(puzzle.position))


@given(st.lists(damaged_lines().filter(lambda line: line[0] == "r" and line.isprintable()), max_size=6))
def test_no_line_goes_missing(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "damaged.epd"
    path.write_text("\n".join([f"{START} ;D1 20", *lines]), encoding="utf-8")
    with warnings.catch_warnings(action="ignore"):
        assert sum(tally(check_suite("chess", path, max_nodes=100))) == 1 + len(lines)
