import csv

import pandas as pd
import pytest
from pydantic import ValidationError

from plylab.games.connect4.game import ConnectFour
from plylab.games.connect4.solver import ConnectFourSolver
from plylab.pipeline.report.answers import Answer, Check
from plylab.studies.solver.jobs import _game_length, grade_agent, solve_board, solve_positions, summarize
from plylab.studies.solver.published import PERFECT_PLAY
from plylab.studies.solver.report import section
from plylab.studies.solver.settings import SolverStudy

GAME = ConnectFour()


@pytest.fixture(scope="module")
def solved():
    return solve_positions(0, 60, 18, 26, seed=1)


def report(**tables):
    frames = {name: pd.DataFrame(tables.get(name, [])) for name in SolverStudy.tables}
    parts = list(section(frames, SolverStudy()))
    return [[part for part in parts if isinstance(part, kind)] for kind in (Answer, Check)]


def graded(agent, mistakes, count=200):
    """Made-up moves in won positions, wrong in the positions numbered in `mistakes`."""
    common = {"agent": agent, "before": "win", "depth": 1, "nodes": 1, "timed": False}
    return [{**common, "after": "draw" if number in mistakes else "win"} for number in range(count)]


@pytest.mark.parametrize("board", ["4x4", "5x4", "6x4", "7x4", "4x5", "5x5", "6x5", "5x6", "4x7"])
def test_small_boards_have_their_published_results(board):
    [row] = solve_board(*map(int, board.split("x")), table_mb=8).tables["boards"]
    assert (row["outcome"], row["length"]) == PERFECT_PLAY[board]


def test_the_published_results_were_copied_right(reference_data):
    with (reference_data / "connect4" / "game_values_by_board_size.csv").open() as file:
        rows = {f"{row['width']}x{row['height']}": row for row in csv.DictReader(file)}
    for board, (outcome, length) in PERFECT_PLAY.items():
        assert outcome == ("draw", "win", "loss")[int(rows[board]["value_first_player"])]
        assert length == int(rows[board]["last_move"])


@pytest.mark.parametrize(
    ("cells", "score", "length"),
    [(42, 1, 41), (42, 18, 7), (42, -18, 8), (35, 1, 35), (35, -1, 34), (35, 0, 35)],
)
def test_a_score_gives_the_length_of_the_game(cells, score, length):
    assert _game_length(cells, score) == length


def test_solved_positions_are_labelled_right_and_offer_a_mistake(solved):
    solver, rows = ConnectFourSolver(GAME), solved.tables["positions"]
    assert [row["outcome"] for row in rows] == ["win", "draw"] * 30
    for row in rows:
        scores = solver.solve(GAME.parse(row["moves"])).move_scores
        assert row["winning_moves"] == "".join(str(move + 1) for move in scores if scores[move] > 0)
        assert row["drawing_moves"] == "".join(str(move + 1) for move in scores if scores[move] == 0)
        assert len(row[{"win": "winning_moves", "draw": "drawing_moves"}[row["outcome"]]]) < len(scores)


def test_a_position_depends_on_the_seed_and_its_number_alone(solved):
    assert solve_positions(50, 10, 18, 26, seed=1).tables["positions"] == solved.tables["positions"][50:]
    assert solve_positions(50, 10, 18, 26, seed=2).tables["positions"] != solved.tables["positions"][50:]


def test_perfect_play_keeps_every_value_and_random_play_does_not(solved):
    def shares(agent):
        [grade] = summarize(grade_agent(agent, [solved], seed=1).tables)["grades"]
        return grade["kept_share"], grade["thrown_share"]

    assert shares("perfect") == shares("ordered:24") == (1, 0)
    assert shares("random")[0] < 0.6


def test_rates_and_steps_match_values_worked_by_hand():
    moves = [*graded("ordered:4", range(1, 10), 20), *graded("ordered:2", {0}, 20), *graded("random", (), 20)]
    summary = summarize({"moves": moves})
    flawless = summary["grades"][2]
    assert (flawless["kept_share"], flawless["thrown_share"]) == (1, 0)
    assert flawless["thrown_high"] == pytest.approx(1.96**2 / (20 + 1.96**2), abs=1e-4)
    [step] = summary["steps"]
    assert (step["shallow"], step["deep"], step["mended"], step["spoiled"]) == (
        "ordered:2",
        "ordered:4",
        1,
        9,
    )
    assert step["p_holm"] == pytest.approx(2 * 11 / 2**10)


@pytest.mark.parametrize(
    ("mistakes", "words"),
    [
        ((90, 50, 10), "yes: every step"),
        ((90, 10, 50), "No: going from `table:2` to `table:3`"),
        ((90, 50, 49), "`table:2` helps; `table:3` has no effect larger than"),
        ((5, 5, 4), "`table:2` and `table:3` have no effect larger than"),
    ],
)
def test_the_verdict_on_depth_follows_the_data(mistakes, words):
    moves = [row for depth, n in enumerate(mistakes, 1) for row in graded(f"table:{depth}", range(n))]
    (_, depth), _ = report(**summarize({"moves": moves}))
    assert words in depth.verdict
    assert (depth.figure is None) == ("have no effect" in words)


def test_a_wrong_winner_fails_the_check():
    [row] = solve_board(6, 4, table_mb=2).tables["boards"]
    [answer], checks = report(boards=[row])
    assert answer.verdict == "The second player wins on 6x4.\n\nThat agrees with John Tromp's table."
    assert [check.passed for check in checks] == [True, True]
    [answer], checks = report(boards=[{**row, "outcome": "win", "length": 23}])
    assert "contradicts" in answer.verdict
    assert [check.passed for check in checks] == [False, False]


def test_the_report_survives_thin_tables():
    assert report(**summarize({"moves": []})) == [[], []]
    answers, checks = report(
        boards=solve_board(1, 1, table_mb=2).tables["boards"], **summarize({"moves": graded("random", ())})
    )
    assert (len(answers), checks) == (2, [])
    assert "no published value" in answers[0].verdict


def test_adding_a_board_or_an_agent_changes_no_other_job():
    before = list(SolverStudy(boards=["4x4"], agents=["random"]).jobs())
    after = list(SolverStudy(boards=["5x4", "4x4"], agents=["ordered:3", "random"]).jobs())
    assert [job.name for job in after if job not in before] == ["solve 5x4", "grade ordered:3"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"boards": ["8x7"]}, "at most 45 cells"),
        ({"boards": ["2x20"]}, "too large"),
        ({"agents": ["ordered"]}, "needs a budget"),
        ({"agents": ["minimax:12"]}, "at most depth 9"),
        ({"agents": ["ordered:4,eval=center"]}, "Did you mean 'centre'"),
        ({"agents": ["missing.py"]}, "no file"),
        ({"min_discs": 30, "max_discs": 20}, "is above"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        SolverStudy(**settings)
