"""The coin ring's variants and limits."""

from typing import Self

from plylab.errors import InputError, check_options
from plylab.games.last_move import parse_play
from plylab.games.protocol import Game, P, check_fits_word
from plylab.limits import parse_within

MAX_COINS = 10_000
MAX_MISERE_COINS = 50
_MAX_MOVES = 10**6


class CoinsSpec(Game[P]):
    """Whoever takes the last coin wins, or in misere play loses."""

    heuristics = ("constant",)

    def __init__(self, size: int, take: int = 3, play: str = "normal") -> None:
        self.size, self.largest_take, self.misere = size, min(take, size), play == "misere"
        self.name = f"coins:{size}" + f",take={take}" * (take != 3) + ",play=misere" * self.misere
        self.max_moves, self.max_plies = size * self.largest_take, size
        if self.max_moves > _MAX_MOVES:
            raise InputError(f"{self.name} is too large: coins times take may be at most {_MAX_MOVES:,}")
        if not self.misere or size <= MAX_MISERE_COINS:
            self.default_opponent = "perfect"

    @classmethod
    def from_spec(cls, argument: str, options: dict[str, str]) -> Self:
        check_options("coins", options, ("take", "play"))
        if not argument:
            raise InputError("coins needs the size of the ring, as in coins:10")
        return cls(
            parse_within("the number of coins", argument, 1, MAX_COINS),
            parse_within("the largest take", options.get("take", "3"), 1, MAX_COINS),
            parse_play(options.get("play", "normal")),
        )

    def check_compilable(self) -> None:
        agent = "random" if self.misere else "perfect"
        check_fits_word(self, "the number of coins", self.size, f"Use the agent `{agent}`.")
