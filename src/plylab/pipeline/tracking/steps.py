"""The two steps that the workflow calls. A store that fails costs a warning, never the pipeline."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from plylab.pipeline.loaded import Loaded
from plylab.pipeline.tracking.attempt import sync_or_postpone
from plylab.pipeline.tracking.store import Store


def log_study(store: Store, results_dir: Path, study: str) -> None:
    """Log a study once its tables are written. Any number of processes or threads may call this at once.

    It needs no receipt: `finish_run` logs whatever is still lacking. Most of a call's cost is the import of
    mlflow, so one process should make many calls.
    """
    sync_or_postpone(store, results_dir, results_dir / "report.md", [study])


def finish_run(
    store: Store, results_dir: Path, reports_dir: Path, studies: Sequence[str], missing: Mapping[str, str]
) -> Loaded | None:
    """Complete the run that stands for the pipeline, once the report and `config.yaml` are written.

    `studies` are the finished ones, and `missing` says of each other one why it is not. Returns the store's
    state for the receipt, or None if the next run must try again.
    """
    return sync_or_postpone(store, results_dir, reports_dir / "report.md", studies)
