import math

import pytest

from plylab import InputError
from plylab.specs.limits import check_range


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
