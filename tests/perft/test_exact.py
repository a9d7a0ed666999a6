import re
import time

import pytest

from naive.perft import lone_kings_perft, paths_by_position, perft
from plylab.games.chess.game import Chess
from plylab.games.loader import load_game
from plylab.perft.counter import Counter
from plylab.perft.exact import exact_perft
from plylab.perft.forecast import TooLongError, refuse_if_too_long
from plylab.perft.rows import as_rows
from plylab.studies.perft.published import CHESS_PERFT, CONNECT4_PERFT

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
LONE_KINGS = "8/8/8/4k3/8/8/8/4K3 w - - 0 1"


@pytest.mark.parametrize(("hash_mb", "threads"), [(0, 1), (1, 1), (16, 1), (0, 3), (1, 3)])
def test_published_counts_whatever_the_table_and_threads(hash_mb, threads):
    for game, published, deepest in (("chess", CHESS_PERFT, 6), ("connect4", CONNECT4_PERFT, 9)):
        for depth in range(deepest + 1):
            assert exact_perft(game, depth, hash_mb=hash_mb, threads=threads).nodes == published[depth]


@pytest.mark.parametrize(
    ("fen", "depth", "nodes"),
    [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", 2, 112),  # a finished game is no leaf
        (LONE_KINGS, 2, 40),  # draw rules are ignored
        ("r3k2r/8/8/8/8/8/6B1/4K3 w kq - 0 1", 2, 324),  # a castling right dies with its rook
        ("1r2k3/8/8/8/8/8/8/R3K3 w Q - 0 1", 1, 16),  # b1 may be attacked
        ("B6b/8/8/8/2K5/5k2/8/b6B b - - 0 1", 1, 6),  # an unreachable double check
        ("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1", 1, 218),
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", 9, 0),
        (KIWIPETE, 5, 193_690_690),
    ],
)
def test_positions_that_trip_move_generators(fen, depth, nodes):
    assert exact_perft("chess", depth, position=fen).nodes == nodes


@pytest.mark.parametrize(
    ("name", "depth"), [("tictactoe", 5), ("coins:7", 4), ("chomp:3x3", 6), ("stones:12", 7)]
)
def test_every_game_divides_as_plain_recursion_does(name, depth):
    game = load_game(name)
    first_moves = {game.move_name(game.start, move): move for move in game.legal_moves(game.start)}
    expected = {
        text: perft(game, game.play(game.start, move), depth - 1) for text, move in first_moves.items()
    }
    assert exact_perft(game, depth).divide == expected


def test_counts_beyond_128_bits_are_exact():
    nodes = exact_perft("chess", 52, position=LONE_KINGS, hash_mb=16).nodes
    assert nodes == lone_kings_perft((4, 0), (4, 4), 52) > 2**128


def test_a_long_game_of_stones_is_exact():
    game = load_game("stones:200")
    assert exact_perft(game, 60, hash_mb=4).nodes == paths_by_position(game, game.start, 60).total() > 2**64


def test_a_deep_count_with_few_positions_is_not_taken_for_a_long_one():
    game = Chess()
    rook_ending = game.parse("8/8/8/4k3/8/8/8/R3K3 w - - 0 1")
    counter = Counter(game, rook_ending, 24, hash_mb=256)
    refuse_if_too_long(counter, as_rows([rook_ending]), 24)
    with pytest.raises(TooLongError, match="estimate"):
        refuse_if_too_long(Counter(game, rook_ending, 24, hash_mb=0), as_rows([rook_ending]), 24)


def test_no_sequence_outlasts_the_longest_game():
    assert exact_perft("connect4", 43).divide == dict.fromkeys("1234567", 0)


def test_an_interrupt_stops_the_threads_and_spoils_no_later_count():
    def interrupt(share):
        assert 0 <= share < 1
        raise KeyboardInterrupt

    game = Chess()
    counter, rows = Counter(game, game.start, 12, hash_mb=16, threads=2), as_rows([game.start])
    counter.count(rows, 2)
    started = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        counter.count(rows, 12, interrupt)
    assert time.process_time() - started < 2
    assert counter.count(rows, 6) == [CHESS_PERFT[6]]


@pytest.mark.parametrize(
    "suite", ["cpw_positions", "sedlak", "ferdy_double_checks", "perftsuite", "chess960"]
)
def test_public_suites(reference_data, suite):
    game, compared = Chess(), 0
    counter = Counter(game, game.start, 2, hash_mb=0)
    for line in (reference_data / "perft" / f"{suite}.epd").read_text().splitlines():
        counts = [(int(depth), int(nodes)) for depth, nodes in re.findall(r";\s*D(\d+) (\d+)", line)]
        if small := [(depth, nodes) for depth, nodes in counts if nodes < 2_000_000]:
            depth, nodes = max(small)
            assert counter.count(as_rows([game.parse(line.split(";")[0])]), depth) == [nodes], line
            compared += 1
    assert compared
