"""The plain walk against Stockfish, and `best` against the plain walk."""

from collections.abc import Iterator

from benchmarks.harness import Line, Options, interleaved, stockfish_perft_seconds
from plylab.perft.estimation.estimate import estimate_perft
from plylab.perft.estimation.result import PerftEstimate
from plylab.studies.estimation.settings import POSITIONS
from plylab.studies.perft.published import CHESS_PERFT

DEPTH = 12
WALKS = 500_000
BUDGET_SECONDS = 60


def plain_walk(options: Options) -> Iterator[Line]:
    ours, theirs = interleaved(
        lambda: estimate_perft("chess", DEPTH, method="plain", walks=WALKS).cpu_seconds / WALKS,
        lambda: stockfish_perft_seconds(6) / CHESS_PERFT[6],
    )
    detail = f"{ours * 1e9:,.0f} ns a walk, {theirs * 1e9:.1f} ns a leaf"
    yield Line(f"Plain walk to depth {DEPTH}, in Stockfish's perft leaves", ours / theirs, detail)


def gain_of_best(options: Options) -> Iterator[Line]:
    seconds = BUDGET_SECONDS if options.long else 10
    for name in ("start", "kiwipete", "endgame") if options.long else ["start"]:
        before, best, after = (
            estimate_perft("chess", DEPTH, position=POSITIONS[name], method=method, seconds=budget, seed=seed)
            for seed, (method, budget) in enumerate([("plain", 2), ("best", seconds), ("plain", 2)])
        )
        plain = (_cost(before) + _cost(after)) / 2
        yield Line(
            f"Cost of plain over best, {name}, depth {DEPTH}, {seconds} s",
            plain / _cost(best),
            f"{plain:.2e} s against {_cost(best):.2e} s, from {best.batches:,} batches",
        )


def _cost(result: PerftEstimate) -> float:
    return result.rel_error**2 * result.cpu_seconds


BENCHMARKS = (plain_walk, gain_of_best)
