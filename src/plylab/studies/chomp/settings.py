"""Settings of the Chomp study."""

from collections.abc import Iterator
from math import comb
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from plylab.errors import InputError
from plylab.games.chomp.spec import check_chomp_sides, chomp_bytes
from plylab.memory import gigabytes
from plylab.pipeline.config.fields import Count, Many, Real, Size
from plylab.pipeline.config.study import Job, Settings, Study

_MOST_SEARCHED_POSITIONS = 200_000  # 10x10
_MOST_PLAYED_POSITIONS = 10**9  # 16x16
_MOST_COLUMNS = 30  # of the boards that are searched or played
_POSITIONS_A_MINUTE = 10**10  # a tenth of the usual pace


def _lying_flat(size: tuple[int, int]) -> tuple[int, int]:
    check_chomp_sides(*size)
    return min(size), max(size)


def _positions(size: tuple[int, int]) -> int:
    return comb(sum(size), size[0])


def _within(most: int, example: str) -> AfterValidator:
    def check(size: tuple[int, int]) -> tuple[int, int]:
        if _positions(size) > most or size[1] > _MOST_COLUMNS:
            raise InputError(
                f"this board may have at most {_MOST_COLUMNS} columns and {most:,} positions ({example})"
            )
        return size

    return AfterValidator(check)


_Board = Annotated[Size, AfterValidator(_lying_flat)]


class Weakened(Settings):
    board: Annotated[_Board, _within(_MOST_PLAYED_POSITIONS, "16x16")]
    ignore: Many[Annotated[float, Field(ge=0, le=1)]]
    games: Annotated[Count, Field(ge=1, le=100_000)]


class ChompStudy(Study):
    tables = ("chomp", "search", "weakened")

    boards: Many[_Board]
    max_memory_gb: Annotated[Real, Field(gt=0, le=4096)]
    search_to: Annotated[_Board, _within(_MOST_SEARCHED_POSITIONS, "10x10")]
    weakened: Weakened

    @model_validator(mode="after")
    def _check_memory(self) -> Self:
        for rows, columns in self.boards:
            if (needed := chomp_bytes(rows, columns)) > self.max_memory_gb * 1e9:
                raise InputError(
                    f"the board {rows}x{columns} needs about {gigabytes(needed)} of memory, "
                    f"and max_memory_gb is {self.max_memory_gb:g}"
                )
        return self

    def jobs(self) -> Iterator[Job]:
        for rows, columns in self.boards:
            yield Job(
                "sieve",
                f"sieve {rows}x{columns}",
                {"rows": rows, "columns": columns},
                memory_mb=Job.memory_mb + chomp_bytes(rows, columns) // 10**6,
                minutes=Job.minutes + _positions((rows, columns)) // _POSITIONS_A_MINUTE,
                seconds=0.1 + _positions((rows, columns)) * 6 / _POSITIONS_A_MINUTE,
            )
        rows, columns = self.search_to
        yield Job("search", "generic search", {"rows": rows, "columns": columns})
        rows, columns = self.weakened.board
        for ignore in self.weakened.ignore:
            params = {"rows": rows, "columns": columns, "ignore": ignore, "games": self.weakened.games}
            yield Job("weakened", f"ignore {ignore}", params, seconds=self.weakened.games / 800)
