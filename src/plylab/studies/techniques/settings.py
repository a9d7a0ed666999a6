"""The study of what each search technique is worth, in any game."""

from collections.abc import Iterator, Mapping
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from plylab.agents.spec import parse_budget
from plylab.pipeline.config.agents import games_for, time_limit
from plylab.pipeline.config.fields import Count, Many, Real, Text, one_of, user_files
from plylab.pipeline.config.games import known_game
from plylab.pipeline.config.study import SLOW_JOB_MINUTES, Job, Study


class Technique(NamedTuple):
    title: str
    agents: tuple[str, str]
    """With it and without. The braces take the budget."""
    dice_agents: tuple[str, str] | None = None


PLY, EVALUATION = "ply", "evaluation"
TECHNIQUES = {
    "pruning": Technique(
        "pruning", ("alphabeta:{}", "minimax:{}"), ("star1:{},hash=0", "expectimax:{},hash=0")
    ),
    "table": Technique("the table", ("table:{}", "alphabeta:{}"), ("star1:{}", "star1:{},hash=0")),
    "deepening": Technique("deepening", ("deepening:{}", "table:{}")),
    "ordering": Technique("ordering", ("ordered:{}", "deepening:{}"), ("star2:{}", "star1:{}")),
    "pvs": Technique("PVS", ("pvs:{}", "ordered:{}")),
    "mtdf": Technique("MTD(f)", ("mtdf:{}", "ordered:{}")),
    PLY: Technique("a free extra ply", ("ordered:{}", "ordered:{}"), ("star2:{}", "star2:{}")),
}
_MOVES_A_GAME = 35


class TechniquesStudy(Study):
    tables = ("matches", "savings", "grades", "rounds")

    games: Many[Annotated[Text, AfterValidator(known_game)]]
    techniques: Many[Annotated[str, one_of("technique", (*TECHNIQUES, EVALUATION))]]
    times: Annotated[Many[Annotated[Text, AfterValidator(time_limit)]], Field(min_length=1)]
    margin: Annotated[Real, Field(ge=1, le=1000)]
    most_games: Annotated[Count, Field(ge=2, le=100_000)]
    nodes: Annotated[Count, Field(ge=100, le=10**8)]
    rounds: Annotated[Count, Field(ge=3, le=1000)]
    graded_games: Annotated[Count, Field(ge=0, le=10_000)]

    def jobs(self) -> Iterator[Job]:
        searching = [name for name in TECHNIQUES if name in self.techniques]
        for game in self.games:
            if searching:
                shared = {"techniques": searching, "nodes": self.nodes}
                seconds = self.rounds * self.nodes * 5e-7
                yield _job("time_searches", game, "timings", {**shared, "rounds": self.rounds}, seconds)
                if self.graded_games:
                    grading = {**shared, "times": list(self.times), "games": self.graded_games}
                    yield _job("grade_moves", game, "grades", grading, self.graded_games * 0.03)
            for technique in self.techniques:
                for time in self.times[:1] if technique in (PLY, EVALUATION) else self.times:
                    yield self._match(game, technique, time)

    def _match(self, game: str, technique: str, time: str) -> Job:
        games = min(self.most_games, games_for(self.margin))
        seconds = games * _MOVES_A_GAME * (parse_budget(time).seconds or 0)
        length = {"margin": self.margin, "most_games": self.most_games}
        if technique == PLY:
            return _job("rate_ply", game, PLY, {"nodes": self.nodes, **length}, seconds)
        if technique == EVALUATION:
            return _job("rate_evaluations", game, "evaluations", {"time": time, **length}, seconds)
        params = {"technique": technique, "time": time, **length}
        return _job("rate_technique", game, f"{technique} at {time}", params, seconds)


def _job(task: str, game: str, name: str, params: Mapping[str, object], seconds: float) -> Job:
    return Job(
        task,
        f"{game}: {name}",
        {"game": game, **params},
        user_game=game if user_files(game) else None,
        minutes=SLOW_JOB_MINUTES,
        seconds=seconds,
        kernels=(f"{game} searches",),
    )
