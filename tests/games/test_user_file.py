import os
import pickle
import subprocess
import sys
from pathlib import Path
from textwrap import indent
from types import SimpleNamespace

import numpy as np
import pytest

from plylab.errors import InputError
from plylab.games import tictactoe
from plylab.games.conformance import check_game
from plylab.games.loader import load_game
from plylab.perft.estimation.guide import Starts
from plylab.perft.estimation.simd_walks import SimdWalker
from plylab.perft.exact import exact_perft
from plylab.perft.rows import as_rows

EXAMPLES = Path(__file__).parents[2] / "examples"
TAKE_AWAY = """\
from typing import NamedTuple

from plylab import LOSS, Game, position

@position
class Pile(NamedTuple):
    stones: int

    def moves(self, out):
        count = most(self.stones)
        for index in range(count):
            out[index] = index + 1
        return count

    def play(self, move):
        return Pile(self.stones - move)

    def outcome(self):
        return LOSS

    def key(self):
        return self.stones

    def evaluate(self, heuristic):
        return 0

def most(stones):
    return min(stones, 2)

class TakeAway(Game):
    start = Pile(8)
    max_moves = 3
    max_plies = 8
"""
MOST_FROM_OUTSIDE = """\
import os
MOST = int(os.environ["MOST"])
def most(stones):
    return min(stones, MOST)"""
SIZED = """\
def start_with(limit):
    def most(stones):
        return min(stones, limit)
PILE
    return Pile(8)

class TakeAway(Game):
    max_moves = max_plies = 8

    @classmethod
    def from_spec(cls, argument, options):
        game = cls()
        game.start = start_with(int(argument))
        return game
"""
END = "    max_plies = 8\n"
HOOK = "    def key(self):"


@pytest.fixture
def write(tmp_path):
    def write(old="", new="", name="game.py"):
        assert old in TAKE_AWAY
        (tmp_path / name).write_text(TAKE_AWAY.replace(old, new))
        return tmp_path / name

    return write


def leaves(game):
    return exact_perft(load_game(game), 2, threads=1).nodes


def test_edits_and_namesakes_never_run_old_code(write):
    first, second = load_game(write()), load_game(write("stones, 2", "stones, 3", name="other.py"))
    assert (leaves(first), leaves(second)) == (4, 9)
    assert leaves(write("stones, 2", "stones, 3")) == 9
    assert leaves(write()) == 4


def test_a_constant_defined_below_the_class_is_not_stale(write, monkeypatch):
    path = write("def most(stones):\n    return min(stones, 2)", MOST_FROM_OUTSIDE)
    for most in (2, 3):
        monkeypatch.setenv("MOST", str(most))
        assert leaves(path) == most**2


def test_a_copy_of_tictactoe_is_a_user_file(tmp_path):
    (tmp_path / "copy.py").write_bytes(Path(tictactoe.__file__).read_bytes())
    game = load_game(tmp_path / "copy.py")
    assert (game.name, leaves(game)) == (str(tmp_path / "copy.py"), 72)


def test_a_game_can_be_sent_to_another_process(write):
    code = "import pickle, sys; game = pickle.load(sys.stdin.buffer); print(game.legal_moves(game.start))"
    sent = pickle.dumps(load_game(write()))
    answer = subprocess.run([sys.executable, "-c", code], input=sent, capture_output=True, env=os.environ)
    assert answer.stdout.strip() == b"[1, 2]", answer.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(tmp_path, encoding):
    (tmp_path / "My Game.PY").write_text(TAKE_AWAY, encoding=encoding, newline="\r\n")
    assert load_game(tmp_path / "My Game.PY").max_plies == 8


