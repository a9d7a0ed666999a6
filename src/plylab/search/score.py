"""What a search returns, and the scale of values, always seen from the side to move.

    -WON ......... | -MAX_EVALUATION ... 0 ... MAX_EVALUATION | ......... WON
    lost, soonest  |            static evaluations            |  won, soonest

A win `ply` plies from the root is worth `WON - ply`, so the winner hurries and the loser holds out.
"""

from typing import Generic, NamedTuple, TypeVar

from plylab.games.protocol import DRAW, MAX_EVALUATION
from plylab.native.jit import inline

Value = TypeVar("Value", int, float)

WON = 30_000
INFINITY = 32_000
UNPROVEN = 10_000
"""Deeper than any search goes."""


class Score(NamedTuple, Generic[Value]):
    value: Value
    proof_ply: int
    """If every line behind the value ends the game, the ply at which the longest does. Else `UNPROVEN`.

    A proven value holds for any deeper search too, so the table may reuse it and deepening may stop.
    """


WORST = Score(-INFINITY, 0)
DRAWN = Score(DRAW, UNPROVEN)
"""By repetition or a like rule, which may hold for one path only."""


@inline
def best_of(one: Score[Value], other: Score[Value]) -> Score[Value]:
    """The higher value. It is proven only as far as both are."""
    return Score(max(one.value, other.value), max(one.proof_ply, other.proof_ply))


@inline
def revised(earlier: Score[Value], later: Score[Value]) -> Score[Value]:
    """The value of a re-search, which the earlier search led to."""
    return Score(later.value, max(earlier.proof_ply, later.proof_ply))


@inline
def final_value(outcome: int, ply: int) -> int:
    return outcome * (WON - ply)


@inline
def is_decisive(value: float) -> bool:
    return abs(value) > MAX_EVALUATION


@inline
def plies_to_end(value: Value) -> Value:
    """How far off a decisive value's win or loss is."""
    return WON - abs(value)


@inline
def moved_away(value: int, plies: int) -> int:
    """The same value, with its win or loss that many plies further off."""
    if not is_decisive(value) or abs(value) == INFINITY:
        return value
    return value - plies if value > 0 else value + plies
