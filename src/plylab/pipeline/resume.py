"""Keeps the results of jobs that finished without Snakemake seeing it."""

from base64 import urlsafe_b64encode
from collections.abc import Iterable
from pathlib import Path

_MARKS = Path(".snakemake", "incomplete")


def keep_finished(result_files: Iterable[str]) -> None:
    """Clear Snakemake's mark "incomplete" from those of these files that exist.

    A job can outlive a killed Snakemake, on a cluster by hours. Its file is written atomically and named
    after all that it depends on, so if it exists it is right. `--ignore-incomplete` would also keep tables,
    whose names do not tell which config they are from.
    """
    # A mark's name is its file's path in Base64. A long one is cut into folders, which start with "@".
    marks = {
        "".join(mark.relative_to(_MARKS).parts).replace("@", ""): mark
        for mark in _MARKS.rglob("*")
        if mark.is_file()
    }
    for file in result_files:
        if (mark := marks.get(urlsafe_b64encode(file.encode()).decode())) and Path(file).exists():
            mark.unlink(missing_ok=True)
