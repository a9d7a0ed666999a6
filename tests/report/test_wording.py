"""Numbers keep the digits that their intervals need, and verdicts follow made-up tables."""

import math

import pandas as pd
import pytest

from plylab.intervals import Mean
from plylab.pipeline.report.plots import dots, lines
from plylab.pipeline.report.prose import plus_minus, share_with_ends, with_ends
from plylab.studies.connect4.report.matches import ladder
from plylab.studies.connect4.report.techniques import ordering
from plylab.studies.connect4.settings import Connect4Study
from plylab.studies.estimation.report.common import percent
from plylab.studies.estimation.report.extrapolation import extrapolation
from plylab.studies.estimation.report.sizes import sizes
from plylab.studies.perft.published import CHESS_PERFT


def test_an_interval_is_never_rounded_away():
    assert with_ends(2.5, 2.1, 3) == "2.5 (2.1 to 3.0)"
    assert with_ends(1.19, 1.14, 1.24) == "1.19 (1.14 to 1.24)"
    assert with_ends(1, 1, 1) == with_ends(1, math.nan, math.nan) == "1.0"
    assert share_with_ends(0.289, 0.261, 0.318) == "28.9% (26.1 to 31.8)"
    assert share_with_ends(1, 0.9996, 1) == "100.00% (99.96 to 100.00)"
    assert plus_minus(6.285497e16, 1.3e12) == "(6.28550 ± 0.00013)e16"
    assert plus_minus(7, 13) == "7 ± 13"
    assert plus_minus(420.26, 1.25) == "420.3 ± 1.2"
    assert percent(Mean(2e-5, 1.5e-5, 1e6)) == "+0.002% ± 0.003%"
    assert percent(Mean(-1e-6, 1e-3, 1e6)) == "+0.00% ± 0.20%"


def size(depth, estimate, margin, largest_share=1e-6, case="start"):
    """A row of the pooled table, with a relative margin."""
    run = {"question": "size", "case": case, "depth": depth, "walks": 10**6, "exact": False}
    run["cpu_seconds"] = 1.0
    error = {"margin": margin * estimate, "std_error": margin * estimate / 1.96}
    return run | error | {"estimate": estimate, "largest_share": largest_share}


def extrapolated(errors, margin):
    counts = {depth: float(CHESS_PERFT[depth]) for depth in (13, 14, 15)} | {16: 6.5e22}
    guesses = [
        {"cutoff": 12, "by_parity": form, "depth": depth, "estimate": count * (1 + error)}
        for form in (False, True)
        for (depth, count), error in zip(counts.items(), [*errors, 0.1], strict=True)
    ]
    runs = [size(depth, counts[depth], margin) for depth in (15, 16)]
    [answer] = extrapolation({"extrapolation": pd.DataFrame(guesses), "pooled": pd.DataFrame(runs)})
    return answer


@pytest.mark.parametrize(
    ("errors", "answer"),
    [
        ((0.002, 0.0001, 0.0001), "**No**"),
        ((0.0001, 0.002, 0.0001), "**Only for one ply**"),
        ((0.0001, 0.0002, 0.0003), "**For at least 3 plies**"),
    ],
)
def test_an_extrapolation_reaches_as_far_as_it_matches_the_walks(errors, answer):
    assert extrapolated(errors, margin=0.001).verdict.startswith(answer)


def test_a_published_error_is_shown_at_the_same_confidence_as_ours():
    answer, _ = sizes({"pooled": pd.DataFrame([size(16, 6.507e22, 1e-4)]), "moves": pd.DataFrame()})
    assert answer.table["Published estimate"][0].startswith("(6.50702 ± 0.00018)e22")


def test_every_estimate_that_leans_on_one_walk_is_named():
    shares = {30: 0.001, 36: 0.02, 42: 0.09}
    runs = [size(depth, 1e25, 0.1, share, "connect4") for depth, share in shares.items()]
    [answer] = sizes({"pooled": pd.DataFrame(runs), "moves": pd.DataFrame()})
    assert "of 30 plies" in answer.verdict
    assert "2% of the estimate at depth 36 and 9% of the estimate at depth 42" in answer.verdict


@pytest.mark.parametrize(
    ("gains", "zigzag"),
    [((100, 10, 90, 20, 110, 0), True), ((100, 90, 70, 60, 40, 30), False), ((99, 1), False)],
)
def test_a_zigzag_in_depth_is_remarked_on_only_if_it_is_clear(gains, zigzag):
    common = {"tournament": "ladder", "games": 100, "p_value": 0.5}
    rows = [
        common
        | {"first": f"ordered:{depth}", "second": f"ordered:{depth - 1}"}
        | {"elo": gain, "elo_low": gain - 50, "elo_high": gain + 50}
        for depth, gain in enumerate(gains, 2)
    ]
    [answer] = ladder({"matches": pd.DataFrame(rows), "ratings": pd.DataFrame()}, Connect4Study())
    assert ("+100 Elo if it ends on an even depth, and +10 on an odd one" in answer.verdict) == zigzag
    assert ("zigzag" in answer.verdict) == zigzag


@pytest.mark.parametrize("load", [1, 1.25])
def test_times_from_separate_jobs_are_never_compared(load):
    rows = [
        {"agent": agent, "depth": depth, "position": str(position), "nodes": nodes, "search_ms": nodes * pace}
        for agent, pace, counts in (("ordered", 1, (8, 30)), ("deepening", load, (8, 50)))
        for depth, nodes in enumerate(counts, 1)
        for position in range(3)
    ]
    [answer] = ordering({"positions": pd.DataFrame(rows), "matches": pd.DataFrame()}, Connect4Study())
    assert answer.verdict.startswith("At depth 2 it cuts nodes by 40%; the `techniques` study gives")


@pytest.mark.parametrize(("p_value", "elo_low"), [(0.03, 2), (0.5, -8)])
def test_a_lead_that_fails_only_the_correction_is_bounded_and_marginal(p_value, elo_low):
    common = {"tournament": "ordering", "games": 800, "elo": 20, "elo_high": 40}
    evidence = {"elo_low": elo_low, "p_value": p_value}
    matches = pd.DataFrame([common | evidence | {"first": f"ordered:{time}"} for time in ("1ms", "4ms")])
    [answer] = ordering({"positions": pd.DataFrame(), "matches": matches}, Connect4Study())
    assert "no effect larger than" in answer.verdict
    assert ("(marginal)" in answer.verdict) == (elo_low > 0)


@pytest.mark.parametrize("sideways", [False, True])
def test_a_sweep_is_drawn_with_an_arrow_away_from_its_bound(sideways):
    rows = pd.DataFrame({"name": "a", "x": [0, 1], "elo": [700, 50], "low": [300, 0], "high": [None, 100]})
    [arrow] = (dots(rows.drop(columns="x")) if sideways else lines(rows)).axes[0].texts
    along = 0 if sideways else 1
    assert arrow.xy[along] == 700
    assert arrow.xyann[along] > 0 == arrow.xyann[1 - along]
