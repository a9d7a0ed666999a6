import multiprocessing
import os
import resource
from itertools import islice
from pathlib import Path

import pytest

from plylab.agents.base import make_agent
from plylab.arena.match import play_match
from plylab.arena.openings import random_openings
from plylab.arena.ratings import joint_ratings
from plylab.arena.records import read_games
from plylab.arena.replay import replay
from plylab.errors import InputError, PlylabError
from plylab.games.loader import load_game


def courses(result):
    return [record.moves for record in result.games]


@pytest.mark.parametrize("opponent", ["alphabeta:4", "alphabeta:2"])
def test_deterministic_agents_play_distinct_games(opponent):
    result = play_match("connect4", "alphabeta:4", opponent, threads=1)
    assert result.distinct_games == len(set(courses(result))) == 100


def test_minimax_alphabeta_and_table_play_identical_games_at_falling_cost():
    results = [
        play_match("connect4", f"{name}:4", f"{name}:4", games=20, seed=3, threads=1)
        for name in ("minimax", "alphabeta", "table")
    ]
    assert courses(results[0]) == courses(results[1]) == courses(results[2])
    minimax, alphabeta, table = (result.agents[0] for result in results)
    assert minimax.evaluations_per_move > alphabeta.evaluations_per_move > table.evaluations_per_move
    assert 7 >= minimax.branching_factor > alphabeta.branching_factor > 1


def test_each_opening_is_played_with_the_sides_swapped_and_scored_for_the_right_agent():
    result = play_match("connect4", "alphabeta:3", "random", games=21, threads=1)
    assert [record.first for record in result.games] == ["alphabeta:3", "random"] * 10 + ["alphabeta:3"]
    openings = [record.moves[: record.opening_plies] for record in result.games]
    assert openings[:-1:2] == openings[1::2]
    assert len(set(openings)) == result.openings == 11
    # In Connect Four the winner makes the last move.
    winners = [r.first if len(r.moves) % 2 else r.second for r in result.games if r.result]
    assert result.wins == winners.count("alphabeta:3") > 15
    assert result.losses == winners.count("random")
    assert (sum(result.pairs), sum(result.evidence)) == (10, 10.5)
    assert result.agents[0].nodes_per_move > result.agents[1].nodes_per_move == 0


def test_the_games_do_not_depend_on_the_number_of_cores():
    one, three = (
        play_match("connect4", "ordered:2000n", "table:3", games=13, seed=5, threads=threads)
        for threads in (1, 3)
    )
    assert one.games == three.games
    assert one.agents[0].nodes_per_move == three.agents[0].nodes_per_move
    assert courses(one) != courses(play_match("connect4", "ordered:2000n", "table:3", games=13, threads=1))


def test_random_openings_never_hand_a_perfect_player_a_lost_game():
    result = play_match("tictactoe", "table", "random", games=200, threads=1)
    assert result.losses == 0
    assert result.openings == 100


def test_openings_lead_to_different_unfinished_positions():
    game = load_game("connect4")
    histories = [opening.retraced(game)[0] for opening in islice(random_openings(game, 0), 1500)]
    assert len({history[-1] for history in histories}) == 1500  # more than four plies can give
    assert all(game.result(history) is None for history in histories)


@pytest.mark.parametrize("game", ["connect4:1x1", "connect4:2x2"])
def test_too_few_openings_are_reused_and_repeats_do_not_narrow_the_interval(game):
    short, long = (play_match(game, "random", "table", games=games, threads=1) for games in (200, 400))
    assert long.draws == 400
    assert long.distinct_games <= 6
    assert long.elo_high > 50
    assert long.elo_high == pytest.approx(short.elo_high, rel=0.3)


def test_games_begin_at_the_given_position_and_moves():
    result = play_match("connect4", "table:2", "minimax:2", games=2, position="1212", moves="12", threads=1)
    assert courses(result) == [("1", "2", "1")] * 2
    assert (result.wins, result.losses, result.distinct_games) == (1, 1, 1)


