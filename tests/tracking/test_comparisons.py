"""From a study's declaration to its runs, whose numbers must be the report's."""

import inspect
import re
from importlib import import_module

import pandas as pd
import pytest
from scipy.stats import binomtest
from tracking.project import Project

from plylab.pipeline.config.model import STUDIES, study_model
from plylab.pipeline.report.answers import Answer
from plylab.pipeline.tables import StudyFiles
from plylab.pipeline.tracking.comparison import Comparison, share
from plylab.pipeline.tracking.runs import experiment, study_experiments
from plylab.pipeline.tracking.steps import log_study

NO_ESTIMATES = {
    "splitting": {"policies": []},
    "convergence": {"budgets": []},
    "calibration": {"methods": []},
    "gain": {"start": 0, "kiwipete": 0, "endgame": 0},
    "chess_depths": [],
    "challenge": False,
    "connect4_depths": [],
    "extrapolation_cutoffs": [],
}
SMALL = {
    "connect4": {
        "agents": ["minimax", "alphabeta"],
        "depths": [3],
        "times": [],
        "games": 20,
        "ladder": {"depths": []},
        "ordering": {"times": []},
        "heuristics": {"names": []},
        "positions": {"agents": ["minimax", "alphabeta"], "count": 5, "max_depth": 7, "max_nodes": 2000},
    },
    "estimation": {"methods": ["plain", "size"], "walks": 5000, "replicates": 3, **NO_ESTIMATES},
}


def tracked_and_reported(study, project):
    """Run the study. Returns the rows of its report's tables as text, by their first cell."""
    settings, jobs = study_model(study)(**SMALL[study]), import_module(f"plylab.studies.{study}.jobs")
    tables = {name: [] for name in settings.tables}
    for job in settings.jobs():
        task = getattr(jobs, job.task)
        seed = {"seed": 1} if "seed" in inspect.signature(task).parameters else {}
        for name, rows in task(**job.params, **seed).tables.items():
            tables[name] += rows
    place = StudyFiles(project.results, study)
    place.write(tables | jobs.summarize(tables), [])
    log_study(project.store, project.results, study)
    parts = import_module(f"plylab.studies.{study}.report").section(place.frames(), settings)
    shown = [part.table for part in parts if isinstance(part, Answer) and part.table is not None]
    return [list(row) for table in shown for row in table.itertuples(index=False)]


def is_shown(rows, name, *values):
    """Whether one row of the report has all these values, to as many digits as it shows."""

    def has(cell, value):
        if not isinstance(cell, str):
            return cell == pytest.approx(value, rel=1e-9)
        numbers = re.findall(r"-?\d+(?:\.\d+)?", cell.replace(",", ""))
        return any(round(value, len(text.partition(".")[2])) == float(text) for text in numbers)

    return any(
        all(any(has(cell, value) for cell in row[1:]) for value in values) for row in rows if row[0] == name
    )


@pytest.fixture
def empty(original, tmp_path):
    (tmp_path / "mlflow.db").write_bytes(original.store.database.read_bytes())  # quicker than a new store
    return Project(tmp_path)


def test_the_agents_metrics_are_the_reports(empty):
    rows = tracked_and_reported("connect4", empty)
    assert empty.names("connect4-depth") == ["alphabeta:3", "minimax:3"]
    for run in empty.runs("connect4-depth"):
        names = ["elo", "elo_low", "elo_high", "evaluations_per_move", "branching_factor", "ms_per_move"]
        assert is_shown(rows, run.info.run_name, *(run.data.metrics[name] for name in names))
        assert not is_shown(rows, run.info.run_name, run.data.metrics["evaluations_per_move"] * 1.003)
    searches = {run.info.run_name: run.data.metrics for run in empty.runs("connect4-search")}
    assert searches["minimax"]["nodes"] > 2 * searches["alphabeta"]["nodes"]
    for agent, metrics in searches.items():
        assert is_shown(rows, agent, metrics["nodes"], metrics["evaluations"])


def test_the_estimators_costs_are_the_reports(empty):
    rows = tracked_and_reported("estimation", empty)
    assert empty.names("estimation-cost") == ["plain", "size", "size --split"]
    for run in empty.runs("estimation-cost"):
        cost, high = run.data.metrics["cost_us"], run.data.metrics["cost_us_high"]
        assert is_shown(rows, run.info.run_name, cost, high - cost)


@pytest.mark.parametrize("study", STUDIES)
def test_a_study_whose_tables_are_empty_has_no_experiment(study, tmp_path):
    place = StudyFiles(tmp_path, study)
    place.write({name: [] for name in study_model(study).tables}, [])
    assert study_experiments(place) == []


def runs_of(rows, **declared):
    return experiment(
        "study", Comparison("name", "About.", pd.DataFrame(rows), "{agent}", ["elo"], **declared)
    ).runs


def test_intervals_come_along_without_an_unbounded_end():
    [run] = runs_of([{"agent": "a", "elo": 700.0, "elo_low": 200.0, "elo_high": None}])
    assert run.points == [("elo", 0, 700), ("elo_low", 0, 200)]


def test_a_count_beyond_doubles_is_a_param_too():
    [run] = runs_of(pd.DataFrame({"agent": ["a"], "elo": [61885021521585529237]}))
    assert run.params["elo_exact"] == "61885021521585529237"


def test_a_misspelt_metric_is_an_error():
    with pytest.raises(KeyError, match="elo"):
        runs_of([{"agent": "a", "rating": 1}])


def test_runs_without_a_common_step_have_only_series():
    first, _ = runs_of(
        [{"agent": "a", "depth": 1, "elo": 5}, {"agent": "b", "depth": 2, "elo": 6}], step="depth"
    )
    assert {name for name, _, _ in first.points} == {"by_depth/elo"}


def test_names_differ_in_their_first_25_characters():
    agents = [f"my/long/folder/of/agents/bot_{name}.py:4" for name in ("v1", "v2", "v12")] + ["random"] * 2
    rows = [{"agent": agent, "elo": 0, "budget": budget} for budget, agent in enumerate(agents)]
    names = [run.name for run in runs_of(rows, params=["budget"])]
    assert len({f"#12 {name}"[:25] for name in names}) == len(agents)
    assert names[-2:] == ["random (3)", "random (4)"]


def test_a_share_has_scipys_exact_interval():
    found = share("won", pd.Series([0, 7, 20]), pd.Series([20] * 3))
    for wins, low, high in zip((0, 7, 20), found["won_low"], found["won_high"], strict=True):
        assert (low, high) == pytest.approx(binomtest(wins, 20).proportion_ci())
