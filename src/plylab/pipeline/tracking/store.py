"""Where runs are tracked: the server in `MLFLOW_TRACKING_URI`, or else an SQLite file in the project.

Nothing here imports mlflow, which takes seconds, because every reading of the Snakefile comes through here.
"""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from plylab.errors import InputError

ARTIFACTS = "mlruns"
MLFLOW_ENVIRONMENT = {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true"}


def experiment_name(topic: str) -> str:
    return f"plylab-{topic}"


PIPELINE = experiment_name("pipeline")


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

    def files(self) -> list[str]:
        """What must stay as it is for a sync to hold. Nothing is known of a server's."""
        return [os.path.relpath(place) for place in (self.database, self.artifact_folder(PIPELINE)) if place]


def explained(store: Store, error: Exception) -> tuple[str, str]:
    """The cause of one of MLflow's errors in a line, and what to do about it."""
    cause = str(error).partition("\n\n")[0].partition("\n[SQL")[0].replace("\n", " ")[:300]
    if "database schema" in cause:
        upgrade = f"mlflow db upgrade {shlex.quote(store.uri) if store.database else 'URI'}"
        return "another version of MLflow wrote the store", (
            f"If that was an older one, keep a copy and run `{upgrade}`. "
            "If a later one, install that, or move the store away"
        )
    if not store.database:
        return cause, "Check MLFLOW_TRACKING_URI"
    if "malformed" in cause or "not a database" in cause:
        return cause, f"{store.database} is damaged, so move it away"
    return (
        cause,
        f"Check that {store.database.parent} can be written and has room, or else move the store away",
    )
