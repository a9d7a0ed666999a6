import subprocess

import pytest

from plylab.studies.perft import jobs as experiment
from plylab.studies.perft.published import CHESS_PERFT
from plylab.studies.perft.settings import PerftStudy

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def test_divide_prints_what_stockfish_prints(cli, stockfish):
    script = f"position fen {KIWIPETE} moves a2a4\ngo perft 3\nquit\n"
    theirs = subprocess.run([stockfish], input=script, capture_output=True, text=True).stdout.splitlines()
    ours = cli("perft", "chess", 3, "--position", KIWIPETE, "--moves", "a2a4", "--divide").out.splitlines()
    assert ours[-2:] == ["", theirs[-2]]
    assert sorted(ours[:-2]) == sorted(theirs[-1 - len(ours) : -3])


def test_json_has_every_figure_asked_for(cli):
    fields = cli("perft", "chess", 3, "--stats", "--distinct", "--json").json
    assert (fields["nodes"], fields["divide"]["e2e4"], fields["distinct"]) == (8902, 600, [1, 20, 400, 5362])
    assert (fields["stats"]["captures"], fields["stats"]["checks"]) == (34, 12)
    assert fields["cpu_seconds"] > 0


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("backgammon", 2), "backgammon has dice"),
        (("chess", 14), "plylab estimate"),
        (("connect4", 30, "--hash", 0), "--force"),
        (("chess", 1001), "depth"),
        (("chess", 3, "--hash", -1), "hash size"),
        (("chess", 10, "--hash", 10**9), "of memory"),
        (("chess", 3, "--threads", 0), "threads"),
        (("chess", 3, "--moves", "e2e5"), "not a legal move"),
        (("chess:961", 3), "chess:960"),
        (("coins:500", 2), "too large"),
    ],
)
def test_bad_input_is_refused_by_name(cli, arguments, reason):
    done = cli("perft", *arguments)
    assert (done.code, done.out) == (2, "")
    assert reason in done.err


@pytest.mark.parametrize(("depth", "units", "frontier_ply"), [(5, 3, 2), (5, 1, 5), (1, 4, 5), (3, 30, 1)])
def test_work_units_add_up(depth, units, frontier_ply):
    study = PerftStudy(depths=depth, units=units, frontier_ply=frontier_ply, chess_plies=0, connect4_plies=0)
    rows = [row for job in study.jobs() for row in experiment.count_unit(**job.params).tables["units"]]
    [total] = experiment.summarize({"counts": [], "units": rows})["counts"]
    assert (total["nodes"], total["work_units"]) == (CHESS_PERFT[depth], units)
