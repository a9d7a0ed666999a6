import pandas as pd
import pytest

from plylab.agents.registry import DICE_AGENTS
from plylab.pipeline.report.answers import Answer, Check
from plylab.studies.dice import jobs as dice
from plylab.studies.dice.report import section
from plylab.studies.dice.settings import DiceStudy


def report(searches=(), bear_offs=(), matches=()):
    frames = dict(zip(DiceStudy.tables, map(pd.DataFrame, (searches, bear_offs, matches)), strict=True))
    parts = list(section(frames, DiceStudy()))
    return [part for part in parts if isinstance(part, Answer)], [
        part for part in parts if isinstance(part, Check)
    ]


@pytest.fixture(scope="module")
def searches():
    return [
        row for depth in (1, 2, 3) for row in dice.search(depth, DICE_AGENTS, 0, 1, seed=1).tables["dice"]
    ]


def test_a_small_run_is_reported_and_passes_its_checks(searches):
    matches = dice.match("star2:1", "random", games=2, seed=1).tables["matches"]
    answers, checks = report(searches, dice.bear_off().tables["bear_offs"], matches)
    assert [check.passed for check in checks] == [True, True]
    assert len(answers) == 2
    assert "claim" in answers[0].verdict
    assert "too few" in answers[-1].verdict


def test_a_wrong_value_fails_its_check(searches):
    wrong = [{**searches[0], "winning_chance": 0.123}, *searches[1:]]
    _, checks = report(wrong, [{"position": "6 v 1", "winning_chance": 0.7501}])
    assert [check.passed for check in checks] == [False, False]


def test_missing_agents_and_empty_tables_are_survived(searches):
    [answer], checks = report([row for row in searches if row["agent"] == "star2"])
    assert "cannot tell" in answer.verdict
    assert not checks
    assert report() == ([], [])


def test_more_positions_leave_earlier_jobs_alone():
    few, more = (list(DiceStudy(positions=positions).jobs()) for positions in (12, 30))
    assert len(more) > len(few)
    assert all(job in more for job in few)
