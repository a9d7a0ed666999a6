"""What a game with dice supplies beyond the protocol of every game."""

from typing import Protocol, Self, TypeVar

from plylab.errors import TooManyRollsError
from plylab.games.failures import explained
from plylab.games.protocol import Game, Position, with_plain_ints


class DicePosition(Position, Protocol):
    """A position that either awaits a roll or awaits a move. A roll does not change the side to move.

    `moves` is asked only where no roll is awaited; `key` and `evaluate` are asked in both kinds.
    """

    def roll_count(self) -> int:
        """How many ways the dice can fall: 0 once they have been thrown, and when the game is over."""

    def roll_chance(self, roll: int) -> float:
        """The probability of a roll, counted from 0."""

    def after_roll(self, roll: int) -> Self:
        """The position once the dice have fallen that way."""


P = TypeVar("P", bound=DicePosition)


class DiceGame(Game[P]):
    """A game whose positions are `DicePosition`s. A subclass also sets `max_rolls`."""

    has_dice = True
    max_rolls: int
    """The highest `roll_count` of any position."""

    def rolls(self, position: P) -> list[tuple[P, float]]:
        with explained(self):
            if (count := position.roll_count()) > self.max_rolls:
                raise TooManyRollsError
            return [
                (with_plain_ints(position.after_roll(roll)), float(position.roll_chance(roll)))
                for roll in range(count)
            ]

    def roll_name(self, before: P, after: P) -> str:
        """The throw that led from one position to the other, as people say it."""
        return f"roll {[rolled for rolled, _ in self.rolls(before)].index(after)}"
