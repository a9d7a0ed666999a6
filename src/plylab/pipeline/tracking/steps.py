"""The two steps that the workflow calls. A store that fails costs a warning, never the pipeline."""

import os
import platform
import ssl
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import urlopen

from filelock import FileLock

from plylab.pipeline.loaded import Loaded, digest
from plylab.pipeline.tables import StudyFiles
from plylab.pipeline.tracking.runs import study_experiments
from plylab.pipeline.tracking.store import Store, explained
from plylab.pipeline.tracking.summary import Summary

if TYPE_CHECKING:
    from plylab.pipeline.tracking.sync import Sync

_SECONDS_TO_ANSWER = 5
_SECONDS_TO_WAIT_FOR_LOCK = 300


def log_study(store: Store, results_dir: Path, study: str) -> None:
    """Log a study once its tables are written. Any number of processes or threads may call this at once.

    It needs no receipt: `finish_run` logs whatever is still lacking. Most of a call's cost is the import of
    mlflow, so one process should make many calls.
    """
    if experiments := study_experiments(StudyFiles(results_dir, study)):
        _attempt(store, results_dir, lambda sync: sync.log(experiments))


def finish_run(
    store: Store, results_dir: Path, reports_dir: Path, studies: Sequence[str], missing: Mapping[str, str]
) -> Loaded | None:
    """Complete the run that stands for the pipeline, once the report and `config.yaml` are written.

    `studies` are the finished ones, and `missing` says of each other one why it is not. Returns the store's
    state for the receipt, or None if the next run must try again.
    """
    experiments = [each for study in studies for each in study_experiments(StudyFiles(results_dir, study))]
    summary = Summary.read(results_dir, reports_dir, studies, missing, experiments)
    if not _attempt(store, results_dir, lambda sync: print(sync.finish(experiments, summary))):
        return None
    return Loaded(files={name: digest(Path(name)) for name in store.files()}, errors=False)


def _attempt(store: Store, results_dir: Path, act: Callable[["Sync"], None]) -> bool:
    try:
        if store.is_server:
            _require_answer(store.uri)
        from plylab.pipeline.tracking.client import open_client
        from plylab.pipeline.tracking.sync import Sync

        # Two writers would break a new store, and give two runs of the pipeline one number.
        with FileLock(f"{store.database or results_dir / 'mlflow'}.lock", _SECONDS_TO_WAIT_FOR_LOCK):
            act(Sync(open_client(store), store, f"{platform.node()}:{results_dir.resolve()}"))
    except Exception as error:  # MLflow passes on whatever its database, HTTP and storage layers raise
        cause, remedy = explained(store, error)
        print(
            f"warning: MLflow was not updated: {cause}\n{remedy}; the next run tries again.", file=sys.stderr
        )
        return False
    return True


def _require_answer(uri: str) -> None:
    """Find a dead server sooner than MLflow's import, timeouts and retries would."""
    parts = urlsplit(uri)
    server = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"  # without any password
    seconds = float(os.environ.get("MLFLOW_HTTP_REQUEST_TIMEOUT", _SECONDS_TO_ANSWER))
    try:
        urlopen(f"{server}{parts.path.rstrip('/')}/health", timeout=seconds).close()
    except OSError as error:
        reason = error.reason if isinstance(error, URLError) else error
        # A refusal is an answer too: MLflow has the credentials and certificates that may be wanted.
        if not isinstance(error, HTTPError) and not isinstance(reason, ssl.SSLError | ConnectionResetError):
            raise ConnectionError(f"{server} does not answer ({reason})") from None
