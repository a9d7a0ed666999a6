"""The plain walk against Stockfish, `best` against the plain walk, and what each chess generator buys."""

from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Line, Options, interleaved, stockfish_perft_seconds
from plylab.games import hooks
from plylab.games.chess.board import Board
from plylab.games.chess.game import Chess
from plylab.native.positions import position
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


@position
class _ListingBoard(Board):
    """Chess with only the generator that lists moves. To restate `moves` is to give up the SIMD hooks."""

    __slots__ = ()
    moves = Board.moves
    draw_move = hooks.draw_move.__wrapped__


def gain_of_chess_generators(_options: Options) -> Iterator[Line]:
    listing = Chess()
    listing.start = _ListingBoard(*listing.start)

    def cost(game: Chess, method: str, walks: int) -> float:
        result = estimate_perft(game, DEPTH, method=method, walks=walks)
        return result.cpu_seconds if method == "plain" else _cost(result)  # plain walks have one variance

    for generator, method, walks in ("random_move", "plain", WALKS), ("simd", "best", 4 * WALKS):
        without, whole = interleaved(*(partial(cost, game, method, walks) for game in (listing, Chess())))
        detail = f"{without:.3g} s against {whole:.3g} s"
        yield Line(f"Cost of {method} without chess/{generator}.py, over with", without / whole, detail)


def _cost(result: PerftEstimate) -> float:
    return result.rel_error**2 * result.cpu_seconds


BENCHMARKS = (plain_walk, gain_of_best, gain_of_chess_generators)
