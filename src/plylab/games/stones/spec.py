"""The stone game's variants and limits."""

import re
from typing import Self

from plylab.errors import InputError, check_options, choose
from plylab.games.last_move import parse_play
from plylab.games.protocol import Game, P, check_fits_word
from plylab.limits import parse_within

STONE_RULES = ("divisors", "squares", "primes", "fibonacci", "cubes", "triangular")
MAX_STONES = 10**7
MAX_LISTED_TAKE = 10_000


class StonesSpec(Game[P]):
    """`take` is one of `STONE_RULES` or a list such as `1,3,4`. In misere play the last to move loses."""

    heuristics = ("constant",)
    default_opponent = "perfect"

    def __init__(self, stones: int, take: str = "divisors", play: str = "misere", divides: str = "current"):
        self.listed_takes = [] if take in STONE_RULES else [int(number) for number in take.split(",")]
        self.name = (
            f"stones:{stones}"
            + f",take={take}" * (take != "divisors")
            + ",divides=start" * (divides == "start")
            + ",play=normal" * (play == "normal")
        )

    @classmethod
    def from_spec(cls, argument: str, options: dict[str, str]) -> Self:
        check_options("stones", options, ("take", "divides", "play"))
        if not argument:
            raise InputError("stones needs the size of the pile, as in stones:10")
        take = parse_stone_rule(options.get("take", "divisors"))
        if "divides" in options and take != "divisors":
            raise InputError(f"divides= goes with take=divisors only, not with take={take}")
        return cls(
            parse_within("the number of stones", argument, 1, MAX_STONES),
            take,
            parse_play(options.get("play", "misere")),
            choose("value of divides", options.get("divides", "current"), ("current", "start")),
        )

    def check_compilable(self) -> None:
        check_fits_word(self, "a listed take", max(self.listed_takes, default=0), "Use the agent `perfect`.")


def parse_stone_rule(text: str) -> str:
    """One of `STONE_RULES`, or a list of takes, which comes back in the form `1,3,4`."""
    if not re.search(r"\d", text):
        return choose("rule", text, STONE_RULES)
    listed = re.findall(r"[^\s,/{}\[\]]+", text)
    takes = {parse_within("a listed take", take, 1, MAX_LISTED_TAKE) for take in listed}
    return ",".join(map(str, sorted(takes)))
