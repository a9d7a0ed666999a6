import csv
import random
from collections import defaultdict
from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from naive import impartial as naive
from plylab.errors import InputError
from plylab.games.chomp import solver as chomp
from plylab.games.chomp.game import Chomp
from plylab.games.chomp.openings import openings
from plylab.games.chomp.sieve import Sieve
from plylab.games.coins import solver as coins
from plylab.games.coins.game import Coins
from plylab.games.periods import eventual_period
from plylab.games.protocol import LOSS, WIN
from plylab.games.stones import solver as stones
from plylab.games.stones.game import Stones
from plylab.studies.chomp.published import P_POSITIONS, winning_first_moves
from plylab.studies.coins.published import KAYLES_VALUES
from plylab.studies.stones.published import COLD_PILES


@pytest.fixture
def reference(reference_data):
    return lambda name: list(csv.DictReader((reference_data / "impartial" / name).read_text().splitlines()))


@pytest.mark.parametrize("play", ["normal", "misere"])
@pytest.mark.parametrize("rule", naive.ALLOWED)
@pytest.mark.parametrize("small_steps", [False, True])
def test_hot_piles_match_the_naive_sweep(rule, play, small_steps, monkeypatch):
    if small_steps:
        monkeypatch.setattr(stones, "_MOST_TAKES_MARKED", 2)
        monkeypatch.setattr(stones, "_PILES_PER_CALL", 8)
    game = Stones(240, play=play, divides="start") if rule == "start" else Stones(240, rule, play)
    assert stones.hot_piles(game, 240).tolist() == naive.hot_piles(rule, 240, play == "misere")


def test_a_pile_too_small_for_any_move():
    assert stones.hot_piles(Stones(3, "5,7", "misere"), 3).all()
    assert not stones.hot_piles(Stones(1, "primes", "normal"), 1).any()


def test_the_formula_for_divisors_of_the_start():
    swept = [naive.hot_piles("start", start, True)[-1] for start in range(1, 130)]
    assert stones.hot_starts_by_formula(129)[1:].tolist() == swept


@pytest.mark.parametrize("rule", COLD_PILES)
def test_published_cold_piles(rule):
    _, cold = COLD_PILES[rule]
    assert tuple(np.flatnonzero(~stones.hot_piles(Stones(cold[-1], rule, "normal"), cold[-1]))) == cold


def test_reference_hot_counts(reference):
    rules = {"divisor_current": "divisors", "square": "squares", "prime": "primes", "cube": "cubes"}
    swept = {("divisor_original", "misere"): stones.hot_starts_by_formula(10**6)}
    for row in reference("stones_hot_counts.csv"):
        rule, play = case = row["rule"], row["play"]
        if case not in swept:
            swept[case] = stones.hot_piles(Stones(10**6, rules.get(rule, rule), play), 10**6)
        assert swept[case][1 : int(row["limit"]) + 1].sum() == int(row["hot_count"]), row


@pytest.mark.parametrize("play", ["normal", "misere"])
@pytest.mark.parametrize(("size", "take"), [(1, 3), (2, 3), (3, 3), (4, 3), (7, 1), (8, 2), (9, 3), (7, 6)])
def test_every_coin_position(size, take, play):
    game = Coins(size, take, play)
    solver = coins.CoinsSolver(game)

    def as_set(bits):
        return frozenset(coin for coin in range(size) if bits >> coin & 1)

    for bits in range(1, 2**size):
        position, left = game.start._replace(coins=bits), as_set(bits)
        solution = solver.solve(position)
        winning = naive.coin_winning_moves(left, size, take, play == "misere")
        assert solution.outcome == (WIN if winning else LOSS)
        best = {left - as_set(game.play(position, move).coins) for move in solution.best_moves}
        assert best == (winning or naive.coin_moves(left, size, take))


def test_kayles():
    assert tuple(coins.row_values(len(KAYLES_VALUES) - 1, 2)) == KAYLES_VALUES
    assert coins.proven_period(coins.row_values(167, 2), 2) == (12, 71)
    assert coins.proven_period(coins.row_values(166, 2), 2) is None


