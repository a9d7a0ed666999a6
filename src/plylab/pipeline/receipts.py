"""A receipt says that a view of the results (tables, the report, MLflow) is finished, and what it loaded."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from plylab.files import write_atomically
from plylab.pipeline.loaded import Loaded, Observer, digest
from plylab.pipeline.results import FORMAT_VERSION


def write_receipt(receipt: Path, loaded: Loaded | None) -> None:
    """Without `loaded`, the step runs again next time."""
    withdraw_receipts(receipt)
    record = {"format": FORMAT_VERSION, "loaded": loaded, "cpu_seconds": time.process_time()}
    write_atomically(receipt, json.dumps(record))


def withdraw_receipts(receipt: Path) -> None:
    """A view is overwritten in place, which voids all of its earlier receipts."""
    view = receipt.name.partition(".")[0]
    for earlier in receipt.parent.glob(f"{view}.*.json"):
        earlier.unlink()


@contextmanager
def observed(receipt: Path) -> Iterator[list[Path]]:
    """Make a view. Only plylab's own files are noted, since Snakemake follows the view's inputs.

    The view is made again once a file changes that it adds to the list.
    """
    withdraw_receipts(receipt)
    made: list[Path] = []
    with Observer(ours_only=True) as observer:
        yield made
    loaded = observer.save(results_dir=receipt.parents[1])
    loaded["files"] |= {str(file): digest(file) for file in made}
    write_receipt(receipt, loaded)
