"""Shows the horizon effect, and rates each part of the chess engine against an engine without it."""

from collections.abc import Sequence
from itertools import accumulate, islice

import numpy as np
from numpy.typing import NDArray

from plylab.agents.base import make_agent
from plylab.agents.searcher import Searcher
from plylab.agents.spec import parse_agent
from plylab.arena.elo import holm
from plylab.arena.loop import play_out
from plylab.arena.match import play_match
from plylab.arena.openings import random_openings
from plylab.games.chess.board import Board
from plylab.games.chess.game import Chess
from plylab.games.chess.python_chess import write_moves
from plylab.games.protocol import Move
from plylab.interop.uci.analyser import Analyser
from plylab.intervals import geometric_mean
from plylab.pipeline.results import Measurement, Row, Tables
from plylab.search.result import SearchResult
from plylab.seeds import derive_seed
from plylab.studies.chess.settings import MOST_GAMES
from plylab.studies.rows import grouped, match_row
from plylab.studies.verdicts import precise_to

_GAME = Chess()
_JUDGE = "engine:500000n,eval=material"
_MIDDLEGAME_PLIES = 24
_COSTED_POSITIONS = 20
_MIDDLEGAME_PLAYER = "engine:1000n"


def show_horizon(fen: str, deepest: int, seed: int) -> Measurement:
    """What a full-width search believes at each depth, and what its move is worth to a far deeper one."""
    start = _GAME.parse(fen)
    judged: dict[Move, Row] = {}
    rows = []
    for quiescence in ("off", "on"):
        for depth in range(1, deepest + 1):
            found = _search(f"pvs:{depth},eval=material,quiescence={quiescence}", [start], seed)
            if found.move not in judged:
                judged[found.move] = _judge(start, found.move, seed)
            rows.append(
                {
                    "fen": fen,
                    "quiescence": quiescence == "on",
                    "depth": depth,
                    "move": _GAME.move_name(start, found.move),
                    "line": " ".join(write_moves(_GAME, start, found.principal_variation)),
                    "next_move": _next_move(start, found.principal_variation, seed),
                    "value": found.value,
                    "mate_in": found.mate_in,
                    "nodes": found.nodes,
                    **judged[found.move],
                }
            )
    return Measurement({"horizon": rows})


def _judge(start: Board, move: Move, seed: int) -> Row:
    history = [start, _GAME.play(start, move)]
    if (outcome := _GAME.result(history)) is not None:
        return {"judge": _JUDGE, "judged_value": 0, "judged_mate_in": -outcome or None}
    reply = _search(_JUDGE, history, seed)
    # A mate that the opponent suffers is one move further from here.
    mate_in = reply.mate_in and (1 - reply.mate_in if reply.mate_in < 0 else -reply.mate_in)
    return {"judge": _JUDGE, "judged_value": -reply.value, "judged_mate_in": mate_in}


def _next_move(start: Board, line: Sequence[Move], seed: int) -> str | None:
    """The move just beyond the horizon."""
    history = list(accumulate(line, _GAME.play, initial=start))
    if _GAME.result(history) is not None:
        return None
    return write_moves(_GAME, history[-1], [_search("pvs:1,eval=material", history, seed).move])[0]


def rate_change(
    factor: str, change: str, first: str, second: str, games: int, margin: float, seed: int
) -> Measurement:
    """A match between two agents that differ in one thing. All matches share their openings."""
    until = None if games else precise_to(margin, or_decided=factor != "switch")
    match = play_match(
        _GAME,
        first,
        second,
        games=games or MOST_GAMES,
        seed=derive_seed(seed, "chess"),
        threads=1,
        until=until,
    )
    row = {"factor": factor, "change": change, **match_row(match)}
    # The match's own mean would be swamped by the winner's hunts for a quicker mate.
    histories = _middlegames(_COSTED_POSITIONS, derive_seed(seed, "chess"))
    for side, agent, costs in zip(("first", "second"), (first, second), match.agents, strict=True):
        nodes = geometric_mean(_nodes(agent, histories, seed))[0]
        row |= {f"{side}_nodes_per_move": nodes, f"{side}_depth": costs.depth}
    return Measurement({"matches": [row]})


def cost_switch(switch: str, depth: int, positions: int, seed: int) -> Measurement:
    """How many times the nodes the engine needs for one depth when the switch is off, on average."""
    histories = _middlegames(positions, derive_seed(seed, "chess"))
    on, off = (_nodes(f"engine:{depth}{option}", histories, seed) for option in ("", f",{switch}=off"))
    ratio, low, high = geometric_mean(off / on)
    figures = {"node_ratio": ratio, "node_ratio_low": low, "node_ratio_high": high}
    row = {"switch": switch, "depth": depth, "positions": len(histories), **figures}
    return Measurement({"switch_costs": [row]})


def _middlegames(count: int, seed: int) -> list[list[Board]]:
    """Quick games of the engine against itself, broken off after the opening."""
    player = make_agent(_GAME, _MIDDLEGAME_PLAYER)
    histories: list[list[Board]] = []
    for opening in random_openings(_GAME, seed):
        history, _ = opening.retraced(_GAME)
        list(islice(play_out(_GAME, [player, player], history, seed), _MIDDLEGAME_PLIES))
        if _GAME.result(history) is None:
            histories.append(history)
        if len(histories) == count:
            break
    return histories


def _nodes(agent: str, histories: Sequence[Sequence[Board]], seed: int) -> NDArray[np.int64]:
    searcher, counts = Searcher(_GAME, parse_agent(agent)), []
    for history in histories:
        searcher.new_game()
        counts.append(searcher.search(history, seed).nodes)
    return np.array(counts)


def _search(agent: str, history: Sequence[Board], seed: int) -> SearchResult:
    return Searcher(_GAME, parse_agent(agent)).search(history, seed)


def summarize(tables: Tables) -> Tables:
    """Correct each match's p-value for the others that answer the same question."""
    for family in grouped(tables.get("matches", []), "factor"):
        for row, corrected in zip(family, holm([row["p_value"] for row in family]), strict=True):
            row["holm_p"] = corrected
    return tables


def warm() -> None:
    for agent in ("engine:2", "pvs:2"):
        _search(agent, [_GAME.start], 0)
    Analyser(parse_agent("engine,hash=1"))  # for `plylab uci`
