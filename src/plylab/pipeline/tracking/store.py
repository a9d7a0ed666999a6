"""Where runs are tracked: the server in `MLFLOW_TRACKING_URI`, or else an SQLite file in the project.

Nothing here imports mlflow, which takes seconds, because every reading of the Snakefile comes through here.
"""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Self

from plylab.errors import InputError

SYNCED, POSTPONED = "synced\n", "postponed\n"
ARTIFACTS = "mlruns"
MLFLOW_ENVIRONMENT = {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true"}


def experiment_name(study: str) -> str:
    return f"plylab-{study}"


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

    def receipt(self, results_dir: Path) -> Path:
        """The file that records a sync. Another store, or a moved one, has another."""
        return (
            results_dir
            / "tracking"
            / f"{sha256(str(self.database or self.uri).encode()).hexdigest()[:10]}.txt"
        )

    def drop_stale_receipt(self, results_dir: Path, studies: Iterable[str]) -> None:
        """Make Snakemake sync again if the last try was postponed, or the store has lost something."""
        receipt = self.receipt(results_dir)
        if not receipt.is_file():
            return
        active = self.experiments()
        folders = {name: self.artifact_folder(name) for name in map(experiment_name, studies)}
        lost = any(folder and not (name in active and folder.is_dir()) for name, folder in folders.items())
        if lost or receipt.read_text() != SYNCED:
            receipt.unlink()

    def experiments(self) -> dict[str, int]:
        """The embedded store's active experiments, by name."""
        if not (self.database and self.database.is_file()):
            return {}
        query = "SELECT name, experiment_id FROM experiments WHERE lifecycle_stage = 'active'"
        try:
            with closing(sqlite3.connect(self.database)) as connection:
                return dict(connection.execute(query))
        except sqlite3.DatabaseError:
            return {}

    def follow_move(self) -> None:
        """Point artifacts at the folder's present place. MLflow's paths are absolute and read-only."""
        if not (self.database and self.experiments()):
            return
        with closing(sqlite3.connect(self.database)) as connection, connection:
            query = "SELECT experiment_id, name, artifact_location FROM experiments"
            for number, name, old in connection.execute(query).fetchall():
                new = (self.database.parent / ARTIFACTS / name).as_uri()
                ours = name.startswith(experiment_name("")) and old.endswith(f"/{ARTIFACTS}/{name}")
                if ours and old != new:
                    values = {"number": number, "old": old, "new": new}
                    connection.execute(
                        "UPDATE experiments SET artifact_location = :new WHERE experiment_id = :number",
                        values,
                    )
                    connection.execute(
                        "UPDATE runs SET artifact_uri = replace(artifact_uri, :old, :new) "
                        "WHERE experiment_id = :number",
                        values,
                    )
