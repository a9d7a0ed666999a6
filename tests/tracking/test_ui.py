"""`plylab ui`, whose server also stands in for a team's tracking server."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import pytest
from tracking.project import Project

from plylab.pipeline.tracking import ui


def test_links_work_once_printed_and_a_server_is_tracked_to_like_a_file(original, tmp_path, monkeypatch):
    served = shutil.copytree(original.folder, tmp_path / "server")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "plylab", "ui", "--port", str(port)]
    with subprocess.Popen(
        command, cwd=served, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            name, link = server.stdout.readline().split()
            assert name == "plylab-pipeline"
            assert re.fullmatch(rf"http://127.0.0.1:{port}/#/experiments/\d+/runs\?workflowType=mach.*", link)
            build_opener(ProxyHandler({})).open(link).close()

            monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{port}")
            project = Project(tmp_path / "client")
            for experiment in project.client.search_experiments(filter_string="name LIKE 'plylab%'"):
                project.client.rename_experiment(experiment.experiment_id, f"old {experiment.name}")
            for table in (4, 4, 3):
                project.write(table=table).run()
            assert project.names("pipeline") == ["#1 first run", "#2 coins.search_to.table=3"]
            assert project.names("stones-rules", "tags.pipeline_2 = 'kept'") == ["misere divisors"]
            [run] = project.runs("coins-search", "tags.pipeline_2 = 'new' and params.agent = 'table'")
            assert project.series(run, "by_coins/nodes") == [(1, 3), (2, 9), (3, 27)]
            assert list(served.glob("mlartifacts/*/*/artifacts/figures/coins/cost.png"))
            assert not list(project.folder.glob("ml*"))

            server.terminate()
            assert server.wait(60) == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)


def test_a_taken_port_is_avoided_unless_it_was_asked_for(original, monkeypatch, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(ui, "_USUAL_PORT", port)
        assert ui._free_port(None) not in (port, 0)
        refused = cli("ui", "--port", port, "--store", original.store.database)
    assert (refused.code, f"cannot listen on port {port}" in refused.err) == (2, True)
    assert ui._free_port(None) == port


@pytest.mark.parametrize(
    ("content", "advice"), [("", "Run snakemake first"), ("no store" * 99, "is damaged")]
)
def test_the_ui_says_when_there_is_nothing_to_show(cli, tmp_path, content, advice):
    (tmp_path / "mlflow.db").write_text(content)
    finished = cli("ui", "--store", tmp_path / "mlflow.db")
    assert (finished.code, advice in finished.err) == (2, True)