def test_prints_in_the_file_stay_out_of_the_json(write, cli):
    assert cli("perft", write(END, END + 'print("hello")'), 2, "--json").json["nodes"] == 4


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("def key(self):", "def key(self)", r"game.py, line 21: SyntaxError"),
        ("import LOSS,", "import LOST,", r"line 3: ImportError"),
        ("return LOSS", "return LOST", r"line 19: NameError"),
        ("TakeAway(Game)", "TakeAway", "one subclass of plylab.Game, but it defines none"),
        (END, END + "class Other(Game): pass", "defines Other and TakeAway"),
        (END, "", "does not set max_plies"),
        ("@position\n", "", "lacks the decorator @position"),
        ("Pile(8)", "Pile(8.0)", "every field must be an int"),
        ("def outcome", "def result", r"no method outcome\(self\)"),
        (
            "(self, heuristic)",
            "(self)",
            r"line 24: evaluate\(\) must be declared as evaluate\(self, heuristic\)",
        ),
        ("max_moves = 3", "max_moves = 1", r"max_moves is 1, but \(stones=8\) has 2 moves"),
        ("max_plies = 8", "max_plies = 4", "max_plies is 4"),
        ("return count", "return [1, 2]", r"line 9: moves\(\) must return the number of moves"),
        ("index + 1", "1", "lists a move twice"),
        ("Pile(self.stones - move)", "self.stones - move", r"line 15: play\(\) must return a position"),
        ("stones - move)", "stones << 64)", "not a signed 64-bit integer"),
        ("return LOSS", "return -100", "WIN, DRAW or LOSS"),
        ("return 0", "return 0 if self.stones < 99 else TYPO", "cannot be compiled: .*TYPO"),
        ("return 0", "return 0.5", r"evaluate\(\) must return an integer within 20,000"),
        ("return self.stones\n", "return self.stones // 2\n", "plays differently"),
        (HOOK, "    def count_moves(self, scratch): return 2\n" + HOOK, r"count_moves\(\) gives 2"),
        (HOOK, "    def count_two_plies(self, moves, replies): return 7\n" + HOOK, r"plies\(\) gives 7"),
        (HOOK, "    def captures(self, out): out[0] = 5; return 1\n" + HOOK, r"captures\(\) lists a move"),
        (
            HOOK,
            "    def draw_move(self, bits, scratch): return 2, 7\n" + HOOK,
            r"draw_move\(\) gives 2 and 7",
        ),
        (END, END + "    def move_name(self, position, move): return 'x'", "does not read back"),
        ("min(stones, 2)", "min(stones, len(bin(0)) - 1)", "line 28 cannot be compiled: .* cannot use bin"),
        ("min(stones, 2)", "len([1, 2][:stones])", "line 28 cannot be compiled: .* cannot make lists"),
        ("return 0", "return sum(0 for _ in range(2))", "line 25 cannot be compiled: .* write a loop"),
        ("return 0", "return self.stones.bit_count()", "line 25 cannot be compiled: use popcount"),
        ("return 0", "return 0 if self.stones < 99 else 0.5", r"evaluate\(\) returns float64"),
        ("return 0", "if self.stones < 99: return 0", "without returning a value"),
        ("return 0", "return (self.stones << 62) % 7", "when compiled but .* in plain Python"),
    ],
)
def test_faults_get_a_plain_message(write, old, new, complaint):
    with pytest.raises(InputError, match=complaint) as raised:
        load_game(write(old, new))
    assert "game.py" in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_side_that_is_no_player_gets_a_plain_message(write, cli):
    path = write(END, END + "    def side_to_move(self, position): return 'white'")
    finished = cli("play", path, "random", "random")
    assert finished.code == 2
    assert "side_to_move() must return 0, 1 or None, not 'white'" in finished.err


def test_an_optional_hook_that_cannot_be_compiled_gets_a_plain_message(write, cli):
    path = write(HOOK, "    def is_drawn(self): return len(bin(self.stones)) > 99\n" + HOOK)
    finished = cli("best", path, "alphabeta:2")
    assert finished.code == 2
    assert finished.err.strip().endswith("game.py, line 21 cannot be compiled: compiled code cannot use bin")


@pytest.mark.parametrize(
    ("text", "complaint"), [("x", "line 34: ValueError"), ("5", "must return a position")]
)
def test_a_faulty_parse_gets_a_plain_message(write, cli, text, complaint):
    path = write(END, END + "    def parse(self, text): return int(text)")
    finished = cli("solve", path, "--position", text)
    assert finished.code == 2
    assert complaint in finished.err


