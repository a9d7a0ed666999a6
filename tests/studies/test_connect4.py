"""The study from its config to its part of the report, in one process."""

import re
from pathlib import Path

import pytest

from plylab.errors import InputError
from plylab.pipeline.config.load import validate
from plylab.pipeline.report.answers import Answer, Check
from plylab.pipeline.report.prose import markdown_table
from plylab.pipeline.tables import StudyFiles
from plylab.studies.connect4 import jobs as experiment
from plylab.studies.connect4.report import section
from plylab.studies.connect4.settings import Connect4Study

EXAMPLE = str(Path(__file__).parents[2] / "examples" / "my_agent.py")
NOTHING = {
    "depths": [],
    "times": [],
    "ladder": {"depths": []},
    "ordering": {"times": []},
    "heuristics": {"names": []},
    "positions": {"agents": []},
}


def run(settings, folder):
    tables = {name: [] for name in settings.tables}
    for job in settings.jobs():
        for name, rows in getattr(experiment, job.task)(**job.params, seed=1).tables.items():
            tables[name] += rows
    place = StudyFiles(folder, "connect4")
    place.write(tables | experiment.summarize(tables), [])
    return place.frames()


def verdicts(frames, settings):
    return {part.question: part.verdict for part in section(frames, settings) if isinstance(part, Answer)}


def failures(frames, settings):
    return [part.what for part in section(frames, settings) if isinstance(part, Check) and not part.passed]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    settings = Connect4Study(
        agents=["minimax", "table", "ordered", "random"],
        depths=[3],
        times=[],
        games=24,
        ladder={"depths": [2, 3], "games": 10},
        ordering={"times": ["0.2ms"], "games": 4},
        heuristics={"names": ["threats"], "games": 60},
        positions={"count": 5, "max_depth": 5},
    )
    folder = tmp_path_factory.mktemp("results")
    return run(settings, folder), settings, folder


def test_the_report_answers_from_the_data_and_its_checks_pass(small):
    frames, settings, _ = small
    said = verdicts(frames, settings)
    assert len(said) == 5
    assert "pruning cuts nodes" in said["What does each search technique save in Connect Four?"]
    assert "beats `random` significantly" in said["Which search wins at depth 3?"]
    assert re.search("no effect larger than|too few games", said["Does move ordering help significantly?"])
    assert [part.passed for part in section(frames, settings) if isinstance(part, Check)] == [True] * 3


def test_other_data_give_other_verdicts_and_fail_the_checks(small):
    frames, settings, _ = small
    matches, positions = frames["matches"].copy(), frames["positions"].copy()
    matches.loc[matches["first"] == "table:3", "games_digest"] = "other"
    reversed_ = matches.tournament.isin(["ladder", "ordering", "heuristics"])
    matches.loc[reversed_, ["elo", "elo_low", "elo_high", "p_value"]] = [-90, -120, -60, 1e-9]
    positions.loc[positions.agent == "pvs", "value"] += 1
    changed = frames | {"matches": matches, "positions": positions}
    said = verdicts(changed, settings)
    assert said["Is deeper always better?"].startswith("No.")
    assert re.search(r"at 0.2ms .* \*\*hurts\*\*", said["Does move ordering help significantly?"])
    assert "`threats` hurts" in said["Does the heuristic beat a constant evaluation?"]
    assert len(failures(changed, settings)) == 3


def test_the_pipelines_games_can_be_replayed(small, cli):
    frames, _, folder = small
    shown = cli("replay", folder / "connect4" / "games.csv", len(frames["games"]), "--json").json
    assert shown["moves"] == frames["games"].moves.iloc[-1].split()


@pytest.mark.parametrize(
    ("block", "answers"),
    [
        ({}, 0),
        ({"agents": ["random"], "depths": [1], "games": 1}, 1),
        ({"agents": [f"{EXAMPLE},playouts=1", "ordered,eval=lines"], "times": ["0.1ms"], "games": 1}, 1),
        ({"ladder": {"depths": [5], "games": 1}, "heuristics": {"names": ["centre"], "games": 1}}, 2),
        ({"positions": {"agents": ["deepening", "ordered"], "count": 1, "max_depth": 1}}, 2),
        ({"board": "1x1", "agents": ["table", "pvs"], "depths": [2], "positions": {"count": 2}}, 3),
    ],
)
def test_the_report_survives_sparse_configs(block, answers, tmp_path):
    settings = Connect4Study(**NOTHING | block)
    parts = [part for part in section(run(settings, tmp_path), settings) if isinstance(part, Answer)]
    assert len(parts) == answers
    for part in parts:
        table = markdown_table(part.table) if part.rows else ""
        assert not {"nan", "inf"} & set(re.findall(r"\w+", part.verdict + table))
        if part.figure:
            part.figure.files()


@pytest.mark.parametrize(
    "edit",
    [
        {"depths": [2, 4, 5, 9]},
        {"times": ["5 ms", "0.001s"]},
        {"agents": [EXAMPLE, "pvs", "ordered", "deepening", "table", "alphabeta", "minimax", "perfect"]},
        {"ladder": {"depths": [2, 3, 4, 5, 6, 7, 8, 11]}},
    ],
)
def test_a_longer_list_only_adds_jobs(edit):
    before, after = list(Connect4Study().jobs()), list(Connect4Study(**edit).jobs())
    assert len({job.name for job in after}) == len(after) > len(before)
    assert all(job in after for job in before)


@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ({"agents": ["tabel"]}, r"agents\[0\].*Did you mean 'table'"),
        ({"agents": ["star2:2"]}, "agent for this study"),
        ({"agents": ["missing.py"]}, "no file missing.py"),
        ({"times": [5]}, "with its unit"),
        ({"depths": [12]}, "minimax:12 would take hours"),
        ({"ladder": {"agent": "ordered:4"}}, "without a budget"),
        ({"board": "9x9"}, "too large"),
    ],
)
def test_a_bad_block_is_refused(block, complaint):
    with pytest.raises(InputError, match=complaint):
        validate({"connect4": block})
