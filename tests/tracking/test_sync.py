import shutil
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from plylab.pipeline.loaded import Present
from plylab.pipeline.tables import StudyFiles
from plylab.pipeline.tracking.attempt import sync_or_postpone
from plylab.pipeline.tracking.store import Store

STORED = Path(__file__).parents[1] / "stored" / "format1"


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results"
        self.store = Store.chosen(folder / "mlflow.db")
        self.synced = None

    @property
    def client(self):
        from plylab.pipeline.tracking.sync import MlflowClient

        return MlflowClient(self.store.uri)

    def sync(self):
        self.synced = sync_or_postpone(self.store, self.results, self.folder / "report.md", ["stones"])

    def is_up_to_date(self):
        return bool(self.synced) and Present(self.results).matches(self.synced)

    @property
    def experiment(self):
        return self.client.get_experiment_by_name("plylab-stones").experiment_id

    def runs(self, name=None):
        runs = self.client.search_runs([self.experiment])
        return [run for run in runs if name in (None, run.info.run_name)]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("tracked"))
    shutil.copytree(STORED, project.results)
    (project.folder / "figures").mkdir()
    (project.folder / "figures" / "stones--hot.png").write_bytes(b"picture")
    project.sync()
    return project


@pytest.fixture
def project(original, tmp_path):
    """A copy in another folder, as after a move."""
    project = Project(shutil.copytree(original.folder, tmp_path / "moved to here"))
    project.sync()
    assert project.is_up_to_date()
    return project


def test_a_run_holds_params_metrics_and_series(original):
    [run] = original.runs("sample")
    assert run.data.params == {
        "seed": "1",
        "limit": "100",
        "rules": '["a b"]',
        "count_exact": "61885021521585529237",
    }
    assert run.data.metrics["hot_all_"] == 50
    history = original.client.get_metric_history(run.info.run_id, "hot_percent")
    assert [(point.step, point.value) for point in history] == [(10, 30), (100, 31)]
    assert original.is_up_to_date()


def test_figures_follow_a_move_and_nothing_is_logged_twice(project):
    assert len(project.runs()) == 2
    [summary] = project.runs("summary")
    assert "stones--hot.png" in [file.path for file in project.client.list_artifacts(summary.info.run_id)]


