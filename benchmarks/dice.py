"""Backgammon: the evaluation's strength, and what Star2 saves."""

from collections.abc import Iterator
from statistics import fmean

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
    agents = ["expectimax", "star2"]
    rows = search(_DEPTH, agents, 0, _POSITIONS, seed=1).tables["dice"]
    plain, star2 = (1000 * fmean(row["cpu_seconds"] for row in rows if row["agent"] == a) for a in agents)
    detail = f"{plain:.0f} ms and {star2:.0f} ms a move, over {_POSITIONS} positions"
    yield Line(f"backgammon, depth {_DEPTH}: star2's speed over expectimax's", plain / star2, detail)


BENCHMARKS = (against_random, star2_saving)
