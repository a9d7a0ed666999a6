"""Runs one job and writes its result file."""

import inspect
import os
import platform
import subprocess
import time
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from plylab.native.stopwatch import Stopwatch, compile_seconds
from plylab.pipeline.results import Result, read_result, write_result
from plylab.sources import PACKAGE


def run_job(order: dict[str, Any], output: Path, needs: list[Path]) -> None:
    task = getattr(import_module(f"plylab.studies.{order['study']}.jobs"), order["task"])
    earlier = [read_result(file) for file in needs]
    offered = {"seed": order["seed"], "needs": [result.measurement for result in earlier]}
    wanted = {name: value for name, value in offered.items() if name in inspect.signature(task).parameters}

    started, watch = time.time(), Stopwatch()
    measurement = task(**wanted | order["params"])
    cpu_seconds = watch.seconds

    result = Result(
        study=order["study"],
        job=order["job"],
        task=order["task"],
        params=order["params"],
        seed=order["seed"],
        needs=[result.job for result in earlier],
        code={"version": version("plylab"), "sources": order["sources"], "commit": _commit()},
        machine=_machine(),
        started=started,
        finished=time.time(),
        cpu_seconds=cpu_seconds,
        compile_cpu_seconds=compile_seconds(),
        process_cpu_seconds=time.process_time(),
        measurement=measurement,
    )
    write_result(output, result)


def _commit() -> str:
    """The checkout's commit, or nothing for an installed package."""
    checkout = PACKAGE.parents[1]
    if not (checkout / ".git").exists():
        return ""
    try:
        git = subprocess.run(
            ["git", "rev-parse", "HEAD"], cwd=checkout, capture_output=True, text=True, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        return ""
    return git.stdout.strip()


def _machine() -> dict[str, str]:
    from llvmlite.binding import get_host_cpu_name

    return {
        "system": platform.system(),
        "processor": f"{platform.machine()} {get_host_cpu_name()}",
        "cores": str(os.cpu_count()),
        "python": platform.python_version(),
        "numba": version("numba"),
    }
