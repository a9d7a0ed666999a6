"""An MLflow plugin that finds plylab's artifacts beside their store, wherever the project now lies.

MLflow records an absolute path for each run, and its client cannot change one. pyproject.toml registers this
for `file:` URIs. Any that is not of a plylab experiment in an SQLite store passes through unchanged.
"""

import re
from pathlib import Path

import mlflow
from mlflow.store.artifact.local_artifact_repo import LocalArtifactRepository

from plylab.pipeline.tracking.store import ARTIFACTS, experiment_name

_OURS = re.compile(rf".*/({ARTIFACTS}/{experiment_name('')}[\w-]+(/.*)?)")


def repository(
    artifact_uri: str, tracking_uri: str | None = None, registry_uri: str | None = None
) -> LocalArtifactRepository:
    if ours := _OURS.fullmatch(artifact_uri):
        scheme, _, database = (tracking_uri or mlflow.get_tracking_uri()).partition(":///")
        folder = Path(database).resolve().parent
        if scheme == "sqlite" and (folder / ARTIFACTS).is_dir():
            artifact_uri = f"{folder.as_uri()}/{ours[1]}"
    return LocalArtifactRepository(artifact_uri, tracking_uri, registry_uri)
