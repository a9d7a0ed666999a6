"""The written names, variants and size limits of stones, coins and Chomp."""

import re
from collections.abc import Iterable, Mapping
from math import comb
from typing import NamedTuple, Self

from plylab.errors import InputError, choose
from plylab.limits import parse_within
from plylab.text import parse_size

PLAYS = ("normal", "misere")
STONE_RULES = ("divisors", "squares", "primes", "fibonacci", "cubes", "triangular")
MAX_STONES = 10**7
MAX_LISTED_TAKE = 10_000
MAX_COINS = 10_000
MAX_MISERE_COINS = 50
MAX_CHOMP_SIDE = 1000
_MAX_COIN_MOVES = 10**6
_COMPILED_BITS = 62  # what one word holds of listed takes, of coins, and of a Chomp board's edge


class StonesSpec(NamedTuple):
    stones: int
    take: str
    play: str
    divides: str

    @classmethod
    def read(cls, argument: str, options: Mapping[str, str]) -> Self:
        _check_options("stones", options, ("take", "divides", "play"))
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

    @property
    def name(self) -> str:
        return (
            f"stones:{self.stones}"
            + f",take={self.take}" * (self.take != "divisors")
            + ",divides=start" * (self.divides == "start")
            + ",play=normal" * (self.play == "normal")
        )

    def check_compilable(self, advice: str = "") -> None:
        if self.take not in STONE_RULES:
            _check_fits_word(self.name, "a listed take", max(map(int, self.take.split(","))), advice)


class CoinsSpec(NamedTuple):
    size: int
    take: int
    play: str

    @classmethod
    def read(cls, argument: str, options: Mapping[str, str]) -> Self:
        _check_options("coins", options, ("take", "play"))
        if not argument:
            raise InputError("coins needs the size of the ring, as in coins:10")
        spec = cls(
            parse_within("the number of coins", argument, 1, MAX_COINS),
            parse_within("the largest take", options.get("take", "3"), 1, MAX_COINS),
            parse_play(options.get("play", "normal")),
        )
        if spec.size * min(spec.take, spec.size) > _MAX_COIN_MOVES:
            raise InputError(f"{spec.name} is too large: coins times take may be at most {_MAX_COIN_MOVES:,}")
        return spec

    @property
    def name(self) -> str:
        options = f",take={self.take}" * (self.take != 3) + ",play=misere" * (self.play == "misere")
        return f"coins:{self.size}{options}"

    def check_compilable(self, advice: str = "") -> None:
        _check_fits_word(self.name, "the number of coins", self.size, advice)


class ChompSpec(NamedTuple):
    rows: int
    columns: int

    @classmethod
    def read(cls, argument: str, options: Mapping[str, str]) -> Self:
        _check_options("chomp", options, ())
        if not argument:
            raise InputError("chomp needs the rows and columns of the board, as in chomp:8x10")
        spec = cls(*parse_size(argument))
        check_chomp_sides(*spec)
        return spec

    @property
    def name(self) -> str:
        return f"chomp:{self.rows}x{self.columns}"

    def check_compilable(self, advice: str = "") -> None:
        _check_fits_word(self.name, "rows plus columns", self.rows + self.columns, advice)


def parse_play(text: str) -> str:
    """`normal`, where whoever moves last wins, or `misere`, where that player loses."""
    return choose("way to play", text.lower().replace("\N{LATIN SMALL LETTER E WITH GRAVE}", "e"), PLAYS)


def parse_stone_rule(text: str) -> str:
    """One of `STONE_RULES`, or a list of takes, which comes back in the form `1,3,4`."""
    if not re.search(r"\d", text):
        return choose("rule", text, STONE_RULES)
    listed = re.findall(r"[^\s,/{}\[\]]+", text)
    takes = {parse_within("a listed take", take, 1, MAX_LISTED_TAKE) for take in listed}
    return ",".join(map(str, sorted(takes)))


def check_chomp_sides(rows: int, columns: int) -> None:
    if min(rows, columns) < 1 or max(rows, columns) > MAX_CHOMP_SIDE:
        raise InputError(
            f"each side of a Chomp board must be from 1 to {MAX_CHOMP_SIDE:,}, not {rows}x{columns}"
        )


def chomp_bytes(rows: int, columns: int) -> int:
    """The Chomp sieve's memory: a bit for each narrower position with one row fewer, two fewer and so on."""
    return comb(rows + columns - 1, min(rows, columns) - 1) // 8


def _check_options(game: str, options: Mapping[str, str], known: Iterable[str]) -> None:
    for option in options:
        choose(f"option of {game}", option, known)


def _check_fits_word(game: str, what: str, bits: int, advice: str) -> None:
    if bits > _COMPILED_BITS:
        limit = f"{what} may be at most {_COMPILED_BITS}"
        raise InputError(f"{game} is too large for the generic search: {limit}. {advice}".strip())
