import pandas as pd
import pytest

from plylab import PlylabError
from plylab.pipeline.report.answers import check_equal, check_estimate
from plylab.pipeline.report.checks import Check, require_all_passed, write_checks
from plylab.pipeline.report.prose import code, markdown_table, number


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (0.001234, "0.00123"),
        (99.96, "100"),
        (-45.67, "-45.7"),
        (12345, "12,300"),
        (1.234e12, "1.23e+12"),
    ],
)
def test_numbers_keep_three_digits(value, text):
    assert number(value) == text


def test_users_text_stays_text():
    table = markdown_table(pd.DataFrame({"Agent": ["a|b <i>*c*\nd"], "Nodes": [2**70], "Gap": [None]}))
    assert table.splitlines()[2] == r"| a\|b \<i\>\*c\* d | 1,180,591,620,717,411,303,424 | - |"
    assert code("a`b") == "`` a`b ``"


def test_one_wrong_value_among_many_fails_and_is_named():
    [check] = check_equal("count", "a book", {1: 20, 2: 400, 3: 8902}, {1: 20, 2: 401, 9: 0})
    assert (check.passed, check.what, check.expected, check.found) == (False, "count: 2", "400", "401")
    assert list(check_equal("count", "a book", {1: 20}, {2: 400})) == []


def test_an_estimate_fails_past_five_standard_errors():
    assert [check_estimate("", "", 100, estimate, 1).passed for estimate in (95, 105, 105.1)] == [
        True,
        True,
        False,
    ]


def test_a_failed_check_is_an_error(tmp_path):
    checks = [Check("depth 2", "", "400", "401", passed) for passed in (False, True)]
    write_checks(tmp_path / "checks.csv", {"perft": checks})
    with pytest.raises(PlylabError, match=r"1 of 2 checks failed:\s+perft: depth 2: expected 400, found 401"):
        require_all_passed(tmp_path / "checks.csv")