def test_artifacts_follow_a_folder_that_is_moved_and_moved_back(tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    shutil.copytree(STORED, here / "results")
    Project(here).sync()
    [run] = Project(here).runs("sample")
    # In a process of its own, since MLflow remembers where each run's files are.
    script = (
        f"import mlflow; print(mlflow.MlflowClient().download_artifacts({run.info.run_id!r}, '', 'copy'))"
    )
    for old, new in ((here, there), (there, here)):
        old.rename(new)
        (new / "copy").mkdir()
        subprocess.run([sys.executable, "-c", script], cwd=new, check=True)
        assert [file.name for file in (new / "copy").iterdir()] == ["sample.0123456789.json"]
        shutil.rmtree(new / "copy")


def test_the_plugin_leaves_other_experiments_alone(project, tmp_path):
    experiment = project.client.create_experiment("mine", (tmp_path / "mlruns/mine").as_uri())
    project.client.log_text(project.client.create_run(experiment).info.run_id, "text", "note.txt")
    assert len(list(tmp_path.glob("mlruns/mine/*/artifacts/note.txt"))) == 1


def test_any_folder_name_will_do(original, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(original.folder, tmp_path / "why? 100%25 #1"))
    (Path("figures") / "stones--more.png").write_bytes(b"picture")
    project = Project(Path())
    project.sync()
    assert len(project.runs()) == 3
    assert len(list(Path("mlruns").rglob("stones--more.png"))) == 1


def test_a_store_can_be_made_in_a_folder_whose_name_is_awkward_in_sql(tmp_path, monkeypatch):
    folder = shutil.copytree(STORED, tmp_path / """Ann's "big" study :two""" / "results").parent
    monkeypatch.chdir(folder)
    project = Project(Path())
    project.sync()
    assert project.is_up_to_date()
    assert len(project.runs()) == 2


def test_deleted_artifacts_return_to_their_runs(project):
    # A new run, since this process's MLflow remembers where the copied ones used to keep their files.
    (project.folder / "figures" / "stones--hot.png").write_bytes(b"another picture")
    project.client.delete_run(project.runs("summary")[0].info.run_id)
    project.sync()
    [summary] = project.runs("summary")
    shutil.rmtree(project.folder / "mlruns")
    assert not project.is_up_to_date()
    project.sync()
    assert project.is_up_to_date()
    assert len(project.runs()) == 2
    [figure] = project.folder.glob(f"mlruns/*/{summary.info.run_id}/artifacts/*.png")
    assert figure.read_bytes() == b"another picture"


def test_a_damaged_store_is_named_in_two_lines(tmp_path, capfd):
    shutil.copytree(STORED, tmp_path / "results")
    (tmp_path / "mlflow.db").write_text("not a store\n" * 100)
    Project(tmp_path).sync()
    _cause, remedy = capfd.readouterr().err.splitlines()
    assert "mlflow.db is damaged, so move it away" in remedy


def test_history_and_the_users_own_work_stay(project):
    [first] = project.runs("sample")
    project.client.set_tag(first.info.run_id, "mlflow.note.content", "my note")
    project.client.create_run(project.experiment, run_name="mine")
    project.client.delete_run(project.runs("summary")[0].info.run_id)
    [file] = StudyFiles(project.results, "stones").job_files()
    file.write_text(file.read_text().replace('"limit": 100', '"limit": 200'))
    project.sync()
    assert sorted(run.info.run_name for run in project.runs()) == ["mine", "sample", "sample"]
    assert project.client.get_run(first.info.run_id).data.tags["mlflow.note.content"] == "my note"


def test_a_half_written_run_is_replaced(project, monkeypatch):
    (project.folder / "figures" / "stones--hot.png").write_bytes(b"another picture")
    with monkeypatch.context() as patch:
        patch.setattr(type(project.client), "log_artifact", None)
        project.sync()
    assert not project.is_up_to_date()
    project.sync()
    assert [run.info.status for run in project.runs("summary")] == ["FINISHED"] * 2


def test_a_deleted_experiment_is_restored(project):
    project.client.delete_experiment(project.experiment)
    assert not project.is_up_to_date()
    project.sync()
    assert len(project.runs()) == 2


def test_a_deleted_store_asks_for_another_sync(project):
    project.store.database.unlink()
    assert not project.is_up_to_date()


def test_a_crash_while_the_store_is_made_leaves_no_broken_one(tmp_path, monkeypatch):
    def crash(uri):
        Path(uri.removeprefix("sqlite:///")).write_text("half a store")
        raise OSError

    monkeypatch.setattr("plylab.pipeline.tracking.sync.MlflowClient", crash)
    project = Project(tmp_path)
    shutil.copytree(STORED, project.results)
    project.sync()
    project.sync()
    assert not project.store.database.exists()
    assert not list(tmp_path.glob("mlflow.db.draft-*"))


def test_a_server_that_is_down_is_a_warning_and_a_retry(original, monkeypatch, capsys):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held but not listening, so connections are refused
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{ours.getsockname()[1]}")
        project = Project(original.folder)
        project.sync()
    assert "MLflow was not updated" in capsys.readouterr().err
    assert not project.is_up_to_date()


def test_a_server_that_never_answers_is_waited_for_once(original, monkeypatch, capsys):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_TIMEOUT", "1")
    with socket.create_server(("127.0.0.1", 0)) as ours:
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:hidden@{address}")
        started = time.monotonic()
        Project(original.folder).sync()
    assert time.monotonic() - started < 10
    assert f"http://{address} does not answer (timed out)" in capsys.readouterr().err


def test_a_server_that_refuses_the_probe_is_still_synced(original, monkeypatch):
    monkeypatch.setattr("plylab.pipeline.tracking.sync.sync", lambda *_arguments: 0)
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as ours:  # it answers 501 to everything
        threading.Thread(target=ours.handle_request, daemon=True).start()
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{ours.server_port}")
        project = Project(original.folder)
        project.sync()
    assert project.is_up_to_date()


def test_the_ui_says_when_there_is_nothing_to_show(cli, tmp_path):
    finished = cli("ui", "--store", tmp_path / "mlflow.db")
    assert (finished.code, "Run snakemake first" in finished.err) == (2, True)
