"""Stores that are moved, shared, damaged or out of reach."""

import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from unittest.mock import Mock

from tracking.project import Project


def test_artifacts_follow_a_folder_that_is_moved_and_moved_back(tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    project = Project(here).write()
    project.run()
    [run] = project.runs("pipeline")
    # In a process of its own, since MLflow remembers where each run's files are.
    script = f"import mlflow; mlflow.MlflowClient().download_artifacts({run.info.run_id!r}, '', 'copy')"
    for old, new in ((here, there), (there, here)):
        old.rename(new)
        (new / "copy").mkdir()
        subprocess.run([sys.executable, "-c", script], cwd=new, check=True)
        assert (new / "copy/figures/coins/cost.png").read_text() == "picture"
        shutil.rmtree(new / "copy")


def test_the_plugin_leaves_other_experiments_alone(project, tmp_path):
    experiment = project.client.create_experiment("mine", (tmp_path / "mlruns/mine").as_uri())
    project.client.log_text(project.client.create_run(experiment).info.run_id, "text", "note.txt")
    assert len(list(tmp_path.glob("mlruns/mine/*/artifacts/note.txt"))) == 1


def test_any_folder_name_will_do(original, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(original.folder, tmp_path / "why? 100%25 #1"))
    project = Project(Path()).write(table=3)
    project.run()
    assert len(project.runs("pipeline")) == 2
    assert len(list(Path("mlruns").rglob("cost.png"))) == 2


def test_a_store_can_be_made_in_a_folder_whose_name_is_awkward_in_sql(tmp_path, monkeypatch):
    monkeypatch.chdir(Project(tmp_path / """Ann's "big" study :two""").write().folder)
    project = Project(Path())
    project.run()
    assert project.is_up_to_date()
    assert len(project.runs("coins-search")) == 2


def test_two_pipelines_create_one_store_at_once(tmp_path):
    script = (
        "import sys; from pathlib import Path; from tracking.project import Project\n"
        "import plylab.pipeline.tracking.sync, mlflow.store.tracking.sqlalchemy_store\n"
        "project = Project(Path(sys.argv[1]), Path(sys.argv[2])).write(table=int(sys.argv[3]))\n"
        "print(flush=True); input(); project.run(); assert project.synced"
    )
    pipelines = [
        subprocess.Popen(
            [sys.executable, "-c", script, tmp_path / depth, tmp_path / "mlflow.db", depth],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[1],
        )
        for depth in "34"
    ]
    for pipeline in pipelines:
        pipeline.stdout.readline()
    for pipeline in pipelines:
        pipeline.stdin.write(b"\n")
        pipeline.stdin.flush()
    for pipeline in pipelines:
        pipeline.communicate()
        assert pipeline.returncode == 0
    project = Project(tmp_path)
    numbers = {
        run.data.params["coins.search_to.table"]: run.data.tags["pipeline"]
        for run in project.runs("pipeline")
    }
    assert sorted(numbers.values()) == ["1", "2"]
    for depth, number in numbers.items():
        [run] = project.runs("coins-search", f"tags.pipeline_{number} != '' and params.agent = 'table'")
        assert project.series(run, "by_coins/nodes")[-1][0] == int(depth)


def test_a_damaged_store_is_named_in_two_lines(tmp_path, capfd):
    (tmp_path / "mlflow.db").write_text("not a store\n" * 100)
    Project(tmp_path).write().finish()
    _cause, remedy = capfd.readouterr().err.splitlines()
    assert "mlflow.db is damaged, so move it away" in remedy


def test_a_store_of_another_mlflow_is_named_and_left_alone(original, tmp_path, capsys, cli):
    project = Project(shutil.copytree(original.folder, tmp_path / "copy"))
    with closing(sqlite3.connect(project.store.database)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '0123456789ab'")
    before = project.store.database.read_bytes()
    project.finish()
    for message in (capsys.readouterr().err, cli("ui", "--store", project.store.database).err):
        assert "another version of MLflow" in message
        assert f"mlflow db upgrade {project.store.uri}" in message
        assert "room" not in message
    assert project.store.database.read_bytes() == before


def test_a_deleted_store_is_filled_again(project):
    project.store.database.unlink()
    assert not project.is_up_to_date()
    project = Project(project.folder, project.folder / "again.db")  # this process has the old one open
    project.finish()
    assert len(project.runs("coins-search")) == 2


def test_a_crash_while_the_store_is_made_leaves_no_broken_one(tmp_path, monkeypatch):
    def crash(uri):
        Path(uri.removeprefix("sqlite:///")).write_text("half a store")
        raise OSError

    monkeypatch.setattr("plylab.pipeline.tracking.client.MlflowClient", crash)
    project = Project(tmp_path).write()
    project.run()
    assert not project.store.database.exists()
    assert not list(tmp_path.glob("mlflow.db.draft-*"))


def test_a_server_that_is_down_is_a_warning_and_a_retry(original, monkeypatch, capsys):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held but not listening, so connections are refused
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{ours.getsockname()[1]}")
        project = Project(original.folder)
        project.run()
    assert "MLflow was not updated" in capsys.readouterr().err
    assert not project.is_up_to_date()


def test_a_server_that_never_answers_is_waited_for_once(original, monkeypatch, capsys):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_TIMEOUT", "1")
    with socket.create_server(("127.0.0.1", 0)) as ours:
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:hidden@{address}")
        started = time.monotonic()
        Project(original.folder).run()
    assert time.monotonic() - started < 10
    assert f"http://{address} does not answer (timed out)" in capsys.readouterr().err


def test_a_server_that_refuses_the_probe_is_still_synced(original, monkeypatch):
    monkeypatch.setattr("plylab.pipeline.tracking.sync.Sync", Mock())
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as ours:  # it answers 501 to everything
        threading.Thread(target=ours.handle_request, daemon=True).start()
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{ours.server_port}")
        project = Project(original.folder)
        project.finish()
    assert project.is_up_to_date()
