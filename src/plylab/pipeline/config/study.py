"""What every study's settings have in common, and the jobs they turn into."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, model_validator

from plylab.errors import InputError, unknown

SLOW_JOB_MINUTES = 240


@dataclass(frozen=True)
class Job:
    """One process of the pipeline. It reruns when its params, the seed or what it loaded change."""

    task: str
    """The function in `plylab.studies.<study>.jobs` to call. It returns a `Measurement`."""
    name: str
    """Names the MLflow run and the result file. Unique within the study."""
    params: dict[str, Any] = field(default_factory=dict)
    """The task's keyword arguments, as JSON. A task with a `seed` parameter gets the config's seed too."""
    needs: tuple["Job", ...] = ()
    """Jobs of the same study whose measurements the task gets as a list, in its `needs` parameter."""
    user_game: str | None = None
    """A game from a user's file that the task loads. It is tried before the run's first job starts."""
    memory_mb: int = 400
    minutes: int = 15
    """The time limit on a cluster, compiling included."""


class UnknownKeyError(InputError):
    def __init__(self, key: str, valid: Iterable[str]) -> None:
        super().__init__(str(unknown("key", key, valid)))
        self.key = key


class Settings(BaseModel):
    """A block of the config. Keys may be in any letter case, and an unknown one is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {} if given is None else given  # a block whose keys were all deleted
        block = {str(key).lower(): value for key, value in given.items()}
        for key in block:
            if key not in cls.model_fields:
                raise UnknownKeyError(key, cls.model_fields)
        return block


class Study(Settings):
    tables: ClassVar[tuple[str, ...]]
    """The tidy tables. The first is `results/<study>.csv`, the others `results/<study>/<table>.csv`."""

    enabled: bool = True

    def jobs(self) -> Iterator[Job]:
        raise NotImplementedError
