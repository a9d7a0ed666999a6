"""Where runs are tracked: the server in `MLFLOW_TRACKING_URI`, or else an SQLite file in the project.

Nothing here imports mlflow, which takes seconds, because every reading of the Snakefile comes through here.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from plylab.errors import InputError

ARTIFACTS = "mlruns"
MLFLOW_ENVIRONMENT = {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true"}


def experiment_name(study: str) -> str:
    return f"plylab-{study}"


def is_created(database: Path) -> bool:
    return database.is_file() and database.stat().st_size > 0


@dataclass(frozen=True)
class Store:
    uri: str
    database: Path | None = None
    """The embedded store's file. None where `MLFLOW_TRACKING_URI` decides."""

    @classmethod
    def chosen(cls, database: Path) -> Self:
        if uri := os.environ.get("MLFLOW_TRACKING_URI"):
            return cls(uri)
        # In a URI, ? and % are syntax. A relative path avoids those in the folders above the project.
        for path in (database.resolve(), database):
            if not set(str(path)) & set("?%"):
                return cls(f"sqlite:///{path}", database.resolve())
        raise InputError(f"MLflow cannot open a store with ? or % in its path: {database}")

    @property
    def is_server(self) -> bool:
        return self.uri.startswith(("http://", "https://"))

    def artifact_folder(self, experiment: str) -> Path | None:
        return self.database.parent / ARTIFACTS / experiment if self.database else None

    @property
    def identity(self) -> str:
        """Tells this store from another. A move of the project changes nothing."""
        return os.path.relpath(self.database) if self.database else self.uri

    def files(self, studies: Iterable[str]) -> list[str]:
        """What must stay as it is for a sync to hold. Nothing is known of a server's."""
        places = [self.database, *(self.artifact_folder(experiment_name(study)) for study in studies)]
        return [os.path.relpath(place) for place in places if place]
