import csv
import multiprocessing
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from plylab import IllegalError, InputError, play_tournament
from plylab.arena.elo import expected_score
from plylab.arena.ratings import Pairing, round_robin_ratings
from plylab.arena.records import read_games
from plylab.arena.replay import replay
from plylab.cli.entrants import expand

FAULTS = {
    "raises": ("def choose(turn):\n  return 1 / 0", "line 2: ZeroDivisionError"),
    "illegal": ("def choose(turn): return 99", "returned 99"),
    "exits": ("import sys\ndef choose(turn): sys.exit(3)", "SystemExit"),
    "vanishes": ("import os\ndef choose(turn): os._exit(7)", "exited with status 7"),
    "interrupts": ("def choose(turn): raise KeyboardInterrupt", "exited with status 1"),
    "crashes": (
        "import ctypes, faulthandler\nfaulthandler.disable()\ndef choose(turn): ctypes.string_at(0)",
        "crashed (Segmentation fault",
    ),
    "hangs": ("def choose(turn): sum(range(10**15))", "no answer within 0.2 s"),
    "unfinished": ("def choose(turn)", "SyntaxError"),
    "dies_on_loading": ("import os\nos._exit(0)", "exited with status 0"),
    "shouts": ("def choose(turn): raise ValueError('\\x1b[2J=' * 10**5)", "ValueError"),
}
FIELD = ["table:3", "table:1,name==Ada", "random", "faulty.py"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("faulty.py").write_text(
        "import os, random\ndef choose(turn):\n"
        "  return os._exit(1) if random.random() < 0.15 else random.choice(turn.moves)"
    )


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_entrant_forfeits_its_games_with_the_cause_on_record(fault):
    source, cause = FAULTS[fault]
    Path("bad.py").write_text(source)
    Path("good.py").write_text("def choose(turn): return turn.moves[0]")
    entrants = ["bad.py,name=bad" + ",timeout=200ms" * (fault == "hangs"), "good.py", "random"]
    result = play_tournament("tictactoe", entrants, games=2, openings=[], threads=2, save="games.csv")
    assert {row.name: row.forfeits for row in result.ratings} == {"bad": 4, "good.py": 0, "random": 0}
    assert (result.ratings[-1].name, result.ratings[-1].points) == ("bad", 0)
    assert all(cause in lost.cause and lost.cause.isprintable() for lost in result.forfeits)
    assert read_games("games.csv") == list(result.games)
    assert [len(replay(record)) for record in result.games] == [len(record.moves) for record in result.games]
    assert not multiprocessing.active_children()


def test_an_engine_that_does_not_start_forfeits():
    result = play_tournament("chess", ["uci:1,cmd=no-such-engine", "random"], games=2, openings=[], threads=1)
    assert ["cannot start" in lost.cause for lost in result.forfeits] == [True, True]


def test_the_standings_add_up_and_do_not_depend_on_the_cores():
    one, two = (play_tournament("connect4", FIELD, games=6, threads=threads) for threads in (1, 2))
    assert one == two
    assert one.ratings[0].name == "table:3"
    assert 0 < len(one.forfeits) < 18  # it plays on after a crash
    assert set(Counter((record.first, record.second) for record in one.games).values()) == {3}
    for row, points in zip(one.ratings, one.cross_table, strict=True):
        assert row.elo_low < row.elo < row.elo_high
        assert row.losses == sum(record.loser == row.name for record in one.games)
        assert (row.wins + row.draws + row.losses, row.points) == (18, sum(filter(None, points)))
    forfeited = one.games[one.forfeits[0].game - 1]
    with pytest.raises(IllegalError):
        replay(replace(forfeited, result=-forfeited.result))


@pytest.mark.parametrize("kept", [0, 0.02, 0.4, 0.41, 1])
def test_a_file_cut_anywhere_resumes_to_the_same_result(kept):
    whole = play_tournament("connect4", FIELD, games=3, threads=1, save="whole.csv")
    saved = Path("whole.csv").read_bytes()
    Path("cut.csv").write_bytes(saved[: round(kept * len(saved))])
    assert play_tournament("connect4", FIELD, games=3, threads=2, resume="cut.csv") == whole
    assert Path("cut.csv").read_bytes() == saved


@pytest.mark.parametrize("change", [{"seed": 1}, {"games": 4}, {"agents": FIELD[::-1]}])
def test_resuming_with_other_arguments_is_refused_and_loses_nothing(change):
    given = {"game": "connect4", "agents": FIELD, "games": 2, "threads": 1}
    play_tournament(**given, save="games.csv")
    before = Path("games.csv").read_bytes()
    with pytest.raises(InputError, match=r"cannot resume games\.csv"):
        play_tournament(**given | change, resume="games.csv")
    assert Path("games.csv").read_bytes() == before


def test_intervals_cover_true_strengths_with_one_pair_of_games_a_match():
    """Of 240 intervals that are right 94% of the time, under 88% cover in about one run in 1,000."""
    random, covered = np.random.default_rng(0), []
    truth = np.linspace(-400, 400, 24)
    for _ in range(10):
        pairings = [
            Pairing(str(a), str(b), np.eye(5)[2 * random.binomial(2, expected_score(truth[a] - truth[b]))])
            for a, b in combinations(range(len(truth)), 2)
        ]
        covered += [r.low <= truth[int(r.agent)] <= r.high for r in round_robin_ratings(pairings, None)]
    assert 0.88 <= np.mean(covered) < 1


def test_the_command_writes_a_table_and_a_figure_and_its_games_can_be_rated_again(cli):
    done = cli("tournament", "connect4", *FIELD, "-g", 4, "--anchor", "random", "--json").json
    assert {"name", "elo", "elo_low", "elo_high", "forfeits"} <= set(done["ratings"][0])
    assert [row["elo"] for row in done["ratings"] if row["name"] == "random"] == [0]
    assert Path(done["figure"]).read_bytes().startswith(b"\x89PNG")
    rows = list(csv.DictReader(Path(done["table"]).read_text().splitlines()))
    assert [row["name"].lstrip("'") for row in rows] == [row["name"] for row in done["ratings"]]
    assert ",=Ada" not in Path(done["table"]).read_text() + Path(done["saved"]).read_text()
    assert cli("replay", done["saved"], "--rate", "--json").json["cross_table"] == done["cross_table"]
    assert "by forfeit: faulty.py exited" in cli("replay", done["saved"], done["forfeits"][0]["game"]).out


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "entrants must be from 2"),
        (["random"], "2 entrants are called random"),
        (["missing.py"], "no agent file missing.py"),
        (["human"], "plylab play"),
        (["star2:1"], "for games with dice"),
        (["faulty.py", "--timeout", "5"], "timeout must be a time"),
        (["faulty.py", "--anchor", "randon"], "Did you mean 'random'"),
        (["faulty.py", "--save", "faulty.py"], "Choose another name"),
        (["faulty.py", "--resume", "faulty.py"], "not a file of saved games"),
        (["table:1,name="], "name= takes 1 to 100"),
    ],
)
def test_bad_input_is_named_and_leaves_no_file(cli, arguments, complaint):
    done = cli("tournament", "connect4", "random", *arguments)
    assert (done.code, complaint in done.err) == (2, True)
    assert [path.name for path in Path().rglob("*") if path.is_file()] == ["faulty.py"]


