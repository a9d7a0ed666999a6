"""Backgammon: the evaluation's strength, and what Star2 saves."""

from collections.abc import Iterator

from benchmarks.harness import Line, Options
from plylab.arena.match import play_match
from plylab.studies.dice.jobs import search

_DEPTH = 3
_POSITIONS = 12


def against_random(options: Options) -> Iterator[Line]:
    games = 5000 if options.long else 500
    wins = play_match("backgammon", "expectimax:1", "random", games=games, threads=1).wins
    yield Line("backgammon, depth 1 against random: % won", 100 * wins / games, f"{wins} of {games}")


def star2_saving(options: Options) -> Iterator[Line]:
    means = search(_DEPTH, ["expectimax", "star2"], 0, _POSITIONS, seed=1).metrics
    plain, star2 = (1000 * means[f"{agent}_mean_cpu_seconds"] for agent in ("expectimax", "star2"))
    detail = f"{plain:.0f} ms and {star2:.0f} ms a move, over {_POSITIONS} positions"
    yield Line(f"backgammon, depth {_DEPTH}: star2's speed over expectimax's", plain / star2, detail)


BENCHMARKS = (against_random, star2_saving)
