"""Finds the extra turns of a game that has no `moves_again`, and would be searched as if turns alternated.

Only `Game.side_to_move` can tell for sure. Without it, the clue is a field that changes hands with most moves
but not with all. That can be chance, so a clue alone never stops a game from loading.
"""

import re
import warnings
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plylab.errors import GameError
from plylab.games.checks.faults import shown
from plylab.games.protocol import Game, Move, Position

_MOST_MOVES_KEPT = 20_000
_LEAST_MOVES, _LEAST_SHARE = 3, 0.005  # of each kind, for a clue to count
_MOST_KEPT_PER_PASSED = 3
_PACKED, _PACKED_BITS = 2**16, 4  # values this large, with this many bits set, are seldom equal by chance
_TURN_NAME = re.compile(r"turn|player|side|mover|to_move|to_play|who", re.IGNORECASE)
_LEAD_NAME = re.compile(r"lead|score|diff|margin|balance", re.IGNORECASE)
_THEIR_NAME = re.compile(r"their|opp|other|enemy|them|yours", re.IGNORECASE)


class _Clue(NamedTuple):
    text: str
    is_named: bool
    """Whether the fields' names bear it out."""
    passed: NDArray[np.bool_]
    """For each move, whether the turn seems to pass."""
    kept: NDArray[np.bool_]
    """For each move, whether the mover seems to keep it."""

    def is_telling(self) -> bool:
        passed, kept = self.passed.sum(), self.kept.sum()
        is_common = min(passed, kept) >= max(_LEAST_MOVES, _LEAST_SHARE * len(self.kept))
        return is_common and kept <= _MOST_KEPT_PER_PASSED * passed


class TurnWatch:
    """Is shown moves that do not end the game: after those that do, it matters only whose `outcome` it is."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._steps: list[tuple[Position, Move, Position]] = []

    @property
    def wants_more(self) -> bool:
        return len(self._steps) < _MOST_MOVES_KEPT and not hasattr(self._game.start, "moves_again")

    def see(self, position: Position, move: Move, child: Position) -> None:
        self._steps.append((position, move, child))

    def judge(self, strict: bool) -> None:
        """Raise a `GameError` on two signs that agree, or if `strict` on one strong one. Warn of the rest."""
        if not self._steps:
            return
        game = self._game
        sides = [(game.side_to_move(before), game.side_to_move(after)) for before, _, after in self._steps]
        told = np.array([first in (0, 1) and second in (0, 1) for first, second in sides])
        kept = told & [first == second for first, second in sides]
        before, _, after = zip(*self._steps, strict=True)
        clues = list(filter(_Clue.is_telling, _clues(game.start._fields, np.array(before), np.array(after))))
        if kept.any():
            sign, example = "side_to_move() stays the same", kept.argmax()
            is_error = strict or any(kept[clue.kept].all() for clue in clues)
        elif clues and not told.all():
            clue = max(clues, key=lambda clue: clue.is_named)
            sign, example, is_error = (
                f"{clue.text} with most moves, but not",
                clue.kept.argmax(),
                strict and clue.is_named,
            )
        else:
            return
        position, move, _ = self._steps[example]
        message = (
            f"{game.name}: a player seems to move twice running: {sign} with the move "
            f"{game.move_name(position, move)} in {shown(position)}. Searches then give wrong answers "
            "unless the position has the method moves_again(self, move). If turns do alternate, have it "
            "return False"
        )
        if is_error:
            raise GameError(message)
        warnings.warn(message, stacklevel=1)


def _clues(names: tuple[str, ...], before: NDArray[np.int64], after: NDArray[np.int64]) -> Iterator[_Clue]:
    """The usual ways to tell the sides apart. Each array has a row for a move and a column for a field."""
    for name, old, new in zip(names, before.T, after.T, strict=True):
        is_turn = bool(_TURN_NAME.search(name))
        if len(np.union1d(old, new)) == 2 and (is_turn or (old != new).mean() > 0.5):
            yield _Clue(f"the field {name} flips", is_turn, old != new, old == new)
        # The mover's lead is negated as the turn passes, and else stays or grows.
        ahead = (old > 0) & (old < _PACKED)
        passed, kept = ahead & (new <= -old), ahead & (new >= old)
        if np.array_equal(passed | kept, ahead):
            yield _Clue(f"the field {name} changes sign", bool(_LEAD_NAME.search(name)), passed, kept)
    for mine, theirs in permutations(range(len(names)), 2):
        # What the opponent has becomes the mover's as the turn passes, and else stays where it is.
        old = before[:, theirs]
        handed_over, left = after[:, mine] == old, after[:, theirs] == old
        is_packed = (abs(old) >= _PACKED) & (np.bitwise_count(old) >= _PACKED_BITS)
        telling = (np.all(handed_over | left) | is_packed) & (before[:, mine] != old)
        passed, kept = telling & handed_over & ~left, telling & left & ~handed_over
        is_named = bool(_THEIR_NAME.search(names[theirs]))
        yield _Clue(f"the fields {names[mine]} and {names[theirs]} swap", is_named, passed, kept)
