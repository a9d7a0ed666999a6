"""The checks against published values, as a file that decides whether the pipeline passes."""

import csv
import io
from pathlib import Path

from plylab.errors import PlylabError
from plylab.pipeline.results import Row
from plylab.pipeline.tables import write_csv

_COLUMNS = ("study", "what", "source", "expected", "found", "passed")


def write_checks(path: Path, checks: list[Row]) -> None:
    write_csv(path, checks, _COLUMNS)


def require_all_passed(path: Path) -> None:
    checks = list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8"))))
    failures = [
        f"{check['study']}: {check['what']}: expected {check['expected']}, found {check['found']}"
        for check in checks
        if check["passed"] != "True"
    ]
    if failures:
        raise PlylabError("\n  ".join([f"{len(failures)} of {len(checks)} checks failed:", *failures]))
    print(f"{len(checks)} checks passed")
