"""Opens the store through MLflow's client, making it first if need be."""

import logging
import os
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

from plylab.pipeline.tracking.store import MLFLOW_ENVIRONMENT, Store, is_created

os.environ.update(MLFLOW_ENVIRONMENT)  # read when mlflow is imported
# With MLflow's defaults, one call to a server that is down takes four minutes.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "1")
os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "10")
os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, RunTag, ViewType
from mlflow.entities import Run as Logged

__all__ = ["Logged", "Metric", "MlflowClient", "Param", "RunTag", "all_runs", "open_client"]

logging.getLogger("mlflow").setLevel(logging.CRITICAL)  # it logs a traceback for each error it raises


def open_client(store: Store) -> MlflowClient:
    """Call it with the store's lock held, or only once the store exists."""
    if store.database and not is_created(store.database):
        _create(store.uri, store.database)
    return MlflowClient(store.uri)


def all_runs(client: MlflowClient, experiments: list[str], where: str) -> list[Logged]:
    """With those that were deleted."""
    runs, token = [], None
    while True:
        page = client.search_runs(experiments, where, ViewType.ALL, page_token=token)
        runs += page
        if not (token := page.token):
            return runs


def _create(uri: str, database: Path) -> None:
    """Build the tables under another name: killed half-way, MLflow leaves a store that it cannot open."""
    ending = f".draft-{os.urandom(4).hex()}"
    draft = database.with_name(database.name + ending)
    try:
        # MLflow pastes the working folder into SQL, as the place of its default experiment's files.
        if set(str(Path.cwd())) & set('":\\'):
            with tempfile.TemporaryDirectory() as plain, chdir(plain):
                MlflowClient(f"sqlite:///{ending}").search_experiments()
                shutil.move(ending, draft)
        else:
            MlflowClient(uri + ending).search_experiments()
        draft.replace(database)
    finally:
        draft.unlink(missing_ok=True)
