"""The stone sweep and the Chomp sieve, against the time Stockfish takes for perft 6."""

import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterator

from benchmarks.harness import Line, Options, cpu_seconds, interleaved, stockfish_perft_seconds
from plylab.arena.solving import solve
from plylab.games.chomp.openings import openings
from plylab.games.stones.game import Stones
from plylab.games.stones.solver import hot_piles

# Linux's getrusage would report the parent's peak, if that was higher when the child began.
_PEAK_OF_18X18 = """
import pathlib, resource
from plylab.games.chomp.openings import openings
openings(18, 18)
status = pathlib.Path("/proc/self/status")
if status.exists():
    print(1024 * int(status.read_text().split("VmHWM:")[1].split()[0]))
else:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def _sweep(piles: int) -> Callable[[], object]:
    return lambda: hot_piles(Stones(piles), piles)


def against_stockfish(_options: Options) -> Iterator[Line]:
    tasks = {
        "Stone sweep to 10^6": _sweep(10**6),
        "Chomp to 16x16": lambda: openings(16, 16),
        "Chomp to 18x18": lambda: openings(18, 18),
    }
    timers = [lambda work=work: cpu_seconds(work) for work in tasks.values()]
    theirs, *times = interleaved(stockfish_perft_seconds, *timers)
    for name, ours in zip(tasks, times, strict=True):
        detail = f"{ours:.3g} s against {theirs:.3g} s"
        yield Line(f"{name}, time over Stockfish's perft 6", ours / theirs, detail)


def chomp_memory(_options: Options) -> Iterator[Line]:
    peak = int(subprocess.check_output([sys.executable, "-c", _PEAK_OF_18X18]))
    yield Line("Chomp to 18x18, peak memory in GB", peak / 1e9, "the whole process")


def stone_growth(_options: Options) -> Iterator[Line]:
    sweeps = (_sweep(10**6), _sweep(10**7))
    small, large = interleaved(*(lambda sweep=sweep: cpu_seconds(sweep) for sweep in sweeps))
    yield Line("Stone sweep, time for 10^7 over 10^6", large / small, f"{large:.3g} s, {small:.3g} s")
    small, large = (_peak_bytes(sweep) / 1e6 for sweep in sweeps)
    detail = f"{large:.3g} MB, {small:.3g} MB"
    yield Line("Stone sweep, memory for 10^7 over 10^6", large / small, detail)


def perfect_first_move(_options: Options) -> Iterator[Line]:
    for game in ("stones:10^6", "stones:10^6,take=primes", "coins:1000", "chomp:16x16"):
        seconds = cpu_seconds(lambda game=game: solve(game))
        yield Line(f"Solving {game}, CPU seconds", seconds, "tables included")


def _peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


BENCHMARKS = (against_stockfish, chomp_memory, stone_growth, perfect_first_move)
