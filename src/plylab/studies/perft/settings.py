"""Settings of the exact perft study."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator, Field

from plylab.games.chess.fen import is_start
from plylab.pipeline.config.fields import Count, Many, Text
from plylab.pipeline.config.study import Job, Study

START = "startpos"
_FRONTIER_MB = {5: 200, 6: 1_800}  # by ply, for chess; earlier plies are negligible
_CONNECT4_MB = {12: 600, 13: 1_500, 14: 3_600}


def _position(text: str) -> str:
    return START if is_start(text) else " ".join(text.split())


class PerftStudy(Study):
    tables = ("counts", "units")

    position: Annotated[Text, AfterValidator(_position)]
    depths: Many[Annotated[Count, Field(ge=1, le=15)]]
    units: Annotated[Count, Field(ge=1, le=10_000)]
    frontier_ply: Annotated[Count, Field(ge=0, le=6)]
    hash_mb: Annotated[Count, Field(ge=0, le=262_144)]
    unit_minutes: Annotated[Count, Field(ge=1, le=100_000)]
    chess_plies: Annotated[Count, Field(ge=0, le=6)]
    connect4_plies: Annotated[Count, Field(ge=0, le=14)]

    def jobs(self) -> Iterator[Job]:
        for depth in self.depths:
            ply = min(self.frontier_ply, max(depth - 2, 0))
            shared = {"position": self.position, "depth": depth, "frontier_ply": ply, "hash_mb": self.hash_mb}
            for unit in range(self.units):
                yield Job(
                    "count_unit",
                    f"depth {depth} unit {unit + 1} of {self.units}",
                    {**shared, "unit": unit, "units": self.units},
                    memory_mb=Job.memory_mb + _FRONTIER_MB.get(ply, 0) + self.hash_mb,
                    minutes=self.unit_minutes,
                    seconds=0.1 + 12 * 15.0 ** (depth - 8) / self.units,
                    kernels=("chess perft",),
                )
        for game, plies, megabytes, seconds in (
            ("chess", self.chess_plies, _FRONTIER_MB, 5 * 12.0 ** (self.chess_plies - 6)),
            ("connect4", self.connect4_plies, _CONNECT4_MB, 12 * 2.5 ** (self.connect4_plies - 13)),
        ):
            if plies:
                yield Job(
                    "count_plies",
                    f"{game} to ply {plies}",
                    {"game": game, "plies": plies},
                    memory_mb=Job.memory_mb + megabytes.get(plies, 300),
                    seconds=0.1 + seconds,
                    kernels=(f"{game} perft",),
                )
