"""Copies results into MLflow. It adds what is missing, and leaves every finished run as it is."""

import logging
import os
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

from plylab.pipeline.tracking.runs import Run
from plylab.pipeline.tracking.store import MLFLOW_ENVIRONMENT, Store, experiment_name, is_created

os.environ.update(MLFLOW_ENVIRONMENT)  # read when mlflow is imported
# With MLflow's defaults, one call to a server that is down takes four minutes.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "1")
os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "10")
os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, RunInfo, ViewType

logging.getLogger("mlflow").setLevel(logging.CRITICAL)  # it logs a traceback for each error it raises

_DIGEST_TAG = "plylab.digest"
_OPENS_ON_RUNS_TABLE = {"mlflow.experimentKind": "custom_model_development"}


def sync(store: Store, runs: dict[str, list[Run]], tags: dict[str, str]) -> int:
    """Log each study's runs that the store lacks, and return their number."""
    if store.database and not is_created(store.database):
        _create(store.database)
    client = MlflowClient(store.uri)
    added = 0
    for study, wanted in runs.items():
        if folder := store.artifact_folder(experiment_name(study)):
            folder.mkdir(parents=True, exist_ok=True)  # even with no runs, since its loss asks for a sync
        experiment = _open_experiment(client, store, experiment_name(study))
        logged = _logged_runs(client, experiment)
        for run in wanted:
            if (earlier := logged.get(run.digest)) is None:
                _log(client, experiment, run, tags)
                added += 1
            elif store.database:
                _restore_artifacts(client, earlier, run)
    return added


def experiments(store: Store) -> dict[str, str]:
    """The ids of the active experiments by name, without MLflow's own. Empty if the store cannot be read."""
    try:
        found = MlflowClient(store.uri).search_experiments(order_by=["experiment_id"])
    except Exception:  # MLflow passes on whatever its database layer raises
        return {}
    return {experiment.name: experiment.experiment_id for experiment in found if experiment.name != "Default"}


def _create(database: Path) -> None:
    """Build the tables under another name: killed half-way, MLflow leaves a store that it cannot open."""
    database.parent.mkdir(parents=True, exist_ok=True)
    # MLflow pastes the working folder into SQL, as the place of its default experiment's files.
    awkward = set(str(database.parent)) & set('":\\')
    draft = Path(
        tempfile.gettempdir() if awkward else database.parent, f"mlflow.db.draft-{os.urandom(4).hex()}"
    )
    try:
        with chdir(draft.parent):
            MlflowClient(f"sqlite:///{draft.name}").search_experiments()
        draft = Path(shutil.move(draft, database.with_name(draft.name)))
        if not is_created(database):  # by another pipeline, meanwhile
            draft.replace(database)
    finally:
        draft.unlink(missing_ok=True)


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
    if logged.lifecycle_stage == "active":
        kept = {artifact.path for artifact in client.list_artifacts(logged.run_id)}
        for file in run.files:
            if file.name not in kept:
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
