"""The techniques study from its config to its page, in one process."""

import re
from functools import cache
from pathlib import Path

import pytest

from plylab.errors import InputError
from plylab.games.loader import load_game
from plylab.pipeline.config.load import validate
from plylab.pipeline.report.prose import markdown_table
from plylab.pipeline.tables import StudyFiles
from plylab.studies.techniques import jobs
from plylab.studies.techniques.grading import problems
from plylab.studies.techniques.report import section
from plylab.studies.techniques.samples import common_depth
from plylab.studies.techniques.settings import TechniquesStudy

EXAMPLES = Path(__file__).parents[2] / "examples"
TINY = {"margin": 100, "most_games": 40, "nodes": 3000, "rounds": 3, "graded_games": 30}


def run(folder, **block):
    settings = TechniquesStudy(**TINY | block)
    tables = {name: [] for name in settings.tables}
    for job in settings.jobs():
        for name, rows in getattr(jobs, job.task)(**job.params, seed=1).tables.items():
            tables[name] += rows
    place = StudyFiles(folder, "techniques")
    place.write(tables, [])
    answers = list(section(place.frames(), settings))
    for answer in answers:
        assert not {"nan", "inf"} & set(re.findall(r"\w+", answer.verdict + markdown_table(answer.table)))
    return place.frames(), answers


def test_a_users_game_gets_a_whole_table(tmp_path):
    game = f"{EXAMPLES / 'domineering.py'}:5x5"
    frames, (first, longer) = run(tmp_path, games=game, techniques="pruning, ply", times="0.1ms, 0.2ms")
    assert list(first.summary_table.Technique) == ["pruning", "a free extra ply"]
    assert first.table.shape == (2, 7)
    assert list(longer.table.Technique) == ["pruning at 0.1ms", "pruning at 0.2ms"]
    pruning, ply = frames["savings"].itertuples()
    assert pruning.node_ratio_high < 1 < ply.node_ratio_low
    assert set(frames["rounds"]["round"]) == {1, 2, 3}
    assert first.figure.files()


def test_a_game_with_dice_has_its_own_techniques_and_no_grades(tmp_path):
    frames, [answer] = run(tmp_path, games=str(EXAMPLES / "dice_nim.py"), techniques="pruning, pvs")
    assert list(frames["matches"]["first"]) == ["star1:0.1ms,hash=0"]
    assert "No move is graded" in answer.verdict


def test_each_evaluation_meets_the_games_first(tmp_path):
    _, [answer] = run(tmp_path, techniques="evaluation", most_games=100, margin=10)
    verdicts = dict(zip(answer.table.Evaluation, answer.table.Verdict, strict=True))
    assert list(verdicts) == ["lines", "centre", "constant"]
    assert verdicts["constant"] == "hurts"


def test_a_match_that_runs_out_of_games_is_said_to(tmp_path):
    _, [answer] = run(tmp_path, techniques="pvs", most_games=2, graded_games=0)
    assert "`most_games` ran out before ± 100 Elo for PVS" in answer.verdict


def test_the_right_moves_are_those_of_plain_minimax():
    game = load_game("tictactoe")

    @cache
    def value(position):
        values = [-value(game.play(position, move)) for move in game.legal_moves(position)]
        return max(values) if values else position.outcome()

    sample = list(problems(game, 40, seed=1))
    assert len(sample) >= 10
    for (*_, position), right in sample:
        legal = game.legal_moves(position)
        assert right == {move for move in legal if -value(game.play(position, move)) == value(position)}
        assert len(right) < len(legal)


def test_the_common_depth_follows_the_nodes_until_the_game_ends():
    assert [common_depth(load_game("connect4"), nodes) for nodes in (100, 5000, 200_000)] == [2, 4, 6]
    assert common_depth(load_game("tictactoe"), 10**8) <= 9


@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ({"games": "missing.py"}, "no file missing.py"),
        ({"techniques": "prunning"}, "Did you mean 'pruning'"),
        ({"times": []}, "times"),
        ({"times": 5}, "with its unit"),
    ],
)
def test_a_bad_block_is_refused(block, complaint):
    with pytest.raises(InputError, match=complaint):
        validate({"techniques": block})
