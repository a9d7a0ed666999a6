import inspect
import re
from pathlib import Path

import pytest

from plylab.errors import InputError
from plylab.games import hooks
from plylab.games.conformance import check_game
from plylab.games.registry import GAMES

SIZES = {
    "stones": ["stones:30", "stones:12,divides=start"],
    "coins": ["coins:3", "coins:12", "coins:9,play=misere"],
    "chomp": ["chomp:4x6"],
    "connect4": ["connect4", "connect4:5x4"],
}
LONG_GAMES = ("chess", "backgammon")


@pytest.mark.parametrize("spec", [spec for name in GAMES for spec in SIZES.get(name, [name])])
@pytest.mark.filterwarnings("error:.*twice running")
def test_every_built_in_game_passes(spec):
    checked = check_game(spec, playouts=2 if spec in LONG_GAMES else 20)
    assert checked.compiled
    assert checked.positions > checked.playouts


def test_the_seed_decides_the_playouts():
    first, again, other = (check_game("tictactoe", seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert first.most_moves == 9


def test_no_playouts_is_no_check():
    with pytest.raises(InputError, match="at least 1"):
        check_game("tictactoe", playouts=0)


def test_the_guide_lists_just_the_optional_methods_there_are():
    guide = (Path(__file__).parents[2] / "docs/adding-a-game.md").read_text()
    listed = re.findall(r"^\| `(\w+\(.*?\))` \|", guide.partition("## Optional methods")[2], re.MULTILINE)
    declared = [
        f"{name}({', '.join(list(inspect.signature(method).parameters)[1:])})"
        for name, method in vars(hooks).items()
        if hasattr(method, "__wrapped__") and method.__module__ == hooks.__name__
    ]
    assert listed == declared
    assert "moves_again(move)" in listed
