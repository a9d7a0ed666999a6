"""`moves_again` is held to the rules, and a game that needs it and lacks it is found out."""

import warnings
from pathlib import Path

import pytest

from plylab import InputError, check_game, load_game

EXAMPLES = Path(__file__).parents[2] / "examples"
DOTS = (EXAMPLES / "dots_and_boxes.py").read_text()
TEMPLATE = """\
from typing import NamedTuple

from plylab import DRAW, Game, position

@position
class State(NamedTuple):
{fields}

    def moves(self, out):
        count = 0
        for move in range({most}):
            if {legal}:
                out[count] = move
                count += 1
        return count

    def play(self, move):
{play}

    def outcome(self):
        return DRAW

    def key(self):
        key = 0
        for field in self:
            key = (key * 1_000_003 + field % 2_147_483_647) % 4_000_000_000_039
        return key

    def evaluate(self, heuristic):
        return 0

def sow(near, far, house):
    "Four houses a side, of five bits each, and then the store. Also tells whether the last seed is stored."
    seeds, place = near >> 5 * house & 31, house
    near -= seeds << 5 * house
    for _ in range(seeds):
        place = (place + 1) % 9
        if place < 5:
            near += 1 << 5 * place
        else:
            far += 1 << 5 * (place - 5)
    return near, far, place == 4

ROW, HOUSES = 0b00011_00011_00011_00011, 2**20 - 1

class Test(Game):
    start = State({start})
    max_moves, max_plies = {most}, 500
"""


def game(fields, start, legal, *play, most=4):
    fields = "\n".join(f"    {field}: int" for field in fields.split())
    play = "\n".join(f"        {line}" for line in play)
    return TEMPLATE.format(fields=fields, start=start, legal=legal, play=play, most=most)


def kalah_by_seat(turn="turn", flipped="1 - self.{}", first=0):
    return game(
        f"south north {turn}",
        f"ROW, ROW, {first}",
        f"(self.south if self.{turn} == {first} else self.north) >> 5 * move & 31",
        f"if self.{turn} == {first}: south, north, again = sow(self.south, self.north, move)",
        "else: north, south, again = sow(self.north, self.south, move)",
        f"return State(south, north, self.{turn} if again else {flipped.format(turn)})",
    )


def kalah_by_mover(mine="mine", theirs="theirs", extra="again"):
    return game(
        f"{mine} {theirs}",
        "ROW, ROW",
        f"self.{mine} >> 5 * move & 31",
        f"near, far, again = sow(self.{mine}, self.{theirs}, move)",
        f"return State(near, far) if {extra} else State(far, near)",
    )


def kalah_with_stores(extra="again"):
    return game(
        "my_row their_row my_store their_store",
        "ROW, ROW, 0, 0",
        "self.my_row >> 5 * move & 31",
        "near, far, again = sow(self.my_row, self.their_row, move)",
        "store = self.my_store + (near >> 20)",
        f"if {extra}: return State(near & HOUSES, far, store, self.their_store)",
        "return State(far, near & HOUSES, self.their_store, store)",
    )


def kalah_with_lead(extra="again"):
    return game(
        "near far lead",
        "ROW, ROW, 0",
        "self.near >> 5 * move & 31",
        "near, far, again = sow(self.near, self.far, move)",
        "lead = self.lead + (near >> 20)",
        f"return State(near & HOUSES, far, lead) if {extra} else State(far, near & HOUSES, -lead)",
    )


def changed(source, *changes):
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    return source


