import csv
import random
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from naive.dice import expectimax
from plylab.agents.registry import DICE_AGENTS
from plylab.agents.searcher import Searcher
from plylab.agents.spec import parse_agent
from plylab.arena.match import play_match
from plylab.errors import InputError
from plylab.games.loader import load_game

GAME = load_game("backgammon")
DICE_NIM = Path(__file__).parents[2] / "examples" / "dice_nim.py"
TO_ROUNDING = {"abs": 1e-9}


def search(agent, position, seed=0, game=GAME):
    return Searcher(game, parse_agent(agent)).search([position], seed)


def after_random_play(plies, seed):
    rng, position = random.Random(seed), GAME.start
    for _ in range(plies):
        rolled = rng.choice(GAME.rolls(position))[0]
        position = GAME.play(rolled, rng.choice(GAME.legal_moves(rolled)))
    return rng.choice(GAME.rolls(position)[:15])[0]


def bear_off(rng, chequers):
    sides = (",".join(map(str, rng.choices(range(1, 7), k=rng.randint(1, chequers)))) for _ in "xo")
    return GAME.parse(f"{' v '.join(sides)} roll {rng.randint(1, 6)}{rng.randint(1, 6)}")


@pytest.mark.parametrize(
    ("position", "depth"),
    [
        ("start roll 65", 2),
        ("bar,13,6 v 24,6(2),5(2) roll 42", 2),
        ("8,3 v 20,2", 2),
        ("7,2 v 6,5 roll 21", 3),
    ],
)
def test_values_match_plain_expectimax(position, depth):
    position = GAME.parse(position)
    expected = (expectimax(GAME, position, depth) + 1) / 2
    for name in DICE_AGENTS:
        assert search(f"{name}:{depth}", position).value == pytest.approx(expected, **TO_ROUNDING)


def test_pruning_changes_the_cost_and_not_the_value():
    positions = [after_random_play(plies, seed=1) for plies in (2, 10, 50)]
    nodes, values = [], []
    for name in DICE_AGENTS:
        found = [search(f"{name}:3", position) for position in positions]
        nodes.append(sum(result.nodes for result in found))
        values.append([result.value for result in found])
    assert values[1:] == [pytest.approx(values[0], **TO_ROUNDING)] * 2
    assert nodes[0] > nodes[1] > 2 * nodes[2]


def test_bounds_and_the_table_survive_the_ties_of_bear_offs():
    """Exact values tie all the time, and some lines end while others reach the horizon."""
    rng = random.Random(0)
    for seed in range(150):
        position, depth = bear_off(rng, 4), rng.randint(2, 7)
        expected = search(f"expectimax:{depth}" + ",hash=0" * (depth < 4), position).value
        for name in DICE_AGENTS:
            found = search(f"{name}:{depth},hash=1", position, seed)
            assert found.value == pytest.approx(expected, **TO_ROUNDING)
            child = GAME.play(position, found.move)
            if GAME.result([child]) is None:  # the move must be worth that value too
                reply = search(f"expectimax:{depth - 1},hash=1", child)
                assert 1 - reply.value == pytest.approx(expected, **TO_ROUNDING)


@pytest.mark.parametrize("name", DICE_AGENTS)
def test_bear_offs_have_their_known_values(name, reference_data):
    with (reference_data / "backgammon_bearoff.tsv").open() as file:
        for line in csv.DictReader(file, delimiter="\t"):
            found = search(f"{name}:30", GAME.parse(line["position"]))
            assert found.value == pytest.approx(Fraction(line["p_mover_wins"]), **TO_ROUNDING)


@pytest.mark.parametrize("name", DICE_AGENTS)
def test_a_users_game_with_dice_is_solved(name):
    @cache
    def chance(stones):
        bests = (
            max(1 - chance(stones - take) for take in range(1, min(die, stones) + 1)) for die in range(1, 7)
        )
        return sum(bests) / 6 if stones else 0

    game = load_game(DICE_NIM)
    assert search(name, game.start, game=game).value == pytest.approx(chance(12), **TO_ROUNDING)


@pytest.mark.parametrize("nodes", [1, 2, 30, 5000])
def test_any_node_budget_gives_a_legal_move(nodes):
    position = GAME.parse("start roll 43")
    found = search(f"star2:{nodes}n", position)
    assert found.move in GAME.legal_moves(position)
    assert found.nodes <= nodes
    if found.depth:
        assert found.value == pytest.approx(search(f"expectimax:{found.depth}", position).value)


def test_deepening_stops_once_the_value_is_exact():
    found = search("star2:1000s", GAME.parse("6 v 1"))
    assert (found.value, found.depth) == (pytest.approx(27 / 36), 2)


def test_a_time_budget_ends_the_search():
    assert 1 <= search("expectimax:20ms", GAME.parse("start roll 21")).depth <= 3


def test_a_search_does_not_depend_on_earlier_ones():
    searcher, position = Searcher(GAME, parse_agent("star2:3")), after_random_play(8, 1)
    first, again = (searcher.search([position], seed=5) for _ in range(2))
    assert (first.move, first.nodes) == (again.move, again.nodes)


def test_depth_one_beats_random_in_95_percent_of_games():
    """It wins over 99% in the long run, so a sound program would fail with fewer than 1 seed in 100."""
    assert play_match(GAME, "expectimax:1", "random", games=40, threads=1).wins >= 38


@pytest.mark.parametrize(
    ("agent", "position", "complaint"),
    [
        ("star2", "start", "Give a budget, as in star2:2"),
        ("star1:900", "start", "moves deep"),
        ("engine:2,killers=off", "start", "no option killers"),
        ("star2:2,eval=full", "start", "unknown evaluation"),
        ("star2:2", "6 v off", "game is over"),
    ],
)
def test_refusals(agent, position, complaint):
    with pytest.raises(InputError, match=complaint):
        search(agent, GAME.parse(position))


def test_a_search_to_the_end_gives_up_at_the_node_limit(monkeypatch, cli):
    monkeypatch.setattr("plylab.agents.searcher.MAX_NODES_TO_END", 3)
    finished = cli("best", Path(__file__).parents[2] / "examples/dice_nim.py", "expectimax")
    assert (finished.code, "Give a budget" in finished.err) == (2, True)
