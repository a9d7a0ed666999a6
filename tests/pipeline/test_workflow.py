"""The real workflow, in a folder that `plylab init` made."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from plylab import read_tables
from plylab.pipeline.scaffold import write_project

CONFIG = """
results_dir: my results
reports_dir: it's $HOME
tracking: off
stones: {largest_pile: 1000, rules: [divisors], start_checked_to: 100, recursion_to: 10}
"""


def start(folder, *arguments):
    command = [sys.executable, "-m", "snakemake", "--cores", "4", *arguments]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, cwd=folder, start_new_session=True, **output)


def snakemake(folder, *arguments, succeeds=True):
    process = start(folder, *arguments)
    output = process.communicate()[0]
    assert (process.returncode == 0) == succeeds, output
    return output


def new_project(folder, config=CONFIG):
    write_project(folder)
    (folder / "config/config.yaml").write_text(config)
    return folder


def job_times(folder):
    return {file: file.stat().st_mtime_ns for file in folder.glob("my results/*/jobs/*.json")}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = new_project(tmp_path_factory.mktemp("Ann's study"))
    snakemake(folder)
    return folder


@pytest.fixture
def project(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "moved")


def test_a_run_ends_in_a_report_and_the_next_does_nothing_even_after_a_move(project):
    report = (project / "it's $HOME/report.md").read_text()
    assert "none failed" in report
    figures = list(project.glob("it's $HOME/figures/stones/*.png"))
    page = (project / "it's $HOME/studies/stones.md").read_text()
    assert figures
    assert all(f"(../figures/stones/{figure.name})" in page for figure in figures)
    assert "Nothing to be done" in snakemake(project)


def test_a_new_entry_runs_only_its_own_jobs(project):
    before = job_times(project)
    (project / "config/config.yaml").write_text(CONFIG.replace("[divisors]", "[divisors, squares]"))
    snakemake(project)
    assert before.items() < job_times(project).items()
    assert "squares" in (project / "my results/stones.csv").read_text()


def test_a_wrong_exact_value_fails_the_run_and_shows_in_the_report(project):
    table = project / "my results/stones.csv"
    table.write_text(table.read_text().replace(",500,", ",501,"))
    assert "checks failed" in snakemake(project, succeeds=False)
    assert "FAILED" in (project / "it's $HOME/report.md").read_text()


def test_a_bad_config_stops_before_any_job_without_a_traceback(tmp_path):
    output = snakemake(new_project(tmp_path, CONFIG + "sead: 3"), succeeds=False)
    assert "line 6: sead: unknown key 'sead'. Did you mean 'seed'?" in output
    assert "Traceback" not in output
    assert not (tmp_path / "my results").exists()


def test_braces_in_the_projects_path_are_explained(tmp_path):
    output = snakemake(new_project(tmp_path / "a {study}"), "--dry-run", succeeds=False)
    assert "Rename that folder" in output
    assert "Traceback" not in output


def test_a_fault_in_a_users_game_stops_the_run_before_any_job(tmp_path):
    new_project(tmp_path, CONFIG + "own_games: {variants: [], games: [my game.py]}")
    (tmp_path / "my game.py").write_text("size = 3\nsize / 0\n")
    output = snakemake(tmp_path, succeeds=False)
    assert output.rstrip().endswith("my game.py, line 2: ZeroDivisionError: division by zero")
    assert "Traceback" not in output
    assert not job_times(tmp_path)
    assert not list(tmp_path.glob(".snakemake/locks/*"))


def test_a_killed_run_resumes_to_the_same_tables(finished, tmp_path):
    process = start(new_project(tmp_path), "--cores", "1")
    while len(job_times(tmp_path)) < 2 and process.poll() is None:
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    before = job_times(tmp_path)
    snakemake(tmp_path, "--unlock")
    snakemake(tmp_path)
    assert before.items() <= job_times(tmp_path).items()
    resumed, undisturbed = (read_tables("stones", folder / "my results") for folder in (tmp_path, finished))
    for name, table in undisturbed.items():
        exact = [column for column in table if not column.endswith("_seconds")]
        assert table[exact].equals(resumed[name][exact])


@pytest.mark.parametrize("results_dir", ["my results", "./" + "long/" * 50], ids=["short", "long"])
def test_a_job_that_outlives_snakemake_is_kept(tmp_path, results_dir):
    process = start(new_project(tmp_path, CONFIG.replace("my results", results_dir)), "--cores", "1")
    results = tmp_path / results_dir
    while not list(results.glob("logs/stones/*.log")) and process.poll() is None:
        time.sleep(0.02)
    process.kill()
    process.communicate()  # the job holds the pipe open until it ends
    orphan = next(results.glob("stones/jobs/*.json"))
    written = orphan.read_bytes()
    snakemake(tmp_path, "--unlock")
    snakemake(tmp_path, "--", orphan.relative_to(tmp_path))
    assert orphan.read_bytes() == written


def test_init_overwrites_nothing(cli, tmp_path):
    (tmp_path / "Snakefile").write_text("mine")
    assert "kept your" in cli("init", tmp_path).out
    assert (tmp_path / "Snakefile").read_text() == "mine"
    assert (tmp_path / "workflow/rules/studies.smk").is_file()


def snapshot(folder):
    """All but Snakemake's own folder, where it logs every call."""
    files = [file for file in folder.rglob("*") if ".snakemake" not in file.parts]
    return {file: file.is_file() and (file.stat().st_mtime_ns, file.read_bytes()) for file in files}


