"""Tries to sync. A store that fails must not cost the user the rest of the pipeline."""

import os
import ssl
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import urlopen

from plylab.pipeline.loaded import Loaded, digest
from plylab.pipeline.tables import StudyFiles
from plylab.pipeline.tracking.runs import study_runs
from plylab.pipeline.tracking.store import Store

_SECONDS_TO_ANSWER = 5


def sync_or_postpone(store: Store, results_dir: Path, report: Path, studies: Sequence[str]) -> Loaded | None:
    """Sync and return the store's state for the receipt, or else warn."""
    runs = {study: list(study_runs(StudyFiles(results_dir, study), report)) for study in studies}
    try:
        if store.is_server:
            _require_answer(store.uri)
        from plylab.pipeline.tracking.sync import sync

        added = sync(store, runs, {"results_dir": str(results_dir)})
    except Exception as error:  # MLflow passes on whatever its database, HTTP and storage layers raise
        cause = str(error).partition("\n\n")[0].partition("\n[SQL")[0].replace("\n", " ")[:300]
        remedy = f"{_remedy(store, cause)}; the next run tries again."
        print(f"warning: MLflow was not updated: {cause}\n{remedy}", file=sys.stderr)
        return None
    print(f"MLflow: {added} new runs")
    return Loaded(files={name: digest(Path(name)) for name in store.files(studies)}, errors=False)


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


def _remedy(store: Store, cause: str) -> str:
    if not store.database:
        return "Check MLFLOW_TRACKING_URI"
    if "malformed" in cause or "not a database" in cause:
        return f"{store.database} is damaged, so move it away"
    return f"Check that {store.database.parent} can be written and has room, or else move the store away"
