import numpy as np
import pytest

from naive.perft import paths_by_position
from plylab.games.loader import load_game
from plylab.perft.breakdown import perft_breakdown
from plylab.perft.distinct import distinct_positions
from plylab.perft.frontier import Frontier, FrontierTooLargeError
from plylab.perft.rows import load_position
from plylab.studies.perft.published import CHESS_POSITIONS, CONNECT4_POSITIONS

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
LONE_KINGS = "8/8/8/4k3/8/8/8/4K3 w - - 0 1"


@pytest.mark.parametrize(("name", "ply"), [("tictactoe", 7), ("tictactoe", 11), ("connect4", 5)])
def test_rows_and_multiplicities_match_a_dictionary_in_order(name, ply):
    game = load_game(name)
    frontier = Frontier.at(game, game.start, ply)
    found = [
        (load_position(game.start, frontier.rows, row), frontier.paths[row]) for row in range(len(frontier))
    ]
    assert found == list(paths_by_position(game, game.start, ply).items())


def test_rows_survive_when_the_first_guess_at_their_number_is_too_small():
    game = load_game("connect4")
    varied = Frontier.at(game, game.start, 7)
    few_moves = game.parse("111111222222333333555555666666")
    rows = np.concatenate([np.array([few_moves] * 20_000), varied.rows])
    paths = np.concatenate([np.ones(20_000, np.int64), varied.paths])
    merged, expected = Frontier(game, game.start, 0, rows, paths).advance(), varied.advance()
    assert merged.paths.tolist() == [20_000, 20_000, *expected.paths]
    assert (merged.rows[2:] == expected.rows).all()


@pytest.mark.parametrize(
    ("game", "published", "ply"), [("chess", CHESS_POSITIONS, 5), ("connect4", CONNECT4_POSITIONS, 10)]
)
def test_published_numbers_of_positions(game, published, ply):
    assert distinct_positions(game, ply).by_ply == tuple(published[depth] for depth in range(ply + 1))


def test_limits_are_errors_and_never_wrong_counts():
    game = load_game("chess")
    with pytest.raises(FrontierTooLargeError, match="over 1 MB"):
        Frontier.at(game, game.start, 3).advance(max_mb=1)
    with pytest.raises(FrontierTooLargeError, match="2\\^62"):
        Frontier.at(game, game.parse(LONE_KINGS), 30)
    assert distinct_positions(game, 30, position=LONE_KINGS).by_ply[-1] == 3612  # every legal pair of squares


@pytest.mark.parametrize("most_rows", [10, 400_000])
def test_the_breakdown_matches_the_chess_programming_wiki(monkeypatch, most_rows):
    monkeypatch.setattr("plylab.perft.breakdown._MOST_ROWS_TO_EXPAND", most_rows)
    shares = []
    breakdown = perft_breakdown("chess", 4, position=KIWIPETE, progress=shares.append)
    assert breakdown.nodes == 4_085_603
    assert list(breakdown.traits.values()) == [757_163, 1_929, 128_013, 15_172, 25_523, 43]
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_other_games_count_their_endings():
    endings = [perft_breakdown("tictactoe", depth).traits["endings"] for depth in range(11)]
    assert (endings[5], sum(endings)) == (1_440, 255_168)


@pytest.mark.parametrize(("game", "depth", "limit"), [("chess", 7, 6), ("connect4", 42, 15)])
def test_too_many_positions_from_a_usual_start_are_refused_before_any_count(monkeypatch, game, depth, limit):
    published = {"chess": CHESS_POSITIONS, "connect4": CONNECT4_POSITIONS}[game]
    assert load_game(game).least_positions[limit + 1] <= published[limit + 1]
    monkeypatch.delattr(Frontier, "advance")
    with pytest.raises(FrontierTooLargeError, match=f"the limit here is depth {limit}$"):
        distinct_positions(game, depth)
