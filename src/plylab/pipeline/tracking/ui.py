"""Starts MLflow's UI on loopback, and prints links into it once it answers."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

from plylab.errors import InputError, PlylabError
from plylab.pipeline.tracking.store import (
    MLFLOW_ENVIRONMENT,
    PIPELINE,
    Store,
    explained,
    is_created,
)
from plylab.pipeline.tracking.views import latest_view, route

_HOST = "127.0.0.1"
_USUAL_PORT = 5000


def serve_ui(database: Path, port: int | None) -> None:
    """A tracking server has a UI of its own."""
    store = Store.chosen(database)
    if store.is_server:
        print(f"MLFLOW_TRACKING_URI names a server, which has its own UI: {store.uri}")
        return
    if store.database and not is_created(store.database):
        raise InputError(
            f"{database} is missing or empty. Run snakemake first, or name the store with --store"
        )
    port = _free_port(port)
    print("Starting MLflow's UI ...", file=sys.stderr)
    routes = _routes(store)
    options = ["--backend-store-uri", store.uri, "--host", _HOST, "--port", str(port), "--workers", "1"]
    options += ["--uvicorn-opts", "--log-level warning"]  # a line for each request would bury the links
    # Job execution starts a fleet of workers that browsing never needs.
    environment = {**os.environ, **MLFLOW_ENVIRONMENT, "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the server never outlives us
    command = [sys.executable, "-m", "mlflow", "server", *options]
    with subprocess.Popen(command, env=environment, stdout=sys.stderr) as server:
        try:
            while server.poll() is None and not _answers(port):
                time.sleep(0.2)
            if server.poll() is None:
                width = max(map(len, routes))
                for name, link in routes.items():
                    print(f"{name:<{width}}  http://{_HOST}:{port}/{link}")
                print(
                    'If a page is empty, click "Model training" at its top left, in place of "GenAI".\n'
                    "Ctrl-C stops the server.",
                    flush=True,
                )
            if server.wait():
                raise PlylabError("MLflow's server stopped. Its own message is above")
        except KeyboardInterrupt:
            server.terminate()


def _routes(store: Store) -> dict[str, str]:
    """By experiment, each showing what the latest run of the pipeline logged there."""
    from plylab.pipeline.tracking.client import open_client  # slow to load

    try:
        found = open_client(store).search_experiments(order_by=["name"])
    except Exception as error:  # MLflow passes on whatever its database layer raises
        raise InputError("{}. {}".format(*explained(store, error))) from None
    ours_first = sorted(found, key=lambda experiment: experiment.name != PIPELINE)
    routes = {
        each.name: route(each.experiment_id, latest_view(each.tags))
        for each in ours_first
        if each.name != "Default"
    }
    return routes or {"MLflow": ""}


def _free_port(wanted: int | None) -> int:
    """The one asked for. Otherwise the usual one, so that links stay the same, or else any."""
    if wanted:
        try:
            socket.create_server((_HOST, wanted)).close()
        except OSError as error:
            raise InputError(
                f"cannot listen on port {wanted}: {os.strerror(error.errno or 0)}. Choose another with --port"
            ) from None
        return wanted
    # Without create_server's SO_REUSEADDR, macOS too refuses a port held on all addresses, as AirPlay's is.
    with socket.socket() as probe:
        try:
            probe.bind((_HOST, _USUAL_PORT))
        except OSError:
            probe.bind((_HOST, 0))
        return int(probe.getsockname()[1])


def _answers(port: int) -> bool:
    connection = HTTPConnection(_HOST, port, timeout=1)
    with suppress(OSError):
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False
