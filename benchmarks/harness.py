"""What the benchmarks share: a line of the table, fair timing, and Stockfish as the common yardstick."""

import os
import resource
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from statistics import median
from types import ModuleType

from plylab.native.stopwatch import Stopwatch

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
MIDDLEGAMES = (
    KIWIPETE,
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
    "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9",
    "r1bq1rk1/pp2ppbp/2np1np1/8/3NP3/2N1BP2/PPPQ2PP/2KR1B1R b - - 4 9",
    "r1bqrnk1/pp2bppp/2p2n2/3p2B1/3P4/2NBPN2/PPQ2PPP/R4RK1 w - - 8 11",
    "r1bq1rk1/pppnn1bp/3p2p1/3Ppp2/2P1P3/2NN4/PP2BPPP/R1BQ1RK1 w - - 0 11",
)
CONNECT4_OPENINGS = ("", "4453", "3524", "44443", "725314")


@dataclass(frozen=True)
class Options:
    peers: dict[str, str] = field(default_factory=dict)
    """Outside programs by name, each with its command line."""
    long: bool = False
    """Whether to run the measurements that take many minutes."""


@dataclass(frozen=True)
class Line:
    what: str
    value: float
    """Usually our speed over the peer's."""
    detail: str
    """The raw figures behind `value`."""


class MissingPeerError(Exception):
    """The message says how to install the peer."""


def peer_module(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError:
        raise MissingPeerError(f"{name} is missing: `make peers` installs it") from None


def stockfish() -> str:
    path = shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")
    if not path:
        raise MissingPeerError("Stockfish is missing: `apt install stockfish` or `brew install stockfish`")
    return path


def reference_data() -> Path | None:
    folder = os.environ.get("PLYLAB_REFERENCE_DATA")
    return Path(folder) if folder else None


def cpu_seconds(work: Callable[[], object]) -> float:
    """CPU time of `work` and of the processes it waits for, without compiling."""
    children, watch = _children_seconds(), Stopwatch()
    work()
    return watch.seconds + _children_seconds() - children


def interleaved(*timers: Callable[[], float], rounds: int = 3) -> list[float]:
    """The median of each timer. They take turns, so that a noisy spell hits all alike."""
    return [
        median(times) for times in zip(*([timer() for timer in timers] for _ in range(rounds)), strict=True)
    ]


def stockfish_perft_seconds(depth: int = 6, fen: str | None = None) -> float:
    """CPU time of Stockfish's `go perft`, less its start-up."""
    position = f"fen {fen}" if fen else "startpos"
    return _stockfish_seconds(f"position {position}\ngo perft {depth}") - _stockfish_start_up()


@cache
def _stockfish_start_up() -> float:
    return interleaved(lambda: _stockfish_seconds("go perft 1"))[0]


def _stockfish_seconds(script: str) -> float:
    command = [stockfish()]
    return cpu_seconds(
        lambda: subprocess.run(command, input=f"{script}\nquit\n", text=True, capture_output=True, check=True)
    )


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
