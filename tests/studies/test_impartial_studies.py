from importlib import import_module

import pytest
from pydantic import ValidationError

from plylab.pipeline.config.model import study_model
from plylab.pipeline.report.answers import Answer, Check
from plylab.pipeline.tables import StudyFiles

SMALL = {
    "stones": {"largest_pile": 600, "start_checked_to": 100, "recursion_to": 12},
    "coins": {
        "largest_ring": 20,
        "longest_row": 200,
        "misere_to": 10,
        "search_to": {"minimax": 5, "alphabeta": 7, "table": 9},
    },
    "chomp": {
        "boards": ["10x10", "13x6"],
        "search_to": "3x4",
        "weakened": {"ignore": [0, 0.25], "games": 10},
    },
}
NO_SEARCH = {"minimax": 0, "alphabeta": 0, "table": 0}
EXTREMES = [
    ("stones", {"rules": [], "start_checked_to": 0, "recursion_to": 0}),
    ("stones", {"largest_pile": 10, "rules": ["99", "divisors"], "plays": "normal", "recursion_to": 1}),
    ("stones", {"largest_pile": 25, "rules": [list(range(2, 40))], "plays": "misere"}),
    ("coins", {"takes": []}),
    ("coins", {"takes": 1, "largest_ring": 1, "longest_row": 1, "misere_to": 1, "search_to": NO_SEARCH}),
    ("coins", {"takes": [1, 2, 5, 100], "misere_to": 0, "search_to": NO_SEARCH | {"table": 1}}),
    ("chomp", {"boards": [], "weakened": {"ignore": []}}),
    ("chomp", {"boards": "1x1", "weakened": {"board": "1x1", "ignore": 1, "games": 1}}),
    ("chomp", {"boards": "2x100", "weakened": {"ignore": []}}),
]


def measure(study, changes=None):
    settings = study_model(study)(**SMALL[study] | (changes or {}))
    module = import_module(f"plylab.studies.{study}.jobs")
    tables = {name: [] for name in settings.tables}
    for job in settings.jobs():
        seed = {"seed": 1} if job.task == "weakened" else {}
        for name, rows in getattr(module, job.task)(**job.params, **seed).tables.items():
            tables[name] += rows
    return settings, tables | getattr(module, "summarize", lambda _tables: {})(tables)


def report(study, settings, tables, folder):
    place = StudyFiles(folder, study)
    place.write(tables, [])
    parts = list(import_module(f"plylab.studies.{study}.report").section(place.frames(), settings))
    answers = [part for part in parts if isinstance(part, Answer)]
    assert all(answer.figure.files() for answer in answers if answer.figure)
    text = " ".join(answer.verdict for answer in answers)
    return text, [part.passed for part in parts if isinstance(part, Check)]


@pytest.mark.parametrize(
    ("study", "said", "table", "row", "damage"),
    [
        ("stones", "exactly the even ones", "patterns", 3, {"first_cold_piles": "0 2 5"}),
        ("stones", "**50%**", "stones", 1, {"hot": 51}),
        ("coins", "only the rings of 1 to 3", "coins", 15, {"first_player_wins": True}),
        ("chomp", "3 have two", "chomp", 40, {"winning_moves": "0 1"}),
    ],
)
def test_checks_pass_until_a_value_is_wrong(study, said, table, row, damage, tmp_path):
    settings, tables = measure(study)
    text, passed = report(study, settings, tables, tmp_path)
    assert said in text
    assert len(passed) >= 4
    assert all(passed)
    tables[table][row] |= damage
    assert not all(report(study, settings, tables, tmp_path)[1])


@pytest.mark.parametrize(("study", "changes"), EXTREMES)
def test_the_report_survives_extreme_settings(study, changes, tmp_path):
    text, passed = report(study, *measure(study, changes), tmp_path)
    assert all(passed)
    assert "nan" not in text


def test_a_board_with_four_winning_moves_would_be_reported(tmp_path):
    settings, tables = measure("chomp")
    tables["chomp"][-1] |= {"winning_move_count": 4, "winning_moves": "1 1, 2 2, 3 3, 4 4"}
    assert "10x10 has four or more" in report("chomp", settings, tables, tmp_path)[0]


def test_a_board_past_the_memory_limit_is_refused_with_the_estimate():
    with pytest.raises(ValidationError, match=r"20x20 needs about 8\.6 GB"):
        study_model("chomp")(boards="20x20")
