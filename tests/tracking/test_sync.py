"""What a run of the pipeline leaves in MLflow, the first time and after."""

import json
import math
import shutil

from plylab.pipeline.tracking.steps import log_study

NOTE = "mlflow.note.content"


def test_one_run_holds_the_config_the_report_the_checks_and_the_headlines(original):
    [run] = original.runs("pipeline")
    assert (run.info.run_name, run.info.status) == ("#1 first run", "FINISHED")
    assert run.data.params == {"seed": "1", "coins.search_to.minimax": "2", "coins.search_to.table": "4"}
    assert run.data.metrics == {
        "checks_passed": 2,
        "checks_failed": 0,
        "studies_missing": 0,
        "cpu_seconds": 4,
        "stones_hot_percent": 50,
    }
    assert original.artifacts(run) == [
        "checks.csv",
        "config.yaml",
        "figures/coins/cost.png",
        "report.html",
        "report.md",
        "studies/coins.md",
        "studies/stones.md",
        "tables/coins.csv",
        "tables/stones.csv",
        "tables/stones/speed.csv",
    ]
    assert "**Who wins coins?** The first player." in run.data.tags[NOTE]


def test_runs_are_compared_at_one_step_and_never_each_at_its_last(original):
    runs = {run.info.run_name: run for run in original.runs("coins-search")}
    assert runs["table"].data.params == {"agent": "table", "take": "3", "coins": "2"}
    assert [runs[name].data.metrics["nodes"] for name in ("minimax", "table")] == [100, 9]
    assert original.series(runs["table"], "by_coins/nodes") == [(1, 3), (2, 9), (3, 27), (4, 81)]
    assert math.isnan(runs["minimax"].data.metrics["by_coins/nodes"])
    for described in (runs["table"].data.tags, original.experiment("coins-search").tags):
        assert "the step is `coins`" in described[NOTE]


def test_the_same_results_are_not_logged_twice(project, capsys):
    project.run()
    assert "nothing has changed since pipeline run #1" in capsys.readouterr().out
    assert (len(project.runs("pipeline")), len(project.runs("coins-search"))) == (1, 2)


def test_an_edited_config_adds_what_changed_and_keeps_the_rest(project):
    project.write(table=3).run()
    second, _ = project.runs("pipeline")
    assert second.info.run_name == "#2 coins.search_to.table=3"
    assert "`coins.search_to.table` from `4` to `3`" in second.data.tags[NOTE]
    assert project.names("coins-search", "tags.pipeline_1 != ''") == ["minimax", "table"]
    assert project.names("coins-search", "tags.pipeline_2 = 'new'") == ["#2 minimax", "#2 table"]
    assert project.names("stones-rules", "tags.pipeline_2 = 'kept'") == project.names("stones-rules")
    view = json.loads(project.experiment("coins-search").tags["mlflow.sharedViewState.pipeline_2"])
    assert project.names("coins-search", json.loads(view["state"])["searchFilter"]) == [
        "#2 minimax",
        "#2 table",
    ]

    project.write(table=4).run()
    assert project.names("coins-search", "tags.pipeline_3 != ''") == ["minimax", "table"]
    assert len(project.runs("coins-search")) == 4


def test_a_failed_study_or_check_fails_the_run_and_the_rest_is_logged(project):
    project.finish(coins="'search' failed: out of memory")
    project.write(passed=False).finish()
    check, study, _ = project.runs("pipeline")
    assert (study.info.status, study.data.metrics["studies_missing"]) == ("FAILED", 1)
    assert study.data.tags[NOTE].startswith("**Missing:** coins: `'search' failed: out of memory`")
    assert project.names("stones-rules", "tags.pipeline_2 != ''") == ["misere divisors"]
    assert project.names("coins-search", "tags.pipeline_2 != ''") == []
    assert "studies/coins.md" not in project.artifacts(study)
    assert (check.info.status, check.data.metrics["checks_failed"]) == ("FAILED", 1)
    assert "The rules of coins" in check.data.tags[NOTE]


def test_an_interrupted_pipeline_is_continued_with_the_config_as_it_then_is(project):
    log_study(project.store, project.write(table=3).results, "coins")
    assert project.names("pipeline") == ["#1 first run", "#2 unfinished"]
    project.write(table=5).run()
    assert project.names("pipeline") == ["#1 first run", "#2 coins.search_to.table=5"]
    [run] = project.runs("coins-search", "tags.pipeline_2 != '' and params.agent = 'table'")
    assert run.data.metrics["by_coins/nodes"] == 3**5


def test_a_study_that_was_logged_before_it_failed_is_not_counted(project):
    log_study(project.store, project.write(table=3).results, "coins")
    project.finish(coins="its page failed")
    assert project.names("coins-search", "tags.pipeline_2 != ''") == []


def test_half_written_runs_are_replaced(project, monkeypatch):
    project.write(table=3)
    for broken in ("log_batch", "log_artifact"):
        with monkeypatch.context() as patch:
            patch.setattr(type(project.client), broken, None)
            project.run()
        assert not project.is_up_to_date()
    project.write(table=5).run()
    assert project.names("pipeline") == ["#1 first run", "#2 coins.search_to.table=5"]
    runs = [*project.runs("pipeline"), *project.runs("coins-search")]
    assert {run.info.status for run in runs} == {"FINISHED"}


def test_history_and_the_users_own_work_stay(project):
    [kept] = project.runs("stones-rules")
    project.client.set_tag(kept.info.run_id, NOTE, "my note")
    for experiment in ("pipeline", "coins-search"):
        project.client.create_run(project.experiment(experiment).experiment_id, run_name="mine")
    project.client.delete_run(project.runs("coins-search", "params.agent = 'table'")[0].info.run_id)
    (project.reports / "report.md").write_text("reworded")
    project.run()
    assert project.names("pipeline") == ["#1 first run", "#2 same config", "mine"]
    assert project.names("coins-search") == ["mine", "minimax"]
    assert project.client.get_run(kept.info.run_id).data.tags[NOTE] == "my note"


def test_deleted_artifacts_return_to_their_run(project):
    # A new run, since this process's MLflow remembers where the copied one used to keep its files.
    project.write(table=3).run()
    shutil.rmtree(project.folder / "mlruns")
    assert not project.is_up_to_date()
    project.finish()
    assert project.is_up_to_date()
    latest, _ = project.runs("pipeline")
    assert "figures/coins/cost.png" in project.artifacts(latest)


def test_a_deleted_experiment_is_restored(project):
    project.client.delete_experiment(project.experiment("coins-search").experiment_id)
    assert not project.is_up_to_date()
    project.finish()
    assert len(project.runs("coins-search")) == 2