def test_the_first_agent_has_the_move_after_an_odd_number_of_given_moves():
    result = play_match("connect4", "table:2", "random", games=1, moves="7121212", threads=1)
    assert (result.wins, result.games[0].first, result.games[0].result) == (1, "random", -1)


def test_listed_openings_are_used_in_turn():
    result = play_match("connect4", "random", "table:1", games=8, openings=["44", "123", "44"], threads=1)
    assert sorted(record.position for record in result.games) == ["123"] * 4 + ["44"] * 4


def test_sprt_stops_at_the_same_game_on_any_number_of_cores():
    one, two = (
        play_match("connect4", "table:4", "random", games=10**6, sprt="0,100", threads=threads)
        for threads in (1, 2)
    )
    assert one.sprt.accepted == "H1"
    assert 10 < len(one.games) < 60
    assert one.games == two.games
    assert not multiprocessing.active_children()


def test_a_match_that_is_broken_off_keeps_its_finished_games(tmp_path):
    def interrupt(share):
        if share >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play_match(
            "connect4", "random", "random", games=10, threads=2, save=tmp_path / "g.csv", progress=interrupt
        )
    assert len(read_games(tmp_path / "g.csv")) == 5
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(
    "game", ["connect4", "tictactoe", "chomp:3x4", "coins:7", "stones:12", "chess", "backgammon"]
)
def test_every_saved_game_can_be_replayed(game, tmp_path):
    result = play_match(game, "random", "random", games=2, openings=[], threads=1, save=tmp_path / "g.csv")
    assert read_games(tmp_path / "g.csv") == list(result.games)
    for record in result.games:
        assert len(replay(record)) == len(record.moves) + len(record.dice)
        assert bool(record.dice) == (game == "backgammon")


@pytest.mark.parametrize(
    ("game", "agent", "complaint"),
    [
        ("connect4", "star2:2", "star2 is for games with dice"),
        ("connect4", "uci:1s,cmd=stockfish", "plays chess, not connect4"),
        ("backgammon", "alphabeta:2", "alphabeta cannot play backgammon"),
        ("backgammon", "perfect", "perfect cannot play backgammon"),
    ],
)
def test_an_unsuitable_agent_is_refused_by_name(game, agent, complaint):
    with pytest.raises(InputError, match=complaint):
        make_agent(load_game(game), agent)


def test_a_search_without_a_budget_gets_a_warning_in_a_long_game():
    with pytest.warns(UserWarning, match="table has no budget"):
        play_match("connect4:2x13", "table", "random", games=1, position="1" * 13 + "2" * 6, threads=1)


@pytest.mark.parametrize(
    ("given", "plies"), [("31", 0), ("31: 8/5 6/5", 1), ("31: 8/5 6/5; 42: 8/4 6/4; 65", 2)]
)
def test_given_throws_are_part_of_the_saved_game(given, plies):
    [record] = play_match("backgammon", "random", "random", games=1, moves=given, threads=1).games
    assert record.opening_plies == plies
    assert load_game("backgammon").history(None, given)[-1] in [step.after for step in replay(record)[:5]]


def test_matches_can_be_rated_jointly():
    result = play_match("connect4", "table:2", "random", games=20, threads=1)
    strong, weak = joint_ratings([result], anchor="random")
    assert (strong.agent, weak.elo) == ("table:2", 0)
    assert strong.low > 100


def test_more_workers_than_the_system_allows_are_explained():
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with Path(os.devnull).open() as probe:
        resource.setrlimit(resource.RLIMIT_NOFILE, (probe.fileno() + 8, limits[1]))
    try:
        with pytest.raises(PlylabError, match=r"cannot start 1,024 worker processes.*fewer threads"):
            play_match("tictactoe", "random", "random", games=1024, openings=[], threads=1024)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
