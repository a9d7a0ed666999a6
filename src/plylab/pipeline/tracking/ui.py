"""Starts MLflow's UI on loopback."""

import os
import socket
import sys
from pathlib import Path

from plylab.errors import InputError
from plylab.pipeline.tracking.store import MLFLOW_ENVIRONMENT, Store, is_created

_HOST = "127.0.0.1"
# MLflow's front page is about generative AI. This route opens an experiment's table of runs.
_RUNS_TABLE = "/#/experiments/{}/runs?workflowType=machine_learning"


def serve_ui(database: Path, port: int) -> None:
    """Print a link per study, then become the server. A tracking server has a UI of its own."""
    store = Store.chosen(database)
    if store.is_server:
        print(f"MLFLOW_TRACKING_URI names a server, which has its own UI: {store.uri}")
        return
    from plylab.pipeline.tracking import sync  # slow to load

    experiments = sync.experiments(store) if store.database and is_created(store.database) else {}
    if store.database and not experiments:
        raise InputError(
            f"{database} is missing, empty or damaged. Run snakemake first, or name the store with --store"
        )
    _require_free(port)
    address = f"http://{_HOST}:{port}"
    links = {name: address + _RUNS_TABLE.format(number) for name, number in experiments.items()}
    for name, link in (links or {"MLflow": address}).items():
        print(f"{name:<20}{link}")
    print("The server takes a few seconds to start. Ctrl-C stops it.", flush=True)
    server = [
        "server",
        "--backend-store-uri",
        store.uri,
        "--host",
        _HOST,
        "--port",
        str(port),
        "--workers",
        "1",
    ]
    # Job execution starts a fleet of workers that browsing never needs.
    environment = {**os.environ, **MLFLOW_ENVIRONMENT, "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    os.execve(sys.executable, [sys.executable, "-m", "mlflow", *server], environment)


def _require_free(port: int) -> None:
    try:
        socket.create_server((_HOST, port)).close()
    except OSError as error:
        raise InputError(
            f"cannot listen on port {port}: {error.strerror}. Choose another with --port"
        ) from None
