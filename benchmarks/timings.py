"""Whether the intervals that the techniques study gives its timings hold from one process to the next."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from statistics import geometric_mean

from benchmarks.harness import Line, Options
from plylab.studies.techniques.settings import TechniquesStudy

_REPEATS = 20
_JOB = """import json, sys
from plylab.studies.techniques.jobs import time_searches
print(json.dumps(time_searches(**json.loads(sys.argv[1])).tables["savings"]))"""


def coverage(_options: Options) -> Iterator[Line]:
    """Each repeat is the default timing job, with its own process and seed. Every other one has company."""
    [job] = (job for job in TechniquesStudy().jobs() if job.task == "time_searches")
    repeats, loads = [], []
    for seed in range(_REPEATS):
        repeats.append(_repeat({**job.params, "seed": seed}, busy=seed % 2 == 1))
        loads.append(os.getloadavg()[0])
    covered = []
    for rows in zip(*repeats, strict=True):
        pooled = geometric_mean(row["time_ratio"] for row in rows)
        covered += (hits := [row["time_ratio_low"] <= pooled <= row["time_ratio_high"] for row in rows])
        detail = f"{sum(hits)} of {len(hits)} intervals cover it"
        yield Line(f"{rows[0]['technique']}: the pooled ratio of times", pooled, detail)
    detail = f"{sum(covered)} of {len(covered)}, at a load of {min(loads):.1f} to {max(loads):.1f}"
    yield Line("the share of 95% intervals that cover the pooled ratio", sum(covered) / len(covered), detail)


def _repeat(params: dict[str, object], busy: bool) -> list[dict[str, float]]:
    with subprocess.Popen([sys.executable, "-c", f"while {busy}: pass"]) as company:
        try:
            printed = subprocess.check_output([sys.executable, "-c", _JOB, json.dumps(params)])
        finally:
            company.kill()
    rows: list[dict[str, float]] = json.loads(printed)
    return rows


BENCHMARKS = (coverage,)