def test_reference_coin_values(reference, monkeypatch):
    monkeypatch.setattr(coins, "_ROWS_PER_CALL", 300)
    expected = [int(row["grundy"]) for row in reference("coin_row_grundy_0777.csv")]
    assert coins.row_values(1000, 3).tolist() == expected
    rows = coins.MisereRows(3)
    for row in reference("coin_misere.csv"):
        assert rows.mover_wins((int(row["n"]),)) == int(row["row_first_player_wins"])


@given(st.lists(st.integers(0, 1), max_size=14), st.integers(0, 3))
def test_eventual_period(values, margin):
    fitting = (
        (length, start)
        for length in range(1, len(values))
        for start in range(len(values))
        if 2 * (start + length) + margin <= len(values) and values[start:-length] == values[start + length :]
    )
    assert eventual_period(np.array(values, int), margin) == next(fitting, None)


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 600), (2, 40), (3, 22), (6, 8)])
@pytest.mark.parametrize("longest_won", [0, 700, 2**21])
def test_the_sieve_finds_just_the_p_positions(rows, columns, longest_won):
    positions = sorted(combinations_with_replacement(range(columns, -1, -1), rows))
    lost = [rank for rank, bar in enumerate(positions) if bar[0] and not naive.winning_bites(bar)]
    assert np.concatenate([*Sieve(rows, columns, longest_won).batches()]).tolist() == lost


@pytest.mark.parametrize(("rows", "columns"), [(3, 600), (5, 40), (12, 12)])
def test_the_sieve_finds_the_same_however_little_it_builds(rows, columns):
    whole, *others = (np.concatenate([*Sieve(rows, columns, built).batches()]) for built in (2**30, 0, 5000))
    assert all(np.array_equal(whole, other) for other in others)


def test_two_very_long_rows_are_lost_just_when_they_differ_by_one():
    sieve = Sieve(2, 1000)
    expected = [sieve.starts[2, top] + top - 1 for top in range(1, 1001)]
    assert np.concatenate([*sieve.batches()]).tolist() == expected


def test_published_chomp_results():
    boards = {(board.rows, board.columns): board for board in openings(15, 14)}
    for size, board in boards.items():
        assert board.winning_moves == winning_first_moves(*size)[1], size
    published = {
        size: count for counts in P_POSITIONS.values() for size, count in counts.items() if size in boards
    }
    assert len(published) >= 4
    assert {size: boards[size].p_positions for size in published} == published


def test_reference_chomp_results(reference):
    moves = defaultdict(list)
    for row in reference("chomp_openings_computed.csv"):
        moves[int(row["rows"]), int(row["cols"])].append((int(row["bite_row"]), int(row["bite_col"])))
    counts = {
        (int(row["rows"]), int(row["cols"])): int(row["p_positions"])
        for row in reference("chomp_p_counts.csv")
    }
    for board in [*openings(8, 30), *openings(3, 200)]:
        size = (board.rows, board.columns)
        assert list(board.winning_moves) == moves[size]
        assert board.p_positions == counts.get(size, board.p_positions)
    for row in reference("chomp_openings_published_20x20.csv"):
        _, transcribed = winning_first_moves(int(row["rows"]), int(row["cols"]))
        assert (int(row["bite_row"]), int(row["bite_col"])) in transcribed


@pytest.mark.parametrize(("rows", "columns"), [(4, 7), (7, 4), (5, 5)])
@pytest.mark.parametrize("most_kept", [0, 10**6])
def test_chomp_positions_in_any_order(rows, columns, most_kept, monkeypatch):
    monkeypatch.setattr(chomp, "_MOST_POSITIONS_KEPT", most_kept)
    game = Chomp(rows, columns)
    solver = chomp.ChompSolver(game)
    for bar in random.Random(0).sample(
        [*combinations_with_replacement(range(columns, -1, -1), rows)][:-1], 40
    ):
        solution = solver.solve(game.parse(" ".join(map(str, bar))))
        squares = [divmod(move, columns) for move in solution.best_moves]
        assert (squares if solution.outcome == WIN else []) == naive.winning_bites(bar)


@pytest.mark.parametrize("side", [40, 1000])
def test_a_board_past_memory_is_refused_with_the_estimate(side):
    with pytest.raises(InputError, match=r"needs about [\d.]+e\+\d+ GB"):
        openings(side, side)
