"""One pile of stones, and a rule for how many a move may take. A move is the number taken."""

from math import isqrt
from typing import NamedTuple, Self

import numpy as np

from plylab.games.impartial import STONE_RULES, StonesSpec
from plylab.games.protocol import LOSS, WIN, Game, Move, MoveBuffer
from plylab.limits import parse_within
from plylab.native.jit import inline, kernel
from plylab.native.positions import position

DIVISORS, SQUARES, PRIMES, FIBONACCI, CUBES, TRIANGULAR = range(len(STONE_RULES))
START_DIVISORS, LISTED = TRIANGULAR + 1, TRIANGULAR + 2

_MOST_DIVISORS = 448  # of any number up to MAX_STONES
_MOST_STONES_DRAWN = 60


@inline
def _divisors(number: int, most: int, out: MoveBuffer) -> int:
    """Those up to `most`, in rising order."""
    count, divisor = 0, 1
    while divisor * divisor <= number and divisor <= most:
        if number % divisor == 0:
            out[count] = divisor
            count += 1
        divisor += 1
    for index in range(count - 1, -1, -1):
        partner = number // out[index]
        if out[index] < partner <= most:
            out[count] = partner
            count += 1
    return count


@inline
def _primes(most: int, out: MoveBuffer) -> int:
    count = 0
    for candidate in range(2, most + 1):
        index = 0
        while index < count and out[index] * out[index] <= candidate and candidate % out[index]:
            index += 1
        if index == count or out[index] * out[index] > candidate:
            out[count] = candidate
            count += 1
    return count


@inline
def _sequence(rule: int, most: int, out: MoveBuffer) -> int:
    count, previous, term = 0, 1, 1
    while term <= most:
        out[count] = term
        count += 1
        index = count + 1
        if rule == SQUARES:
            term = index * index
        elif rule == CUBES:
            term = index * index * index
        elif rule == TRIANGULAR:
            term += index
        else:
            previous, term = term, previous + term
    return count


@inline
def _listed(takes: int, most: int, out: MoveBuffer) -> int:
    count, take = 0, 1
    while takes >> take and take <= most:
        if takes >> take & 1:
            out[count] = take
            count += 1
        take += 1
    return count


@position
class Pile(NamedTuple):
    stones: int
    rule: int
    parameter: int
    """The starting pile under `START_DIVISORS`. Under `LISTED`, bit t is set if a move may take t."""
    misere: int

    def moves(self, out: MoveBuffer) -> int:
        if self.rule == DIVISORS or self.rule == START_DIVISORS:
            return _divisors(self.stones if self.rule == DIVISORS else self.parameter, self.stones, out)
        if self.rule == PRIMES:
            return _primes(self.stones, out)
        if self.rule == LISTED:
            return _listed(self.parameter, self.stones, out)
        return _sequence(self.rule, self.stones, out)

    def play(self, move: Move) -> "Pile":
        return Pile(self.stones - move, self.rule, self.parameter, self.misere)

    def outcome(self) -> int:
        return WIN if self.misere else LOSS

    def key(self) -> int:
        return self.stones

    def evaluate(self, heuristic: int) -> int:
        return 0


@kernel
def _compiled_moves(pile: Pile, out: MoveBuffer) -> int:
    return pile.moves(out)


class Stones(Game):
    """`take` is one of `STONE_RULES` or a list such as `1,3,4`. In misere play the last to move loses."""

    heuristics = ("constant",)
    start: Pile

    def __init__(self, stones: int, take: str = "divisors", play: str = "misere", divides: str = "current"):
        if take not in STONE_RULES:
            rule, parameter = LISTED, sum(1 << int(number) for number in take.split(","))
        elif divides == "start":
            rule, parameter = START_DIVISORS, stones
        else:
            rule, parameter = STONE_RULES.index(take), 0
        self.start = Pile(stones, rule, parameter, int(play == "misere"))
        self._spec = StonesSpec(stones, take, play, divides)
        self.name = self._spec.name
        self.max_plies = self.max_moves = stones
        if rule in (DIVISORS, START_DIVISORS):
            self.max_moves = min(2 * isqrt(stones), _MOST_DIVISORS)
        else:
            self.max_moves = max(1, len(self.legal_moves(self.start)))

    @classmethod
    def from_spec(cls, argument: str, options: dict[str, str]) -> Self:
        return cls(*StonesSpec.read(argument, options))

    def parse(self, text: str) -> Pile:
        """The number of stones left."""
        return self.start._replace(stones=parse_within("the stones left", text, 0, self.start.stones))

    def render(self, position: Pile) -> str:
        count = f"{position.stones} stone{'s' * (position.stones != 1)}"
        return f"{'o' * position.stones}  {count}".strip() if position.stones <= _MOST_STONES_DRAWN else count

    def legal_moves(self, position: Pile) -> list[Move]:
        if position.rule != PRIMES:
            return super().legal_moves(position)
        buffer = np.empty(self.max_moves, np.int64)  # plain Python takes seconds over the primes to 10^6
        return buffer[: _compiled_moves(position, buffer)].tolist()

    def check_compilable(self) -> None:
        self._spec.check_compilable("Use the agent `perfect`.")
