import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from naive.dice import counts, results
from plylab.errors import IllegalError, InputError
from plylab.games.backgammon.board import ROLLS, board_of
from plylab.games.backgammon.game import Backgammon
from plylab.games.backgammon.notation import position_text
from plylab.games.backgammon.side import side_with
from plylab.games.protocol import LOSS, MAX_EVALUATION

GAME = Backgammon()


def names(text):
    position = GAME.parse(text)
    return sorted(GAME.move_name(position, move) for move in GAME.legal_moves(position))


def outcomes(position):
    """Where each legal play leads, as (the mover's counts, the opponent's)."""
    children = [GAME.play(position, move) for move in GAME.legal_moves(position)]
    return [(counts(child.theirs()), counts(child.mine())) for child in children]


@st.composite
def positions(draw):
    """Often crowded or nearly home, where the rules have their corners."""
    mine = draw(st.lists(st.integers(1, draw(st.sampled_from([6, 9, 25]))), min_size=1, max_size=15))
    free = [point for point in range(1, 26) if 25 - point not in mine]
    theirs = draw(st.lists(st.sampled_from(free[-draw(st.sampled_from([6, 25])) :]), min_size=1, max_size=15))
    return board_of(side_with(mine), side_with(theirs), 0, 0)


@given(positions())
def test_each_result_of_a_roll_is_listed_once_and_its_name_reads_back(position):
    for rolled, _ in GAME.rolls(position):
        expected = results(counts(position.mine()), counts(position.theirs()), *divmod(rolled.dice, 10))
        assert sorted(outcomes(rolled)) == sorted(expected)
        move = GAME.legal_moves(rolled)[-1]
        assert GAME.parse_move(rolled, GAME.move_name(rolled, move)) == move
    assert GAME.parse(position_text(rolled)) == rolled


def spiel_counts(state, player):
    """OpenSpiel numbers the points from 0, in the direction that its first player moves."""
    points = [state.board(player, index) for index in range(24)]
    on_bar = str(state).split("Bar:")[1].split("\n")[0].count("xo"[player])
    points = points[::-1] if player == 0 else points
    return (15 - sum(points) - on_bar, *points, on_bar)


def spiel_plays(state, player):
    """OpenSpiel plays a double as two actions."""
    plays = {}
    for action in state.legal_actions():
        child = state.child(action)
        if child.current_player() == player:
            plays |= spiel_plays(child, player)
        else:
            plays[spiel_counts(child, player), spiel_counts(child, 1 - player)] = child
    return plays


@pytest.mark.parametrize("seed", range(10))
def test_legal_plays_match_openspiel(seed):
    pyspiel = pytest.importorskip("pyspiel")
    rng, state, position = (
        random.Random(seed),
        pyspiel.load_game("backgammon").new_initial_state(),
        GAME.start,
    )
    while not state.is_terminal():
        state.apply_action(rng.choice(state.chance_outcomes())[0])
        dice = sorted(str(state).split("Dice: ")[1][:2], reverse=True)
        [position] = [rolled for rolled, _ in GAME.rolls(position) if rolled.dice == int("".join(dice))]
        theirs, ours = spiel_plays(state, state.current_player()), outcomes(position)
        assert sorted(ours) == sorted(theirs), position_text(position)
        index = rng.randrange(len(ours))
        state, position = theirs[ours[index]], GAME.play(position, GAME.legal_moves(position)[index])
    assert GAME.result([position]) == LOSS


@pytest.mark.parametrize(
    ("position", "plays"),
    [
        ("bar,6 v 1(2),2(2) roll 21", ["pass"]),
        ("24 v 12(2) roll 65", ["24/18"]),  # either die can be played but not both, so the higher must
        ("24 v 7(2),12(2) roll 65", ["24/19"]),
        ("13 v 15 roll 31", ["13/10*/9", "13/9"]),
        ("5,2 v 6 roll 61", ["5/off", "5/off 2/1"]),
        ("6,2 v 24(2) roll 55", ["pass"]),  # the 2 may not bear off while the 6 is stuck behind it
        ("4(3) v 6 roll 66", ["4/off(3)"]),
    ],
)
def test_corners_of_the_rules(position, plays):
    assert names(position) == sorted(plays)


def test_the_opening_roll_is_never_a_double():
    assert [rolled.dice for rolled, _ in GAME.rolls(GAME.start)] == [dice for dice in ROLLS if dice % 11]


@pytest.mark.parametrize("text", ["24/13", "24/18/13", "24/18 18/13", "18/13, 24/18", " 24 / 13 "])
def test_spellings_of_one_play(text):
    position = GAME.parse("start roll 5-6")
    assert GAME.move_name(position, GAME.parse_move(position, text)) == "24/13"


def test_a_hit_on_the_way_must_be_said_only_if_there_is_a_choice():
    forced = GAME.parse("13 v 15,13(2) roll 31")
    assert GAME.move_name(forced, GAME.parse_move(forced, "13/9")) == "13/10*/9"
    with pytest.raises(IllegalError, match="could mean"):
        GAME.parse_move(GAME.parse("13 v 15,13 roll 31"), "13/9")


def test_moves_hold_rolls_and_plays():
    history = GAME.history(moves="31: 8/5 6/5; 6-4: 24/14;\n55")
    assert position_text(history[-1]) == "24(2),13(5),8(2),6(4),5(2) v 24,14,13(5),8(3),6(5) roll 55"
    assert "X has rolled 5-5" in GAME.render(history[-1])


@pytest.mark.parametrize(
    ("position", "moves", "complaint"),
    [
        ("6,5", None, "not a position"),
        ("6 v 26", None, "not a point"),
        ("6(16) v 1", None, "15 chequers"),
        ("6 v 19", None, "both players"),
        ("off v 1", None, "no chequer left"),
        ("6 v 1 roll 71", None, "not a roll"),
        ("6 v off roll 21", None, "game is over"),
        (None, "8/5 6/5", "needs a roll"),
        (None, "31; 42", "still to be played"),
        (None, "31: 8/5", "not a legal play"),
        (None, "55: 24/19(2) 13/8(2)", "not a legal play"),
        (None, "31: 5/8 13/6", "not a legal play"),
        (None, "31: eight", "not a play"),
    ],
)
def test_bad_input_is_refused(position, moves, complaint):
    with pytest.raises(InputError, match=complaint):
        GAME.history(position, moves)


def test_the_evaluation_knows_the_basics():
    def value(text):
        return GAME.parse(text).evaluate(0) / MAX_EVALUATION

    assert abs(value("start")) < 0.15
    assert value("6(5),5(5),4(5) v 12(5),11(5),10(5)") > 0.99
    assert value("12(5),11(5),10(5) v 6(5),5(5),4(5)") < -0.99
    position = GAME.parse("start roll 31")
    best = min(GAME.legal_moves(position), key=lambda move: GAME.play(position, move).evaluate(0))
    assert GAME.move_name(position, best) == "8/5 6/5"
