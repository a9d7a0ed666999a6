import pandas as pd
import pytest

from plylab.pipeline.report.answers import Check
from plylab.studies.perft.jobs import count_plies, count_unit, summarize
from plylab.studies.perft.report import section
from plylab.studies.perft.settings import PerftStudy

STALEMATE = "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"


def verdicts(counts, units):
    tables = {
        name: pd.DataFrame(rows) for name, rows in summarize({"counts": counts, "units": units}).items()
    }
    return [
        part.passed if isinstance(part, Check) else part.verdict for part in section(tables, PerftStudy())
    ]


def unit_rows(position):
    return count_unit(position, depth=3, frontier_ply=1, unit=0, units=1, hash_mb=0).tables["units"]


@pytest.mark.parametrize("error", [0, 1])
def test_a_wrong_count_fails_its_check(error):
    counts, units = count_plies("chess", 3).tables["counts"], unit_rows("startpos")
    counts[-1]["distinct_positions"] += error
    units[0]["nodes"] += error
    deep, _, *checks = verdicts(counts, units)
    assert checks == [True, not error, not error]
    assert ("**not**" in deep) == bool(error)


def test_another_position_is_reported_without_a_check():
    [verdict] = verdicts([], unit_rows(STALEMATE))
    assert "**0** move sequences." in verdict


def test_empty_tables_give_an_empty_section():
    assert verdicts([], []) == []
