"""The chess study: the horizon effect, and the Elo that each part of the engine is worth."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Annotated

from pydantic import AfterValidator, Field

from plylab.agents.registry import ENGINE_SWITCHES
from plylab.games.chess.fen import searchable
from plylab.games.chess.spec import CHESS_HEURISTICS
from plylab.pipeline.config.agents import games_for, kernels_of, seconds_a_move
from plylab.pipeline.config.fields import Count, Many, Real, Text, one_of
from plylab.pipeline.config.study import SLOW_JOB_MINUTES, Job, Study

MOST_GAMES = 100_000
_ENGINE = kernels_of("chess", "engine")
_MOVES_A_GAME = 120
_NODE_SECONDS = 1e-6


class ChessStudy(Study):
    tables = ("matches", "switch_costs", "horizon")

    horizon_position: Annotated[Text, AfterValidator(searchable)]
    horizon_depth: Annotated[Count, Field(ge=1, le=8)]
    games: Annotated[Count, Field(ge=0, le=MOST_GAMES)]
    margin: Annotated[Real, Field(ge=2, le=1000)]
    nodes: Annotated[Count, Field(ge=100, le=10**7)]
    quiescence_depths: Many[Annotated[Count, Field(ge=1, le=12)]]
    evaluations: Many[Annotated[str, one_of("evaluation", CHESS_HEURISTICS)]]
    depths: Many[Annotated[Count, Field(ge=2, le=12)]]
    switches: Many[Annotated[str, one_of("switch", ENGINE_SWITCHES)]]
    cost_depth: Annotated[Count, Field(ge=2, le=12)]
    cost_positions: Annotated[Count, Field(ge=3, le=1000)]

    def jobs(self) -> Iterator[Job]:
        horizon = {"fen": self.horizon_position, "deepest": self.horizon_depth}
        yield Job("show_horizon", "horizon", horizon, seconds=0.5, kernels=_ENGINE)

        engine = f"engine:{self.nodes}n"
        yield self._match("quiescence", "equal nodes", engine, f"{engine},quiescence=off")
        for depth in self.quiescence_depths:
            yield self._match(
                "quiescence", f"depth {depth}", f"engine:{depth}", f"engine:{depth},quiescence=off"
            )
        richest_first = [name for name in CHESS_HEURISTICS if name in self.evaluations]
        for richer, plainer in reversed(list(combinations(richest_first, 2))):
            label = f"{richer} over {plainer}"
            yield self._match("evaluation", label, f"{engine},eval={richer}", f"{engine},eval={plainer}")
        for depth in sorted(self.depths):
            yield self._match("ply", f"{depth} over {depth - 1}", f"engine:{depth}", f"engine:{depth - 1}")
        for switch in self.switches:
            yield self._match("switch", switch, engine, f"{engine},{switch}=off")
            costs = {"switch": switch, "depth": self.cost_depth, "positions": self.cost_positions}
            seconds = 8 * self.cost_positions * seconds_a_move(f"engine:{self.cost_depth}", _NODE_SECONDS)
            yield _slow_job("cost_switch", f"cost of {switch}", costs, seconds)

    def _match(self, factor: str, change: str, first: str, second: str) -> Job:
        length = {"games": self.games, "margin": self.margin}
        params = {"factor": factor, "change": change, "first": first, "second": second, **length}
        games = self.games or games_for(self.margin) / (1 if factor == "switch" else 2)
        seconds = games * _MOVES_A_GAME * seconds_a_move(first, _NODE_SECONDS)
        return _slow_job("rate_change", f"{factor} {change}", params, seconds)


def _slow_job(task: str, name: str, params: Mapping[str, object], seconds: float) -> Job:
    return Job(task, name, params, minutes=SLOW_JOB_MINUTES, seconds=seconds, kernels=_ENGINE)
