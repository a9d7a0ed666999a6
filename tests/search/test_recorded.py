"""A signature of every search: a refactor leaves it alone, and a change of method must be meant."""

import csv
from pathlib import Path

import pytest

from plylab import best_move

with Path(__file__).with_name("recorded.csv").open() as file:
    RECORDED = list(csv.DictReader(file))


@pytest.mark.parametrize("game", dict.fromkeys(row["game"] for row in RECORDED))
def test_moves_values_and_node_counts_are_unchanged(game):
    for row in (row for row in RECORDED if row["game"] == game):
        where = {name: row[name] or None for name in ("position", "moves")}
        best = best_move(game, row["agent"], seed=int(row["seed"]), **where)
        found = [best.move or "", round(best.value, 9), best.depth, best.nodes, best.evaluations]
        assert list(map(str, found)) == list(row.values())[5:], row