@pytest.mark.parametrize("head", ["", "Entrants:\r\n"])
def test_a_yaml_list_names_files_from_its_own_folder(head):
    Path("class/work").mkdir(parents=True)
    for name in ("work/b.py", "work/a.py", "[c].py"):
        Path("class", name).touch()
    text = f"{head}- work/*.py:4 # all\r\n- '[c].py'\r\n- {{Agent: 'table:2', name: No}}\r\n"
    Path("class/list.YML").write_text(text, encoding="utf-8-sig")
    assert [(spec.label, spec.name) for spec in expand(["class/list.YML", "random"])] == [
        ("work/a.py:4", "class/work/a.py"),
        ("work/b.py:4", "class/work/b.py"),
        ("[c].py", "class/[c].py"),
        ("No", "table"),
        ("random", "random"),
    ]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "must list the entrants"),
        ("random\ntable:2", "must list the entrants"),
        ("entrant: [random]", "line 1: .*Did you mean 'entrants'"),
        ("- random\n- table: 2", "line 2: .*no space after the colon"),
        ("- random\n- none*.py", r"line 2: there is no agent file none\*"),
    ],
)
def test_a_bad_list_is_refused_by_line(text, complaint):
    Path("list.yaml").write_text(text)
    with pytest.raises(InputError, match=complaint):
        expand(["list.yaml"])
