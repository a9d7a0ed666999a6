"""The coin ring. Its first move leaves a row, and every later move leaves rows that do not interact."""

from collections.abc import Iterator
from functools import reduce
from operator import xor
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from plylab.errors import InputError
from plylab.games.coins.rules import Ring
from plylab.games.coins.spec import MAX_MISERE_COINS
from plylab.games.last_move import solution_from
from plylab.games.periods import Period, eventual_period
from plylab.games.protocol import Game, Move
from plylab.games.solution import Solution, Solver
from plylab.native.jit import kernel

Integers: TypeAlias = NDArray[np.int64]
Rows: TypeAlias = tuple[int, ...]

_ROWS_PER_CALL = 4096  # so that Ctrl-C is heard


class CoinsSolver(Solver[Ring]):
    def __init__(self, game: Game[Ring]) -> None:
        self._game = game
        self._values = row_values(
            0 if game.start.misere else game.start.size, game.start.largest_take
        ).tolist()
        self._misere = MisereRows(game.start.largest_take)

    def check(self, position: Ring) -> None:
        if position.misere and position.coins.bit_count() > MAX_MISERE_COINS:
            raise InputError(
                f"misere play has no Grundy values, so it is solved for at most {MAX_MISERE_COINS} coins. "
                "Use an agent such as engine:1s, or random."
            )

    def solve(self, position: Ring) -> Solution:
        self.check(position)
        rows = self._rows(position)
        moves = self._game.legal_moves(position)
        lengths = {row: length for row, _, length in rows.values()}
        total = (
            0 if position.misere else reduce(xor, (self._values[length] for length in lengths.values()), 0)
        )

        def wins(move: Move) -> bool:
            others, first = divmod(move, position.size)
            row, left, length = rows[first]
            if position.coins == self._game.start.coins:
                left = 0  # what is left of a whole ring is in one piece
            right = length - left - others - 1
            if position.misere:
                rest = [length for other, length in lengths.items() if other != row]
                return not self._misere.mover_wins(_normalised(*rest, left, right))
            return total ^ self._values[length] == self._values[left] ^ self._values[right]

        return solution_from(position, moves, map(wins, moves))

    def _rows(self, position: Ring) -> dict[int, tuple[int, int, int]]:
        """For each coin: the number of its row, its place in that row, and the row's length."""
        picture = self._game.render(position)
        coin = gap = max(picture.find("."), 0)
        rows: dict[int, tuple[int, int, int]] = {}
        for row, coins in enumerate((picture[gap:] + picture[:gap]).split(".")):
            rows |= {(coin + place) % position.size: (row, place, len(coins)) for place in range(len(coins))}
            coin += len(coins) + 1
        return rows


def row_values(longest: int, largest_take: int) -> Integers:
    """The Grundy value of each row from 0 to `longest` coins. Takes up to 3 give the octal game 0.777."""
    values = np.zeros(longest + 1, np.int64)
    last_seen = np.full(2 * longest + 2, -largest_take - 1)  # no value exceeds its row's length
    for first in range(1, longest + 1, _ROWS_PER_CALL):
        _extend_values(values[: first + _ROWS_PER_CALL], first, largest_take, last_seen)
    return values


def proven_period(values: Integers, largest_take: int) -> Period | None:
    """A period of the rows' Grundy values that holds for ever, if these values are enough to prove one.

    By Guy and Smith's theorem, a period p from s >= 1 on needs checking up to the row 2s + 2p + largest_take.
    """
    period = eventual_period(values[1:], margin=largest_take + 1)
    return period and Period(period.length, period.start + 1)


@kernel
def _extend_values(values: Integers, first: int, largest_take: int, last_seen: Integers) -> None:
    """`last_seen[v]` is the most coins so far that split into two rows worth v.

    A row can move to the value v just when that is within one take, so the cost does not grow with the take.
    """
    for length in range(first, len(values)):
        rest = length - 1
        for left in range(rest // 2 + 1):
            last_seen[np.uint64(values[left] ^ values[np.uint64(rest - left)])] = rest
        value = 0
        while last_seen[value] >= length - largest_take:
            value += 1
        values[length] = value


class MisereRows:
    """Outcomes when the last coin loses. Grundy values fail there, so whole sets of rows are remembered."""

    def __init__(self, largest_take: int) -> None:
        self._largest_take = largest_take
        self._known: dict[Rows, bool] = {(): True}

    def mover_wins(self, rows: Rows) -> bool:
        """`rows` holds their lengths, in rising order and without zeros."""
        if rows not in self._known:
            self._known[rows] = not all(map(self.mover_wins, self._children(rows)))
        return self._known[rows]

    def _children(self, rows: Rows) -> Iterator[Rows]:
        for length in dict.fromkeys(rows):
            index = rows.index(length)
            others = rows[:index] + rows[index + 1 :]
            for rest in range(max(length - self._largest_take, 0), length):
                for left in range(rest // 2 + 1):
                    yield _normalised(*others, left, rest - left)


def _normalised(*lengths: int) -> Rows:
    return tuple(sorted(filter(None, lengths)))
