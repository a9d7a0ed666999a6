import math

import pytest

from plylab import InputError, distinct_positions, estimate_perft, exact_perft, play_match
from plylab.limits import check_range


def test_both_ends_are_in_range():
    assert [check_range("x", value, 1, 3) for value in (1, 3)] == [1, 3]


@pytest.mark.parametrize(
    ("value", "least", "most", "message"),
    [
        (0, 1, 10**13, "x must be from 1 to 10,000,000,000,000, not 0"),
        (2.5, 0.001, 1, "x must be from 0.001 to 1, not 2.5"),
        (math.nan, 0, 1, "not nan"),
        (10**400, 0, 1, "not 10,000,"),
    ],
)
def test_a_refusal_names_the_range_and_the_value(value, least, most, message):
    with pytest.raises(InputError, match=message):
        check_range("x", value, least, most)


@pytest.mark.parametrize(
    ("count", "at_two"),
    [
        (lambda depth: exact_perft("tictactoe", depth, hash_mb=1e1).nodes, 72),
        (lambda threads: exact_perft("tictactoe", 3, threads=threads).nodes, 504),
        (lambda depth: distinct_positions("tictactoe", depth).by_ply[-1], 72),
        (lambda depth: estimate_perft("tictactoe", depth).estimate, 72),
        (lambda games: len(play_match("tictactoe", "random", "random", games=games).games), 2),
    ],
)
def test_a_count_may_be_a_float_if_it_is_whole(count, at_two):
    assert count(2e0) == at_two
    with pytest.raises(InputError, match="must be whole"):
        count(2.5)
