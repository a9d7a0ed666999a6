import signal
import warnings
from random import Random

import numpy as np
import pytest

from naive.connect4 import random_game
from plylab.errors import IllegalError, InputError
from plylab.games.connect4 import table
from plylab.games.connect4.bitboards import playable, threats
from plylab.games.connect4.game import ConnectFour
from plylab.games.connect4.knowledge import UNBOUNDED, pairing_bound
from plylab.games.connect4.positions import quiet_line
from plylab.games.connect4.solver import ConnectFourSolver
from plylab.games.loader import load_game
from plylab.games.protocol import DRAW, LOSS, WIN
from plylab.native.jit import kernel

GAME = ConnectFour()
SIZES = ["7x6", "5x4", "6x5", "8x7", "9x6", "12x4", "4x15", "16x3"]


@pytest.fixture(scope="module")
def solver():
    return ConnectFourSolver(GAME)


@kernel
def plain_score(board, empty, alpha, beta, buffers):
    """Alpha-beta that knows nothing but the rules."""
    count = board.moves(buffers[empty])
    if count == 0:
        return board.outcome() * (empty // 2 + 1)
    beta = min(beta, (empty + 1) // 2)
    for index in range(count):
        if alpha < beta:
            child = board.play(buffers[empty, index])
            alpha = max(alpha, -plain_score(child, empty - 1, -beta, -alpha, buffers))
    return min(alpha, beta)


def reference_score(board):
    return plain_score(board, board.empty().bit_count(), -99, 99, np.empty((64, 32), np.int64))


def endgames(game, count, most_empty):
    draws = Random(game.name)
    empties = [draws.randint(most_empty - 5, most_empty) for _ in range(count)]
    return [quiet_line(game, game.max_plies - empty, draws)[1] for empty in empties]


@pytest.mark.parametrize("size", ["4x4", "5x4", "3x4", "6x2", "2x1", "1x7"])
def test_solutions_match_naive_minimax_to_the_end_of_the_game(size):
    game = load_game(f"connect4:{size}")
    solver, known = ConnectFourSolver(game, table_mb=2), {}
    for seed in range(4):
        for board, grid in random_game(game, seed, avoid_wins=seed % 2):
            if board.empty().bit_count() <= 7:
                solution = solver.solve(board)
                assert solution.score == solver.score(board) == grid.score(known)
                assert solution.outcome == solver.outcome(board) == np.sign(solution.score)
                assert solution.move_scores == {move: -grid.play(move).score(known) for move in grid.moves()}


@pytest.mark.parametrize("size", SIZES)
def test_scores_and_the_pairing_bound_match_plain_alpha_beta(size):
    game = load_game(f"connect4:{size}")
    solver, bounded = ConnectFourSolver(game, table_mb=2), 0
    for board in endgames(game, 100, most_empty=14 if game.max_moves < 10 else 10):
        truth = reference_score(board)
        assert solver.score(board, -2, 1) == max(-2, min(truth, 1))
        assert solver.score(board) == truth
        assert not threats(game.shape, board.mine, board.filled()) & playable(game.shape, board.filled())
        bound = pairing_bound(board, threats(game.shape, board.theirs, board.filled()))
        assert bound >= truth
        bounded += bound < UNBOUNDED
    assert bounded >= 5


def test_scores_match_bitbully(solver):
    bitbully = pytest.importorskip("bitbully")
    oracle, rng = bitbully.BitBully(opening_book=None), Random(1)
    for _ in range(60):
        board, columns = GAME.start, []
        while len(columns) < 16 and GAME.legal_moves(board):
            columns.append(rng.choice(GAME.legal_moves(board)))
            board = GAME.play(board, columns[-1])
        if GAME.legal_moves(board):
            assert solver.score(board) == oracle.null_window(bitbully.Board(columns))


def test_the_quickest_win_and_the_slowest_loss_are_best(solver):
    winning = solver.solve(GAME.parse("445566"))
    assert (winning.outcome, winning.score, winning.best_moves) == (WIN, 18, (2, 6))
    assert winning.move_scores[3] > 0
    assert solver.best_move(GAME.parse("14131")) == 0


def test_solve_reports_progress_by_the_column():
    game, shares = ConnectFour(4, 4), []
    solver = ConnectFourSolver(game, table_mb=2)
    solver.progress = shares.append
    solver.solve(game.start)
    assert shares == [0.25, 0.5, 0.75, 1]


def test_a_finished_game_has_a_score_and_no_move(solver):
    lost = solver.solve(GAME.parse("1212121"))
    assert (lost.outcome, lost.score, lost.best_moves, lost.move_scores) == (LOSS, -18, (), {})
    tiny = ConnectFour(2, 2)
    assert ConnectFourSolver(tiny).solve(tiny.parse("1122")).outcome == DRAW
    with pytest.raises(IllegalError, match="game is over"):
        solver.best_move(GAME.parse("1212121"))


def test_seeds_reach_every_best_move_and_no_other(solver):
    for board in endgames(GAME, 20, most_empty=20):
        assert {solver.best_move(board, seed) for seed in range(60)} == set(solver.solve(board).best_moves)


def test_pausing_often_and_a_small_table_change_no_score(solver, monkeypatch):
    boards = endgames(GAME, 10, most_empty=30)
    scores = [solver.score(board) for board in boards]
    monkeypatch.setattr("plylab.games.connect4.solver._NODES_BETWEEN_PAUSES", 500)
    small = ConnectFourSolver(GAME, table_mb=2)
    assert [small.score(board) for board in boards] == scores
    assert small.nodes > 50_000


def test_ctrl_c_stops_a_long_solve_and_leaves_the_solver_sound(solver):
    board = endgames(GAME, 1, most_empty=16)[0]
    solver.score(board)  # compiles
    previous, before = signal.signal(signal.SIGVTALRM, signal.default_int_handler), solver.nodes
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
    try:
        with pytest.raises(KeyboardInterrupt):
            solver.score(GAME.start)
    finally:
        signal.signal(signal.SIGVTALRM, previous)
    assert solver.nodes - before < 10_000_000
    assert solver.score(board) == reference_score(board)


def test_the_table_merges_bounds_and_keeps_the_costliest_entry():
    entries = table.new_table(2)
    table.store(entries, 1, -3, UNBOUNDED, nodes=1000)
    table.store(entries, 1, -UNBOUNDED, 5, nodes=1000)
    for hashed in (2, 3):  # the same bucket
        table.store(entries, hashed, hashed, UNBOUNDED, nodes=1)
    nothing = (-UNBOUNDED, UNBOUNDED)
    found = [table.look_up(entries, hashed) for hashed in (1, 2, 3, 1 + 2**47)]
    assert found == [(-3, 5), nothing, (3, UNBOUNDED), nothing]
    with pytest.raises(InputError, match="from 2 to"):
        table.new_table(1)


def test_a_board_out_of_reach_gets_a_warning_unless_it_is_solved_quickly(monkeypatch):
    monkeypatch.setattr("plylab.games.connect4.solver._NODES_BEFORE_WARNING", 100_000)
    game = ConnectFour(8, 7)
    large = ConnectFourSolver(game, table_mb=2)
    with warnings.catch_warnings(action="error"):
        assert large.score(game.parse("4455")) > 0
        with pytest.raises(UserWarning, match="over 45 empty cells"):
            large.score(game.start)
