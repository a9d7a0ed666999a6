"""The study from its config to its part of the report, in one process."""

import inspect

import pytest

from plylab.pipeline.report.answers import Answer, Check
from plylab.pipeline.report.prose import markdown_table
from plylab.pipeline.tables import StudyFiles
from plylab.studies.estimation import jobs as experiment
from plylab.studies.estimation.report import section
from plylab.studies.estimation.settings import EstimationStudy

NOTHING = {
    "methods": [],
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
    "methods": ["plain", "uniform", "size"],
    "walks": 5000,
    "replicates": 3,
    "splitting": {
        "policies": ["variance"],
        "budgets": [2000, 4000],
        "walks_per_point": 40_000,
        "threshold": 40,
    },
    "convergence": {"budgets": [1000], "replicates": 2},
    "calibration": {"methods": ["plain"], "walks": 1000, "replicates": 5},
    "gain": {"start": 0.1, "kiwipete": 0, "endgame": 0},
    "chess_depths": [3, 12],
    "chess_walks": 50_000,
    "connect4_depths": [4, 13, 50],
    "connect4_walks": 5000,
    "long_runs": [{"depth": 16, "walks_per_job": 5000, "jobs": 3}],
}


def run(settings, folder):
    tables = {name: [] for name in settings.tables}
    for job in settings.jobs():
        task = getattr(experiment, job.task)
        seed = {"seed": 1} if "seed" in inspect.signature(task).parameters else {}
        for name, rows in task(**job.params, **seed).tables.items():
            tables[name] += rows
    place = StudyFiles(folder, "estimation")
    place.write(tables | experiment.summarize(tables), [])
    return place.frames()


def verdicts(frames):
    answers = [part for part in section(frames, None) if isinstance(part, Answer)]
    return " ".join(answer.verdict for answer in answers)


def failures(frames):
    return [part.what for part in section(frames, None) if isinstance(part, Check) and not part.passed]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return run(EstimationStudy(**SMALL), tmp_path_factory.mktemp("estimation"))


def test_a_small_study_answers_every_question_and_passes_its_checks(small):
    """The timed run makes a false alarm possible, about once in 100,000 runs."""
    parts = list(section(small, None))
    answers = [part for part in parts if isinstance(part, Answer)]
    assert len(answers) == 6
    assert not any("nan" in answer.verdict + markdown_table(answer.table) for answer in answers)
    assert [part.passed for part in parts if isinstance(part, Check)] == [True] * 7
    assert all(answer.figure.files() for answer in answers if answer.figure)
    assert "only a gross fault" in verdicts(small)


def test_wrong_estimates_fail_the_checks(small):
    wrong = {
        name: small[name].assign(estimate=1.2 * small[name]["estimate"])
        for name in ("runs", "pooled", "moves")
    }
    assert len(failures(small | wrong)) == 7


def test_the_cause_of_the_bias_is_read_from_the_data(small):
    assert "The cause is that the same walks steer and count" in verdicts(small)
    runs = small["runs"]
    still_low = runs.assign(estimate=runs["estimate"].where(~runs["unbiased"], 0.9 * runs["estimate"]))
    assert "the cause is another" in verdicts(small | {"runs": still_low})


@pytest.mark.parametrize("slowdown", [1e-4, 1e4])
def test_a_gain_below_one_is_called_slower(small, slowdown):
    runs = small["runs"]
    seconds = runs["cpu_seconds"].where(runs["method"] != "best", slowdown * runs["cpu_seconds"])
    assert ("the slower" in verdicts(small | {"runs": runs.assign(cpu_seconds=seconds)})) == (slowdown > 1)


def test_the_jobs_of_a_long_run_are_independent_and_pooled(small):
    parts = small["runs"].query("question == 'long'")
    [pooled] = small["pooled"].query("question == 'long'").itertuples()
    assert parts["estimate"].nunique() == 3
    assert pooled.estimate == pytest.approx(parts["estimate"].mean())
    assert pooled.std_error == pytest.approx((parts["std_error"] ** 2).sum() ** 0.5 / 3)


@pytest.mark.parametrize(
    "only",
    [
        {},
        {"methods": ["uct"], "walks": 1000, "replicates": 2, "depth": 10},
        {"extrapolation_cutoffs": [15]},
        {"extrapolation_cutoffs": [12], "chess_depths": [13, 16], "chess_walks": 1000},
        {"challenge": True, "chess_walks": 1000},
        {"connect4_depths": [50], "chess_depths": [1]},
        {"gain": {"start": 0, "kiwipete": 0, "endgame": 0.001}},
    ],
)
def test_the_report_survives_any_part_alone(only, tmp_path):
    assert bool(verdicts(run(EstimationStudy(**NOTHING | only), tmp_path))) == bool(only)


def test_adding_a_depth_or_a_job_leaves_the_other_jobs_alone():
    def jobs(depths, parts):
        study = EstimationStudy(
            chess_depths=depths, long_runs=[{"depth": 16, "walks_per_job": 1e6, "jobs": parts}]
        )
        return {job.name: job.params for job in study.jobs()}

    before, after = jobs([12], 2), jobs([12, 13], 3)
    assert len(after) == len(before) + 2
    assert all(after[name] == params for name, params in before.items())
