from pathlib import Path
from typing import Annotated

import typer


def command(
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="The port on 127.0.0.1. By default 5000, or any that is free."),
    ] = None,
    store: Annotated[Path, typer.Option(help="The config's tracking.store.")] = Path("mlflow.db"),
) -> None:
    """Browse the runs in MLflow's UI, on this machine only."""
    from plylab.pipeline.tracking.ui import serve_ui

    serve_ui(store, port)
