import pandas as pd
import pytest
from pydantic import ValidationError

from plylab.studies.chess.jobs import cost_switch, rate_change, show_horizon, summarize
from plylab.studies.chess.report import section
from plylab.studies.chess.settings import ChessStudy


def answers(**rows):
    tables = {name: pd.DataFrame(summarize(rows).get(name, [])) for name in ChessStudy.tables}
    return list(section(tables, ChessStudy()))


def match_row(factor, change, elo, low, high, p_value):
    costs = {"first_nodes_per_move": 300.0, "second_nodes_per_move": 100.0}
    score = {"games": 60, "wins": 30, "draws": 10, "losses": 20}
    rating = {"elo": elo, "elo_low": low, "elo_high": high, "p_value": p_value}
    return {"factor": factor, "change": change, **costs, **score, **rating}


def test_default_position_shows_the_horizon_effect():
    [answer] = answers(horizon=show_horizon(ChessStudy().horizon_position, 3, seed=1).tables["horizon"])
    assert "`Rxf6 Rxe6+ Rxe6`, one ply short of `Nxe6`" in answer.verdict


@pytest.mark.parametrize(
    ("fen", "worth"),
    [("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "mate in 1"), ("7k/8/8/8/8/8/R7/1R2K3 w - - 0 1", "mate in 2")],
)
def test_a_position_without_the_effect_is_not_said_to_show_it(fen, worth):
    [answer] = answers(horizon=show_horizon(fen, 3, seed=1).tables["horizon"])
    assert answer.verdict.startswith("This position does not show it")
    assert answer.table["Worth, without"].iloc[-1] == worth


def test_a_match_rates_the_first_agent_and_repeats():
    first, again = (rate_change("ply", "4 over 1", "engine:4", "engine:1", 4, 50, seed=1) for _ in range(2))
    assert first == again
    [row] = first.tables["matches"]
    assert row["elo"] > 0
    assert row["first_nodes_per_move"] > row["second_nodes_per_move"]


def test_a_match_without_a_number_of_games_ends_at_its_margin():
    [row] = rate_change("switch", "killers", "engine:100n", "engine:100n,killers=off", 0, 150, 1).tables[
        "matches"
    ]
    assert row["elo_high"] - row["elo_low"] <= 300
    assert 4 < row["games"] < 100


def test_reductions_save_nodes():
    [row] = cost_switch("reductions", 6, 5, seed=1).tables["switch_costs"]
    assert row["positions"] == 5
    assert row["node_ratio_low"] < row["node_ratio"] < row["node_ratio_high"]
    assert row["node_ratio"] > 1


def test_verdicts_follow_the_data():
    rows = [
        match_row("quiescence", "equal nodes", 800.0, 400.0, None, 1e-9),
        match_row("evaluation", "full over material", -200.0, -300.0, -100.0, 0.001),
        match_row("evaluation", "material over weights", 90.0, 5.0, 180.0, 0.06),
        match_row("ply", "2 over 1", 100.0, 3.0, 200.0, 0.04),
        match_row("ply", "3 over 2", 50.0, -50.0, 150.0, 0.3),
    ]
    [answer] = answers(matches=rows)
    quiescence, evaluation, ply = answer.verdict.split("\n\n")
    assert answer.figure.title.startswith("1 of these 5 changes")
    assert quiescence == "Playing out the captures (quiescence) is worth at least +400 Elo at equal nodes."
    assert "-200 Elo (-300 to -100) for `full` over `material`" in evaluation
    assert "no effect larger than 203 Elo for `material` over `weights` (marginal)" in evaluation
    assert ply.startswith(
        "One more ply has no effect"
    )  # 0.04 does not survive the correction for two matches


def test_empty_tables_give_no_answers():
    assert answers() == []


def test_longer_lists_leave_other_jobs_unchanged():
    few = ChessStudy(depths=[3], evaluations=["full", "material"], switches=["history"])
    jobs = list(ChessStudy().jobs())
    assert all(job in jobs for job in few.jobs())
    assert len({job.name for job in jobs}) == len(jobs)


@pytest.mark.parametrize("fen", ["hello", "8/8/8/8/8/8/8/K7 w - -", "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1"])
def test_unplayable_horizon_position(fen):
    with pytest.raises(ValidationError, match="horizon_position"):
        ChessStudy(horizon_position=fen)
