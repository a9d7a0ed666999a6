import csv
import io
from pathlib import Path

import pytest

from plylab.arena.records import read_games


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def saved(cli):
    cli("match", "connect4", "table:2,eval=lines", "random", "-g", 3, "--threads", 1, "--save", "games.csv")
    return Path("games.csv")


def test_json_has_the_documented_keys_and_each_match_gets_its_own_file(cli):
    first, second = (cli("match", "connect4", "table:4", "random", "-g", 6, "--json").json for _ in range(2))
    assert (first["wins"], first["draws"], first["losses"], first["distinct_games"]) == (6, 0, 0, 6)
    assert first["elo_low"] < first["elo"]
    assert first["elo_high"] is None
    costs = {"name", "branching_factor", "evaluations_per_move", "nodes_per_move", "ms_per_move"}
    assert [costs <= set(agent) for agent in first["agents"]] == [True, True]
    assert first["saved"] != second["saved"]
    assert read_games(first["saved"]) == read_games(second["saved"])


def test_the_text_explains_a_sweep_and_an_sprt(cli):
    text = cli("match", "connect4", "table:4", "random", "--sprt", "0,200", "--threads", 1).out
    assert "a sweep sets no upper limit" in text
    assert "table:4 is stronger" in text
    assert "H1 accepted" in text


def test_openings_come_from_a_file_as_people_save_it(cli):
    Path("openings.txt").write_bytes(b"\xef\xbb\xbf# two\r\n44\r\n\r\n 12 # edge\r\n")
    done = cli("match", "connect4", "random", "table:1", "-g", 4, "--openings", "openings.txt", "--json")
    assert {record.position for record in read_games(done.json["saved"])} == {"44", "12"}


def test_chess_reads_epd_and_writes_pgn(cli):
    Path("a.epd").write_text('rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - id "e4";\n')
    done = cli("match", "chess", "random", "random", "-g", 1, "--openings", "a.epd", "--pgn", "a.pgn")
    assert done.code == 0
    assert '[FEN "rnbqkbnr/pppppppp/8/8/4P3/' in Path("a.pgn").read_text()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["alfabeta:4"], "Did you mean 'alphabeta'"),
        (["table:4,eval=line"], "Did you mean 'lines'"),
        (["human"], "plylab play"),
        (["missing.py"], "no agent file missing.py"),
        (["random", "-g", "0"], "games must be from 1 to 1,000,000"),
        (["random", "--threads", "0"], "threads must be"),
        (["random", "--position", "1212121"], "already over"),
        (["random", "--openings", "missing.txt"], "cannot read missing.txt"),
        (["random", "--pgn", "a.pgn"], "PGN is for chess"),
        (["random", "--sprt", "5"], "ELO0,ELO1"),
        (["random", "--save", "."], "cannot save the games"),
    ],
)
def test_bad_input_is_named_and_leaves_no_file(cli, arguments, complaint):
    done = cli("match", "connect4", "random", *arguments)
    assert done.code == 2
    assert complaint in done.err
    assert not [path for path in Path().rglob("*") if path.is_file()]


def test_a_refused_match_leaves_an_earlier_file_alone(cli, saved):
    before = saved.read_bytes()
    assert cli("match", "connect4", "random", "missing.py", "--save", saved).code == 2
    assert saved.read_bytes() == before


def test_replay_shows_every_board_and_lists_the_games(cli, saved):
    record = read_games(saved)[1]
    text = cli("replay", saved, 2).out
    assert text.count("1 2 3 4 5 6 7") == len(record.moves) + 1
    assert f"1. random plays {record.moves[0]} (opening)" in text
    assert "Result: table:2,eval=lines (second) wins" in text
    assert cli("replay", saved, 2, "--json").json["moves"] == list(record.moves)
    assert len(cli("replay", saved, "--list").out.splitlines()) == 3


def test_games_saved_again_by_a_spreadsheet_read_the_same(saved):
    header, *rows = csv.reader(saved.read_text().splitlines())
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows([[name.upper() for name in header], [], *rows, [""] * 9])
    Path("again.csv").write_text(text.getvalue(), encoding="utf-8-sig", newline="")
    assert read_games("again.csv") == read_games(saved)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("\n1,", "\n2,", "reads format 1, not '2'"),
        (",first,,", ",draw,,", "do not lead to the saved result"),
        (",,4,", ",,4,9 ", "columns are written 1 to 7"),
        ("moves", "steps", "has no 'moves'"),
    ],
)
def test_a_damaged_record_is_refused(cli, saved, old, new, complaint):
    saved.write_text(saved.read_text().replace(old, new))
    done = cli("replay", saved)
    assert done.code == 2
    assert complaint in done.err


def test_replay_names_the_range_of_games(cli, saved):
    assert "holds games 1 to 3" in cli("replay", saved, 4).err


@pytest.mark.parametrize(("game", "option"), [("connect4", "--save"), ("chess", "--pgn")])
def test_a_match_does_not_write_over_its_openings(cli, game, option):
    Path("openings.txt").write_text("44\n")
    done = cli("match", game, "random", "random", "--openings", "openings.txt", option, "openings.txt")
    assert (done.code, Path("openings.txt").read_text()) == (2, "44\n")
    assert "Choose another name" in done.err or "different files" in done.err


def test_a_match_replaces_earlier_games(cli, saved):
    cli("match", "connect4", "random", "random", "-g", 1, "--threads", 1, "--save", saved)
    assert len(read_games(saved)) == 1


def test_headings_may_be_words_and_a_bad_number_names_its_column(cli, saved):
    games, text = read_games(saved), saved.read_text()
    saved.write_text(text.replace("opening_plies", "Opening Plies"))
    assert read_games(saved) == games
    saved.write_text(text.replace(",4,", ",n/a,"))
    assert "game 1: opening_plies must be a whole number, not 'n/a'" in cli("replay", saved).err


def test_a_match_that_is_broken_off_says_where_its_games_are(cli):
    Path("only_first.py").write_text(
        "def choose(turn):\n    assert len(turn.history) % 2\n    return turn.moves[0]\n"
    )
    done = cli("match", "connect4", "only_first.py", "random", "--openings", "none", "--threads", 1)
    [file] = Path().rglob("*.csv")
    assert (done.code, len(read_games(file))) == (2, 1)
    assert f"finished are in {file}" in done.err