TELLS_SIDE = "    def side_to_move(self, position): return position.turn\n"
NO_HOOK, NO_SIDE = ("moves_again", "closes"), ("def side_to_move", "def unused")
NO_TURN = ("1 - self.turn", "0")
DOTS_WITH_SCORES = changed(
    DOTS,
    NO_HOOK,
    NO_SIDE,
    ("    turn: int", "    opponent: int"),
    ("position.turn", "0"),
    ("self.turn)\n        return", "self.opponent)\n        return"),
    ("-self.lead, 1 - self.turn", "self.opponent, self.lead"),
)
NAMED = {
    "kalah, turn 0 or 1": kalah_by_seat(),
    "kalah, player 1 or -1": kalah_by_seat("player", "-self.{}", 1),
    "kalah, packed sides": kalah_by_mover(),
    "kalah, stores apart": kalah_with_stores(),
    "kalah, lead": kalah_with_lead(),
    "dots, turn": changed(DOTS, NO_HOOK, NO_SIDE),
    "dots, lead": changed(DOTS, NO_HOOK, NO_SIDE, NO_TURN),
    "dots, two scores": DOTS_WITH_SCORES,
}
UNNAMED = {
    "kalah, t": kalah_by_seat("t"),
    "kalah, a and b": kalah_by_mover("a", "b"),
}
ALTERNATING = {
    "packed sides": kalah_by_mover(extra="False"),
    "stores apart": kalah_with_stores("False"),
    "lead": kalah_with_lead("False"),
    "two heaps": game(
        "heap other_heap",
        "9, 9",
        "(self.heap if move < 2 else self.other_heap) > move % 2",
        "if move < 2: return State(self.heap - 1 - move, self.other_heap)",
        "return State(self.heap, self.other_heap + 1 - move)",
    ),
    "a turn that stays at the end": game(
        "stones turn",
        "9, 0",
        "move < self.stones",
        "left = self.stones - move - 1",
        "return State(left, 1 - self.turn if left else self.turn)",
    )
    + TELLS_SIDE,
    "domineering": (EXAMPLES / "domineering.py").read_text(),
    "dice nim": (EXAMPLES / "dice_nim.py").read_text(),
}
each = lambda games: pytest.mark.parametrize("source", games.values(), ids=games)  # noqa: E731


@pytest.fixture
def write(tmp_path):
    def write(source):
        (tmp_path / "game.py").write_text(source)
        return tmp_path / "game.py"

    return write


def passes_quietly(path):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*twice running")
        return check_game(path).compiled


@each({"kalah": kalah_by_seat() + TELLS_SIDE, "dots": changed(DOTS, NO_HOOK)})
def test_a_side_that_stays_with_its_field_stops_the_game_from_loading(write, source):
    with pytest.raises(InputError, match=r"side_to_move\(\) stays the same .* moves_again\(self, move\)"):
        load_game(write(source))


@each(NAMED)
def test_a_clue_borne_out_by_names_warns_at_load_and_fails_the_check(write, source):
    with pytest.warns(UserWarning, match="moves_again"):
        loaded = load_game(write(source))
    with pytest.raises(InputError, match="moves_again"):
        check_game(loaded)


@each(UNNAMED)
def test_any_other_clue_warns(write, source):
    with pytest.warns(UserWarning, match="moves_again"):
        load_game(write(source))


@each(ALTERNATING)
def test_alternating_turns_raise_no_alarm(write, source):
    assert passes_quietly(write(source))


def test_a_careless_side_to_move_still_loads(write):
    with pytest.warns(UserWarning, match="side_to_move"):
        loaded = load_game(
            write(ALTERNATING["domineering"] + "    def side_to_move(self, position): return 0")
        )
    with pytest.raises(InputError, match="moves_again"):
        check_game(loaded)


def test_defining_the_method_settles_it(write):
    assert passes_quietly(EXAMPLES / "dots_and_boxes.py:4x4")
    denial = ("    def key", "    def moves_again(self, move): return False\n    def key")
    assert passes_quietly(write(changed(kalah_by_mover(), denial)))


@pytest.mark.parametrize(
    ("method", "changes", "complaint"),
    [
        ("(self, move): return self.boxes_closed(move)", [], "must return True or False, not 0"),
        ("(self): return False", [], r"must be declared as moves_again\(self, move\)"),
        ("(self, move): return False", [], r"is False for the move .* side_to_move\(\) goes from (.) to \1"),
        (
            "(self, move): return True",
            [],
            r"is True for the move a1b1, but side_to_move\(\) goes from 0 to 1",
        ),
        ("(self, move): return self.closes(move) if move < 99 else 2", [], "returns int64 when compiled"),
        ("(self, move): return self.free << 64 > self.free", [NO_SIDE], "False when compiled but True"),
        ("(self, move): return self.turn == 1", [NO_SIDE], "plays differently or differs in moves_again"),
    ],
)
def test_a_faulty_method_is_named(write, method, changes, complaint):
    source = changed(DOTS, NO_HOOK, *changes, ("    def key", f"    def moves_again{method}\n    def key"))
    with pytest.raises(InputError, match=complaint) as raised:
        check_game(write(source), playouts=200)
    assert "moves_again" in str(raised.value)
