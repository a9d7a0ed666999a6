"""Copies results into MLflow. It adds what is missing, and leaves every finished run as it is."""

import glob
import logging
import os
from pathlib import Path

from plylab.pipeline.tracking.runs import Run
from plylab.pipeline.tracking.store import ARTIFACTS, MLFLOW_ENVIRONMENT, Store, experiment_name

os.environ.update(MLFLOW_ENVIRONMENT)  # read when mlflow is imported
# With MLflow's defaults, one call to a server that is down takes four minutes.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "1")
os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "10")
os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, RunInfo, ViewType
from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore
from mlflow.utils.file_utils import local_file_uri_to_path

_DIGEST_TAG = "plylab.digest"
_OPENS_ON_RUNS_TABLE = {"mlflow.experimentKind": "custom_model_development"}


def sync(store: Store, runs: dict[str, list[Run]], tags: dict[str, str]) -> int:
    """Log each study's runs that the store lacks, and return their number."""
    logging.getLogger("mlflow").setLevel(logging.CRITICAL)  # it logs a traceback for each error it raises
    if store.database and not (store.database.exists() and store.database.stat().st_size):
        _create(store.uri, store.database)
    store.follow_move()
    client = MlflowClient(store.uri)
    added = 0
    for study, wanted in runs.items():
        experiment = _open_experiment(client, store, experiment_name(study))
        logged = _logged_runs(client, experiment)
        for run in wanted:
            if (earlier := logged.get(run.digest)) is None:
                _log(client, experiment, run, tags)
                added += 1
            elif store.database:
                _restore_artifacts(client, earlier, run)
        if folder := store.artifact_folder(experiment_name(study)):
            folder.mkdir(parents=True, exist_ok=True)  # even with no runs, since its loss asks for a sync
    return added


def _create(uri: str, database: Path) -> None:
    """Build the tables under another name: killed half-way, MLflow leaves a store that it cannot open."""
    for abandoned in database.parent.glob(f"{glob.escape(database.name)}.draft-*"):
        abandoned.unlink()
    suffix = f".draft-{os.urandom(4).hex()}"
    # MLflow pastes this folder into SQL. Given as a URI, it holds no quote that could break the statement.
    SqlAlchemyStore(uri + suffix, (database.parent / ARTIFACTS).as_uri())
    Path(f"{database}{suffix}").replace(database)


def _open_experiment(client: MlflowClient, store: Store, name: str) -> str:
    experiment = client.get_experiment_by_name(name)
    if experiment is None:
        folder = store.artifact_folder(name)
        return str(client.create_experiment(name, folder and folder.as_uri(), _OPENS_ON_RUNS_TABLE))
    if experiment.lifecycle_stage == "deleted":  # it blocks its name until restored
        client.restore_experiment(experiment.experiment_id)
    return str(experiment.experiment_id)


def _logged_runs(client: MlflowClient, experiment: str) -> dict[str, RunInfo]:
    """By digest, with those that the user deleted. One that a crash left half-written goes to the bin."""
    logged, token = {}, None
    while True:
        page = client.search_runs([experiment], run_view_type=ViewType.ALL, page_token=token)
        for run in page:
            digest = run.data.tags.get(_DIGEST_TAG)
            if digest and run.info.end_time is not None:
                logged[digest] = run.info
            elif digest and run.info.lifecycle_stage == "active":
                client.delete_run(run.info.run_id)
        if not (token := page.token):
            return logged


def _restore_artifacts(client: MlflowClient, logged: RunInfo, run: Run) -> None:
    if logged.lifecycle_stage == "active" and logged.artifact_uri.startswith(("file:", "/")):
        folder = Path(local_file_uri_to_path(logged.artifact_uri))
        for file in run.files:
            if not (folder / file.name).exists():
                client.log_artifact(logged.run_id, str(file))


def _log(client: MlflowClient, experiment: str, run: Run, tags: dict[str, str]) -> None:
    started, finished = int(run.started * 1000), int(run.finished * 1000)
    all_tags = {**tags, **run.tags, _DIGEST_TAG: run.digest}
    run_id = client.create_run(experiment, started, all_tags, run.name).info.run_id
    client.log_batch(
        run_id,
        metrics=[Metric(name, value, finished, step) for name, step, value in run.points],
        params=[Param(name, value) for name, value in run.params.items()],
    )
    for file in run.files:
        client.log_artifact(run_id, str(file))
    client.set_terminated(run_id, end_time=finished)
