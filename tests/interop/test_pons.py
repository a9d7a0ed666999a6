from pathlib import Path

import pytest

from plylab.errors import InputError
from plylab.games.connect4.game import ConnectFour
from plylab.interop.pons import check_scores, parse_line

GAME = ConnectFour()


@pytest.mark.parametrize("text", ["44553 -18", " 44553\t-18 ", "44553,-18", "44553; \N{MINUS SIGN}18;"])
def test_a_line_reads_alike_however_it_is_separated(text):
    assert parse_line(GAME, text) == ("44553", GAME.parse("44553"), -18)


def test_wide_boards_put_commas_between_the_moves():
    game = ConnectFour(12, 4)
    assert parse_line(game, "12,1,10 +3")[1:] == (game.parse("12 1 10"), 3)


@pytest.mark.parametrize("text", ["4453", "44 53 2", "4453 two", "4453 1.5", "4483 2", "4444444 0"])
def test_a_bad_line_is_refused(text):
    with pytest.raises(InputError):
        parse_line(GAME, text)


def test_every_line_is_accounted_for(tmp_path):
    path = tmp_path / "scores.txt"
    path.write_bytes(
        b"\xef\xbb\xbf# wins at once\r\n445566 18\r\n\r\n44553 5\r\n449 1\r\n1212121 -18 // over\r\n"
    )
    result = check_scores(GAME, path)
    assert (result.passed, result.failed, result.skipped) == (2, 2, 0)
    assert [(each.line, each.message) for each in result.failures] == [(4, "44553: expected 5, found -18")]
    assert [each.line for each in result.unreadable] == [5]


@pytest.mark.parametrize(
    ("name", "count"), [("L3_R1", 1000), ("L2_R1", 500), ("L1_R1", 500), ("L2_R2", 200), ("L1_R2", 10)]
)
def test_pons_sets(reference_data, tmp_path, name, count):
    lines = (reference_data / "connect4" / f"Test_{name}").read_text().splitlines()
    (tmp_path / name).write_text("\n".join(lines[:count]))
    result = check_scores(GAME, tmp_path / name)
    assert (result.passed, result.failed) == (count, 0)


def test_the_check_command_passes_the_example_file(cli):
    finished = cli(
        "check", "connect4", Path(__file__).parents[2] / "examples" / "connect4_scores.txt", "--json"
    )
    assert (finished.code, finished.json["passed"], finished.json["failed"]) == (0, 12, 0)
