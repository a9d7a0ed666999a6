"""Vector operations, compiled and in plain Python, against the operations on one word."""

import numpy as np
import pytest

from plylab.native import bits
from plylab.native import vectors as v
from plylab.native.jit import kernel


def compute(given, table, out):
    left, right, places, rows = v.load(given, 0), v.load(given, 1), v.load(given, 2), v.load(given, 3)
    above, below, changed = left & 2**31 - 1, (right & 1023) + 1, left
    changed ^= right
    changed += 5
    results = (
        changed,
        7 - left | ~right & v.spread(-256),
        v.popcounts(left),
        v.bytes_swapped(left),
        v.shifted(left, places),
        v.where(rows, left, 9),
        v.less(left, right),
        v.product(left, right),
        v.quotient(above, below),
        v.times_ratio(v.spread(0x4000000000000000), above, below),
        v.load_each(given, rows),
        v.look_up(table, rows),
        v.lowest_bits(left),
        v.lowest_indices(left),
    )
    for row in range(len(results)):
        v.store(out, row, results[row])
    return v.any_set(left), v.any_set(left ^ left)


def expected(lane, table):
    left, right, places, row = lane
    above, below = left % 2**31, right % 1024 + 1
    return [
        bits.word((left ^ right) + 5),
        bits.word(7 - left) | ~right & -256,
        bits.popcount(left),
        bits.swap_bytes(left),
        bits.shift_left(left, places) if places >= 0 else bits.shift_right(left, -places),
        left if row else 9,
        left < right,
        bits.word(left % 2**32 * (right % 2**32)),
        above // below,
        np.float64(2 * (above / below)).view(np.int64),
        lane[row],
        table[row],
        bits.lowest_bit(left),
        bits.lowest_index(left),
    ]


@pytest.mark.parametrize("function", [compute, kernel(compute)], ids=["plain", "compiled"])
def test_each_lane_gets_what_one_word_would(function):
    random = np.random.default_rng(1)
    for _ in range(50):
        given, table = random.integers(-(2**63), 2**63, (4, v.LANES)), random.integers(100, size=4)
        given[0, :3] = 0, -1, -(2**63)
        given[2], given[3] = random.integers(-63, 64, v.LANES), random.integers(4, size=v.LANES)
        out = np.zeros((14, v.LANES), np.int64)
        assert function(given, table, out) == (True, False)
        assert out.T.tolist() == [expected(lane, table) for lane in given.T.tolist()]
