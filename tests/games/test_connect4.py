import numpy as np
import pytest

from naive.connect4 import random_game
from plylab.errors import IllegalError, InputError
from plylab.games.connect4.bitboards import threats
from plylab.games.connect4.game import ConnectFour
from plylab.games.hooks import count_moves, is_over
from plylab.games.loader import load_game
from plylab.games.protocol import DRAW, LOSS, MAX_EVALUATION
from plylab.native.jit import kernel

SIZES = ["7x6", "4x4", "6x5", "8x7", "9x6", "12x4", "4x15", "16x3", "32x1", "3x5", "1x1"]


def positions(game):
    for seed in range(6):
        yield from random_game(game, seed, avoid_wins=seed % 2)


def describe(board, moves, out):
    count = board.moves(moves)
    out[0], out[1], out[2] = count_moves(board, moves), is_over(board, moves), board.outcome()
    for heuristic in range(4):
        out[3 + heuristic] = board.evaluate(heuristic)
    for index in range(count):
        out[7 + index] = board.play(moves[index]).key()


compiled_describe = kernel(describe)


@pytest.mark.parametrize("size", SIZES)
def test_rules_match_the_naive_grid(size):
    game = load_game(f"connect4:{size}")
    scratch, seen = np.empty(game.max_moves, np.int64), {}
    for board, grid in positions(game):
        assert game.legal_moves(board) == grid.moves()
        assert count_moves(board, scratch) == len(grid.moves())
        assert is_over(board, scratch) == (not grid.moves())
        assert board.outcome() == (LOSS if grid.is_lost() else DRAW)
        assert seen.setdefault(board.key(), grid.discs) == grid.discs
        expected = sum(1 << column * (grid.rows + 1) + row for column, row in grid.threats(grid.mover))
        assert threats(game.shape, board.mine, board.filled()) == expected


@pytest.mark.parametrize("size", SIZES)
def test_compiled_code_agrees_with_plain_python(size):
    game = load_game(f"connect4:{size}")
    moves = np.empty(game.max_moves, np.int64)
    for board, _ in positions(game):
        plain, compiled = np.zeros((2, 7 + game.max_moves), np.int64)
        describe(board, moves, plain)
        compiled_describe(board, moves, compiled)
        assert plain.tolist() == compiled.tolist()
        assert abs(plain[3:7]).max() <= MAX_EVALUATION


@pytest.mark.parametrize("size", ["7x6", "8x7", "10x4"])
def test_heuristics_count_what_they_say(size):
    game = load_game(f"connect4:{size}")
    lines, centre, constant = map(game.heuristics.index, ("lines", "centre", "constant"))
    for board, grid in positions(game):
        counts = [(o.count(grid.mover), o.count(1 - grid.mover)) for o in map(grid.owners, grid.lines)]
        assert board.evaluate(centre) == sum(mine - theirs for mine, theirs in counts)
        assert board.evaluate(lines) == sum(
            min(mine, 2) - min(theirs, 2) for mine, theirs in counts if not (mine and theirs)
        )
        assert board.evaluate(constant) == 0


def test_the_default_heuristic_sees_wins_that_cannot_be_stopped():
    game = ConnectFour()
    assert game.parse("445566").evaluate(0) > 1000
    assert game.parse("44553").evaluate(0) < -1000
    assert abs(game.parse("14131").evaluate(0)) < 100


def test_positions_by_ply_are_the_published_ones():
    game = ConnectFour()
    layer, sizes = [game.start], []
    for _ in range(5):
        children = (game.play(board, move) for board in layer for move in game.legal_moves(board))
        layer = list({child.key(): child for child in children}.values())
        sizes.append(len(layer))
    assert sizes == [7, 49, 238, 1120, 4263]  # OEIS A212693


def test_a_position_reads_alike_however_it_is_spaced():
    game = ConnectFour()
    assert game.parse("4453") == game.parse(" 4, 4 5,3\n") == game.history("44", "53")[-1]
    assert game.parse("") == game.start
    assert game.render(game.parse("445")).splitlines()[-3:] == [
        ". . . O . . .",
        ". . . X X . .",
        "1 2 3 4 5 6 7",
    ]


def test_wide_boards_have_two_digit_columns():
    game = load_game("connect4:12x4")
    assert game.render(game.parse("12,1 10")).splitlines()[-2].split() == list("O........X.X")
    assert game.move_name(game.start, 11) == "12"
    with pytest.raises(InputError, match="spaces or commas"):
        game.parse("4453")


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("448", InputError, "move 3 is '8'.*1 to 7"),
        ("30", InputError, "move 2 is '0'.*1 to 7"),
        ("4d", InputError, "move 2 is 'd'"),
        ("4444444", IllegalError, "move 7 .*column 4 is full"),
        ("12121212", IllegalError, "move 8 .*game is over"),
    ],
)
def test_a_bad_position_names_the_move_at_fault(text, error, message):
    with pytest.raises(error, match=message):
        ConnectFour().parse(text)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("8x8", "at most 64"),
        ("2x20", "15 rows"),
        ("0x6", "at least one"),
        ("7", "size"),
        ("7x6,a=b", "options"),
    ],
)
def test_a_bad_size_is_refused(spec, message):
    with pytest.raises(InputError, match=message):
        load_game(f"connect4:{spec}")


def test_the_name_makes_the_same_game_again():
    assert [load_game(name).name for name in ("connect4:7x6", "Connect4:6 X 5")] == [
        "connect4",
        "connect4:6x5",
    ]
