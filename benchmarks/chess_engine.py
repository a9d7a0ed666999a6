"""The chess engine: its speed against Stockfish's, its tactics, and its strength in play."""

import sys
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

from benchmarks.harness import (
    MIDDLEGAMES,
    Line,
    MissingPeerError,
    Options,
    cpu_seconds,
    interleaved,
    reference_data,
    stockfish,
)
from plylab.agents.base import Agent, make_agent
from plylab.agents.searcher import Searcher
from plylab.agents.spec import parse_agent
from plylab.arena.elo import estimate_elo
from plylab.arena.loop import play_out
from plylab.arena.openings import listed_openings
from plylab.games.chess.board import Board
from plylab.games.chess.game import Chess
from plylab.games.protocol import DRAW, LOSS, WIN
from plylab.interop.check import check_suite
from plylab.interop.epd import read_openings

GAMES = 200
_DECIDED, _PLIES_OF_AGREEMENT = 500, 8
_NODES = 1_000_000
_STOCKFISH_NODES = 250_000


def node_rate(_options: Options) -> Iterator[Line]:
    ours, theirs = interleaved(_our_rate, _stockfish_rate)
    detail = f"{ours / 1e6:.2f}M against {theirs / 1e6:.2f}M nodes a second"
    yield Line("engine, full evaluation, middlegames: nodes a second vs Stockfish", ours / theirs, detail)


def _our_rate() -> float:
    game = Chess()
    searcher = Searcher(game, parse_agent(f"engine:{_NODES}n,eval=full,quiescence=on"))
    results = [searcher.search([game.parse(fen)]) for fen in MIDDLEGAMES]
    return sum(result.nodes for result in results) / sum(result.cpu_seconds for result in results)


def _stockfish_rate() -> float:
    """Nodes per CPU second, less the time that it takes to start up."""
    nodes, seconds = _run_stockfish(_STOCKFISH_NODES)
    few_nodes, start_up = _run_stockfish(1)
    return (nodes - few_nodes) / (seconds - start_up)


def _run_stockfish(nodes: int) -> tuple[int, float]:
    game, counts = Chess(), []

    def search() -> None:
        with closing(make_agent(game, f"uci:{nodes}n,cmd={stockfish()}")) as agent:
            counts.extend(agent.choose([game.parse(fen)], 0).nodes for fen in MIDDLEGAMES)

    seconds = cpu_seconds(search)
    return sum(counts), seconds


def mates(_options: Options) -> Iterator[Line]:
    result = check_suite("chess", _suite("mates.epd"), agent="engine:1s")
    total = result.passed + result.failed
    detail = f"of {total}, in {result.cpu_seconds:.1f} s"
    yield Line("mates.epd: right move at the right distance", result.passed, detail)


def win_at_chess(options: Options) -> Iterator[Line]:
    if options.long:
        result = check_suite("chess", _suite("wac.epd"), agent="engine:1s")
        yield Line("wac.epd: solved at 1 s", result.passed, f"of {result.passed + result.failed}")


def match_against_stockfish(options: Options) -> Iterator[Line]:
    if not options.long:
        return
    game, results = Chess(), []
    openings = listed_openings(game, read_openings(_suite("openings.epd")), GAMES // 2, seed=0)
    with (
        closing(make_agent(game, "engine:100ms")) as ours,
        closing(make_agent(game, f"uci:100ms,cmd={stockfish()},elo=2300")) as theirs,
    ):
        for seed, opening in enumerate(islice(cycle(openings), GAMES // 2)):
            results.append(_play(game, (ours, theirs), opening.retraced(game)[0], seed))
            results.append(-_play(game, (theirs, ours), opening.retraced(game)[0], seed))
            print(f"after {len(results)} games: {_score_line(results)}", file=sys.stderr, flush=True)
    detail = f"{_score_line(results)}; a game ends once both sides see a lead of {_DECIDED // 100} pawns"
    score = 50 + 50 * mean(results)
    yield Line(f"% scored in {GAMES} games at 0.1 s against Stockfish at UCI_Elo 2300", score, detail)


def _play(game: Chess, agents: Sequence[Agent], history: list[Board], seed: int) -> int:
    """The first agent's result. A game that both have long seen as decided is not played out."""
    verdicts: deque[int] = deque(maxlen=_PLIES_OF_AGREEMENT)
    for step in play_out(game, agents, history, seed):
        assert step.search
        lead = _DECIDED * step.search.mate_in if step.search.mate_in else step.search.value
        verdicts.append(((lead >= _DECIDED) - (lead <= -_DECIDED)) * (-1) ** step.player)
        if abs(sum(verdicts)) == _PLIES_OF_AGREEMENT:
            return verdicts[0]
    return (game.result(history) or DRAW) * (-1) ** (step.player + 1)


def _score_line(results: Sequence[int]) -> str:
    pairs = Counter(map(sum, zip(results[::2], results[1::2], strict=True)))
    rating = estimate_elo([pairs[total] for total in range(2 * LOSS, 2 * WIN + 1)])
    low, high = ("no limit" if end is None else f"{end:+.0f}" for end in (rating.low, rating.high))
    wins, draws, losses = map(results.count, (WIN, DRAW, LOSS))
    return f"+{wins} ={draws} -{losses}, Elo {rating.elo:+.0f} (95%: {low} to {high})"


def _suite(name: str) -> Path:
    folder = reference_data()
    if not folder:
        raise MissingPeerError(f"set PLYLAB_REFERENCE_DATA to a folder that holds chess/{name}")
    return folder / "chess" / name


BENCHMARKS = (node_rate, mates, win_at_chess, match_against_stockfish)
