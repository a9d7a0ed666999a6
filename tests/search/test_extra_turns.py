"""Games in which a player sometimes moves again: every search, the solver, matches and saved games."""

import random
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from naive.dice import expectimax
from naive.search import minimax, sign, solve_all
from plylab import LOSS, WIN, DiceGame, best_move, load_game, play_game, play_match, position, solve
from plylab.agents.registry import DICE_AGENTS, SEARCH_AGENTS
from plylab.agents.searcher import Searcher
from plylab.agents.spec import Budget, parse_agent
from plylab.arena.records import read_games
from plylab.arena.replay import replay

DOTS = str(Path(__file__).parents[2] / "examples" / "dots_and_boxes.py")


@cache
def dots():
    game = load_game(f"{DOTS}:2x2")
    return game, solve_all(game)


def some_positions(count):
    game, values = dots()
    return random.Random(0).sample([at for at in values if 3 <= len(game.legal_moves(at)) <= 8], count)


@pytest.mark.parametrize("agent", SEARCH_AGENTS)
def test_every_search_agrees_with_naive_minimax(agent):
    game, values = dots()
    search = Searcher(game, parse_agent(f"{agent},hash=1")).search
    for at in some_positions(25):
        assert search([at], budget=Budget(depth=3)).value == minimax(game, at, 3)
        found = search([at])
        assert found.value == values[at]
        worth = sign(at, found.move) * values[game.play(at, found.move)]
        assert abs(worth - found.value) == (found.value != 0)


def test_the_solver_agrees_and_counts_the_winners_own_moves():
    game, values = dots()
    assert (solve(game).outcome, values[game.start] > 0) == ("win", True)
    search = Searcher(game, parse_agent("alphabeta")).search
    for at in some_positions(25):
        found = search([at])
        own, ours = 0, True
        for move in found.principal_variation:
            own, ours, at = own + ours, ours == at.moves_again(move), game.play(at, move)
        assert found.mate_in == (None if found.value == 0 else own if found.value > 0 else -own)


def test_a_win_by_two_moves_running_is_a_win():
    moves = "a1b1 b1c1 a2b2 b2c2 a1a2"  # taking a box leads to the other
    assert solve(f"{DOTS}:1x2", moves=moves).outcome == "win"
    for agent in ("perfect", "pvs"):
        best = best_move(f"{DOTS}:1x2", agent, moves=moves)
        assert (best.move, best.mate_in) == ("b1b2", 2)


def test_matches_and_saved_games_follow_the_side_that_the_game_names(tmp_path):
    game, file = load_game(f"{DOTS}:2x2"), tmp_path / "games.csv"
    match = play_match(game, "perfect", "random", games=24, threads=1, save=file)
    scored = 0
    for record in read_games(file):
        steps = replay(record, game)
        assert [step.player for step in steps] == [step.before.turn for step in steps]
        end = steps[-1].after
        assert record.result == end.outcome() * (-1) ** end.turn
        scored += record.result * (1 if record.first == "perfect" else -1)
    assert scored == match.wins - match.losses >= 12


def test_an_opening_may_end_with_an_extra_turn():
    match = play_match(f"{DOTS}:1x2", "perfect", "random", games=2, moves="a1b1 b1c1 a2b2 b2c2 a1a2 b1b2")
    assert [(game.second, game.result) for game in match.games] == [("perfect", LOSS), ("random", LOSS)]
    assert (match.wins, match.losses) == (1, 1)


def test_a_played_game_names_its_winner(capsys):
    played = play_game(f"{DOTS}:1x2", "perfect", "random", moves="a1b1 b1c1 a2b2 b2c2 a1a2")
    assert played.result == WIN
    assert "B (perfect) wins after 2 moves" in capsys.readouterr().out


@position
class Race(NamedTuple):
    """Take at most what the die shows. Whoever takes three rolls again, and the last stone wins."""

    stones: int
    die: int
    took_last: int

    def roll_count(self):
        return 3 if self.die == 0 and self.stones > 0 else 0

    def roll_chance(self, roll):
        return 1 / 3

    def after_roll(self, roll):
        return Race(self.stones, roll + 1, 0)

    def moves(self, out):
        for index in range(min(self.die, self.stones)):
            out[index] = index + 1
        return min(self.die, self.stones)

    def moves_again(self, move):
        return move == 3

    def play(self, move):
        return Race(self.stones - move, 0, int(move == 3))

    def outcome(self):
        return WIN if self.took_last else LOSS

    def key(self):
        return 8 * self.stones + 2 * self.die + self.took_last

    def evaluate(self, heuristic):
        return 3000 * (self.stones % 4) - 4000


class RaceGame(DiceGame):
    name, start = "race", Race(8, 0, 0)
    max_moves, max_rolls, max_plies = 3, 3, 8


@pytest.mark.parametrize("agent", DICE_AGENTS)
def test_extra_turns_with_dice(agent):
    game = RaceGame()
    for depth in (1, 2, 3, 8):
        expected = (expectimax(game, game.start, depth) + 1) / 2
        assert best_move(game, f"{agent}:{depth}").value == pytest.approx(expected)