@pytest.mark.parametrize("option", ["--dry-run", "--lint", "--dag", "--summary"])
def test_planning_writes_nothing(project, option):
    (project / "config/config.yaml").write_text(CONFIG.replace("tracking: off", "seed: 2"))
    (project / "mlflow.db").write_text("no store, so opening it would fail")
    (project / "my results/receipts/track.0123456789.1.json").write_text('{"format": 1, "loaded": null}')
    before = snapshot(project)
    snakemake(project, option)
    assert snapshot(project) == before


def test_new_time_stamps_rerun_nothing(project):
    for age, file in enumerate(sorted(project.rglob("*"), key=lambda file: "jobs" not in file.parts)):
        os.utime(file, (time.time() - age,) * 2)  # so that inputs are newer than what was made of them
    assert "Nothing to be done" in snakemake(project, "--dry-run")


def test_tables_of_another_config_are_not_kept_even_without_snakemakes_records(project):
    snakemake(project, "--config", "stones={rules: [squares]}")
    shutil.rmtree(project / ".snakemake")
    before = job_times(project)
    snakemake(project)
    assert job_times(project) == before
    assert "squares" not in (project / "my results/stones.csv").read_text()


def test_a_job_on_a_cluster_makes_its_result_and_plans_no_view(project):
    (project / "config/config.yaml").write_text(CONFIG.replace("tracking: off", ""))
    result = next(project.glob("my results/stones/jobs/*.json"))
    job, version, _ = result.name.rsplit(".", 2)
    result.unlink()
    with (project / "Snakefile").open("a") as snakefile:
        snakefile.write('\nprint("rules:", *(rule.name for rule in workflow.rules), ".")\n')
    target = ["--target-jobs", f"stones_job:job={job},version={version}", "--allowed-rules", "stones_job"]
    assert "rules: all stones_job ." in snakemake(project, "--mode", "remote", "--force", *target)
    assert result.is_file()
    assert not (project / "mlflow.db").exists()


def test_a_forced_study_runs_again_under_the_same_names(project):
    before = job_times(project)
    snakemake(project, "--forcerun", "stones")
    assert job_times(project).keys() == before.keys()
    assert not job_times(project).items() & before.items()
    assert "Nothing to be done" in snakemake(project, "--dry-run")
