"""Every size has a limit, and every fault of the surroundings a message."""

import pytest

from plylab import InputError, load_game
from plylab.agents.base import make_agent

SIZES = [
    "solve stones:{}",
    "solve coins:{}",
    "solve chomp:{}x2",
    "solve connect4:{}x6",
    "best connect4 table:{}",
    "best connect4 table:{}n",
    "best connect4 table:{}s",
    "best connect4 table:2,hash={}",
    "perft connect4 -- {}",
    "perft connect4 2 --threads={}",
    "estimate connect4 -- {}",
    "estimate connect4 20 --walks={}",
    "estimate connect4 20 --seconds={}",
    "estimate connect4 20 --rel-error={}",
    "estimate connect4 20 --split-threshold={}",
    "match connect4 random random --games={}",
    "match connect4 random random --threads={}",
]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", SIZES)
def test_an_absurd_size_is_refused(cli, command):
    for size in ("-1", "nan", "inf", "1e400", "10^10^10", "9" * 30):
        finished = cli(*command.format(size).split())
        assert (finished.code, finished.out) == (2, ""), size


def test_a_count_in_an_option_may_be_written_as_a_power(cli):
    assert cli("perft", "connect4", 2, "--hash", "2^4", "--json").json["nodes"] == 49
    assert cli("estimate", "connect4", 0, "--split-threshold", "1e3", "--json").json["estimate"] == 1


@pytest.mark.parametrize(("pgn", "cause"), [(".", "is a folder"), ("file/games.pgn", "file is a file")])
def test_a_pgn_that_cannot_be_written_is_refused_before_the_match(cli, tmp_path, pgn, cause):
    (tmp_path / "file").touch()
    finished = cli("match", "chess", "random", "random", "--pgn", pgn)
    assert (finished.code, finished.out, cause in finished.err) == (2, "", True)


def test_warming_a_cache_that_cannot_be_written_is_refused(cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PLYLAB_CACHE_DIR", str(tmp_path / "file" / "cache"))
    finished = cli("warm", "stones")
    assert (finished.code, finished.out, "PLYLAB_CACHE_DIR" in finished.err) == (2, "", True)


def test_a_full_disk_under_the_output_is_an_error_without_a_traceback(cli, monkeypatch):
    def fail(*_arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("plylab.cli.solve.show", fail)
    finished = cli("solve", "stones:10")
    assert (finished.code, "No space left on device" in finished.err) == (2, True)


def test_a_human_with_no_standard_input_is_refused(monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    with pytest.raises(InputError, match="standard input"):
        make_agent(load_game("tictactoe"), "human")