def test_a_position_class_may_be_made_per_size(tmp_path):
    imports, _, rest = TAKE_AWAY.partition("@position")
    pile = "@position" + rest.partition("def most")[0]
    (tmp_path / "sized.py").write_text(imports + SIZED.replace("PILE", indent(pile, "    ")))
    assert [leaves(f"{tmp_path}/sized.py:{size}") for size in (2, 3)] == [4, 9]


def test_chances_must_sum_to_one(tmp_path):
    (tmp_path / "loaded.py").write_text((EXAMPLES / "dice_nim.py").read_text().replace("1 / FACES", "1 / 5"))
    with pytest.raises(
        InputError, match=r"roll_chance\(\) must give positive chances that sum to 1, not 1.2"
    ):
        load_game(tmp_path / "loaded.py")


@pytest.mark.parametrize("spec", ["domineering.py", "domineering.py:7x7", "dice_nim.py"])
def test_the_examples_pass(spec):
    assert check_game(f"{EXAMPLES}/{spec}", playouts=5).compiled


LIST_ABREAST = """
    def list_abreast(self, lanes, out):
        for row in range(5):
            store(out, row, spread(0))
        store(out, 5, where(less(1, load(lanes, 0)), 3, load(lanes, 0)))
        return 1
"""
PLAY_ABREAST = """
    def play_abreast(self, lanes, code, target):
        store(lanes, 0, load(lanes, 0) - target)
"""


def take_away_in_simd(folder, hooks):
    imports = "from plylab.native.vectors import less, load, spread, store, where\n"
    path = folder / "simd.py"
    path.write_text(imports + TAKE_AWAY.replace("\n    def key(self):", f"{hooks}\n    def key(self):"))
    return path


def test_simd_hooks_work_under_both_their_names(tmp_path):
    """A sound estimator misses by 6 standard errors for about 1 seed in 10^8."""
    former = LIST_ABREAST + PLAY_ABREAST
    results = []
    for hooks in former, former.replace("list_abreast", "simd_moves").replace("play_abreast", "simd_play"):
        (folder := tmp_path / str(len(results))).mkdir()
        game = load_game(take_away_in_simd(folder, hooks))
        assert check_game(game).compiled
        rows, plies = as_rows([game.start]), 4
        walker = SimdWalker(SimpleNamespace(root=game.start), plies, 0)
        draws = np.random.default_rng(0)
        values = walker.walk(rows, Starts(np.zeros(4000, np.intp), draws.random(4000), np.ones(4000)), draws)
        assert abs(values.mean() - exact_perft(game, plies).nodes) <= 6 * values.std() / 4000**0.5
        results.append(values.tolist())
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("hooks", "complaint"),
    [
        (LIST_ABREAST, r"list_abreast\(\) needs play_abreast"),
        (LIST_ABREAST.replace(", 3,", ", 7,") + PLAY_ABREAST, r"lists 3 moves, but moves\(\) gives 2"),
        (LIST_ABREAST + PLAY_ABREAST.replace("- target", "+ target"), "find other replies"),
    ],
    ids=["one missing", "a move too many", "a wrong position"],
)
def test_faulty_simd_hooks_are_named(tmp_path, hooks, complaint):
    with pytest.raises(InputError, match=complaint):
        load_game(take_away_in_simd(tmp_path, hooks))


def test_an_edit_to_a_module_beside_the_file_changes_the_game(tmp_path):
    game = tmp_path / "game.py"
    game.write_text(
        TAKE_AWAY.replace("def most(stones):\n    return min(stones, 2)", "from takes import most")
    )
    for limit, leaves in (("2", 4), ("2 + 1", 9)):
        takes = f"import plylab\n@plylab.inline\ndef most(stones):\n    return min(stones, {limit})\n"
        (tmp_path / "takes.py").write_text(takes)
        assert exact_perft(load_game(str(game)), 2).nodes == leaves
