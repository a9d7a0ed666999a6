"""Steps that are forked from the server, on a copy of plylab with a study of its own."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from plylab.pipeline import launch
from plylab.sources import PACKAGE

JOBS = """
import os, pathlib, signal
from numba.core.bytecode import FunctionIdentity
import plylab.native.jit  # as every game does
from plylab.pipeline.results import Measurement

WEIGHT = pathlib.Path(__file__).with_name("weight.txt").read_text()
IMPORTED_BY, CALLS = os.getpid(), []

def look(module=None):
    if module:
        __import__(module)
    CALLS.append(1)
    row = {"forked": IMPORTED_BY != os.getpid(), "calls": len(CALLS)}
    return Measurement({"rows": [row | {"symbol": next(FunctionIdentity._unique_ids)}]})

def die():
    os.kill(os.getpid(), signal.SIGKILL)

def fail():
    print("so far, so good")
    1 / 0
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the fork server")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forks")
    study = shutil.copytree(PACKAGE, folder / "plylab") / "studies/trial"
    study.mkdir()
    for name, text in {"__init__.py": "", "jobs.py": JOBS, "weight.txt": "1"}.items():
        (study / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def run(folder):
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    command = [sys.executable, "-P", "-m", "plylab.pipeline.forkserver", "trial"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, env=environment, **pipes) as server:
        sockets = server.stdout.readline().strip()

        def job(task, served=True, **params):
            output = folder / "results/trial/jobs/job.json"
            output.unlink(missing_ok=True)
            arguments = ["run", "trial", task, "job", json.dumps(params), "1", output]
            done = subprocess.run(
                [sys.executable, "-IS", launch.__file__, *arguments],
                cwd=folder,
                env=environment | ({launch.SOCKETS: sockets} if served else {}),
                capture_output=True,
                text=True,
            )
            return json.loads(output.read_text()) if done.returncode == 0 else done

        yield job
    assert not os.path.lexists(sockets)


def row(result):
    return result["measurement"]["tables"]["rows"][0]


def test_a_forked_job_notes_just_what_a_fresh_process_does(run):
    earlier = run("look", module="plylab.games.tictactoe")
    forked, fresh = run("look"), run("look", served=False)
    assert (row(forked)["forked"], row(fresh)["forked"]) == (True, False)
    assert forked["loaded"] == fresh["loaded"]
    assert "plylab:studies/trial/weight.txt" in forked["loaded"]["files"]
    assert "plylab:games/tictactoe.py" in earlier["loaded"]["files"].keys() - forked["loaded"]["files"].keys()


def test_forked_jobs_share_no_state_and_no_names_of_compiled_code(run):
    first, second = row(run("look")), row(run("look"))
    assert first["calls"] == second["calls"] == 1
    assert first["symbol"] != second["symbol"]


def test_a_job_that_fails_or_is_killed_says_so_and_harms_no_other(run):
    failed, killed = run("fail"), run("die")
    assert failed.stdout == "so far, so good\n"
    assert failed.stderr.endswith("ZeroDivisionError: division by zero\n")
    assert "signal 9, as when memory runs out" in killed.stderr
    assert row(run("look"))["forked"]


def test_after_an_edit_a_job_starts_afresh_with_the_new_code(run, folder):
    run("look")
    (folder / "plylab/studies/trial/jobs.py").write_text(JOBS.replace("len(CALLS)", "7"))
    assert row(run("look"))["calls"] == 7
