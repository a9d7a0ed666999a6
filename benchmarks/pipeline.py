"""What a finished run spent on other things than computing, and how it would run on many cores.

    PLYLAB_CACHE_DIR=$(mktemp -d) /usr/bin/time -f "%U + %S" snakemake --cores 2
    python -m benchmarks.pipeline results TOTAL_CPU_SECONDS

The simulation replays the measured CPU time of each step through the workflow's own schedule. A job holds
its core while it waits for a kernel that another is compiling, and memory is taken to be enough. The first
release recorded neither kernels nor views, so its jobs never wait, and its tail is read from time stamps.
"""

import argparse
import heapq
import json
import re
from collections import Counter
from contextlib import chdir
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from plylab.pipeline.plan import Plan
from plylab.pipeline.results import Result
from plylab.pipeline.schedule import Schedule, Step
from plylab.pipeline.tables import StudyFiles

_PLANNING_SECONDS = 2.0
"""What Snakemake takes, on one core, before the first job."""
_KINDS = {"tables": "tables", "page": "reporting", "report": "reporting", "track": "tracking"}


@dataclass(eq=False)
class Task:
    step: Step
    seconds: float
    needs: list["Task"] = field(default_factory=list)
    once: list[str] = field(default_factory=list)
    """Kernels and libraries, which the first task to need them compiles or loads for all."""


class Run:
    def __init__(self, folder: Path) -> None:
        self.cpu: Counter[str] = Counter()
        self.once: dict[str, float] = {}
        self.tasks: list[Task] = []
        studies = [index.parent.name for index in sorted(folder.glob("*/index.json"))]
        results = {study: StudyFiles(folder, study).results() for study in studies}
        if (folder / "config.yaml").exists():
            with chdir(folder.parent):
                plan = Plan([Path(folder.name, "config.yaml")])
            self._add_current(folder, plan, results)
        else:
            self._add_first_release(folder, [job for jobs in results.values() for job in jobs])

    def _add_current(self, folder: Path, plan: Plan, results: dict[str, list[Result]]) -> None:
        log = folder / "logs/server.log"
        for name, seconds in re.findall(r"(\w+) loaded in ([\d.]+)", log.read_text() if log.exists() else ""):
            self.once[name] = float(seconds)
            self.cpu[_KINDS.get(name, "starting")] += float(seconds)

        def view(rule: str, needs: list[Task], *libraries: str) -> Task:
            [receipt] = folder.glob(f"receipts/{rule}.*.json")
            seconds = json.loads(receipt.read_text())["cpu_seconds"]
            self.cpu[_KINDS[rule.rpartition("_")[2]]] += seconds
            self.tasks.append(Task(plan.step(rule, {}), seconds, needs, list(libraries)))
            return self.tasks[-1]

        pages, logged = [], []
        for study, jobs in plan.jobs.items():
            steps = {job.name: plan.step(f"{study}_job", {"job": stem}) for stem, job in jobs.items()}
            tables = view(f"{study}_tables", self._add_jobs(results[study], steps), "jobs", study)
            pages.append(view(f"{study}_page", [tables], "report"))
            logged += [view(f"{study}_track", [tables], "track")] if plan.store else []
        report = view("report", pages, "report")
        if plan.store:
            view("track", [report, *logged], "track")

    def _add_first_release(self, folder: Path, jobs: list[Result]) -> None:
        tasks = self._add_jobs(
            jobs, {job.job: Step(None, job.job, job.process_cpu_seconds, rank=1) for job in jobs}
        )
        tail = max(file.stat().st_mtime for file in folder.rglob("*")) - max(job.finished for job in jobs)
        self.tasks.append(Task(Step(None, "tail", tail), tail, tasks))

    def _add_jobs(self, jobs: list[Result], steps: dict[str, Step]) -> list[Task]:
        tasks: dict[str, Task] = {}
        for job in jobs:
            self.cpu["computing"] += job.cpu_seconds
            self.cpu["compiling and loading kernels"] += job.compile_cpu_seconds
            self.cpu["starting"] += job.process_cpu_seconds - job.cpu_seconds - job.compile_cpu_seconds
            self.once |= {name: seconds for name, seconds in job.kernels.items() if seconds}
            own = job.process_cpu_seconds - sum(job.kernels.values())
            needs = [tasks[name] for name in job.needs]
            tasks[job.job] = Task(steps[job.job], own, needs, ["jobs", job.study, *job.kernels])
        self.tasks += tasks.values()
        return list(tasks.values())

    def simulate(self, cores: int, total: float) -> float:
        """Seconds from start to end. What no step accounts for, of `total`, is shared out among them."""
        known = _PLANNING_SECONDS + sum(task.seconds for task in self.tasks) + sum(self.once.values())
        share = max(0, total - known) / len(self.tasks)
        waiting = {task.step: task for task in self.tasks}
        schedule, now, tie = Schedule(cores, set(waiting)), _PLANNING_SECONDS, count()
        running: list[tuple[float, int, Task]] = []
        done: set[Task] = set()
        ready_at: dict[str, float] = {}
        while waiting or running:
            for step in schedule.preferred(
                [step for step, task in waiting.items() if done >= set(task.needs)]
            ):
                if len(running) == cores:
                    break
                if step.name == "MLflow" and any(task.step.name == "MLflow" for *_, task in running):
                    continue
                schedule.start(step)
                task, clock = waiting.pop(step), now
                for name in task.once:
                    clock = max(clock, ready_at.setdefault(name, clock + self.once.get(name, 0)))
                heapq.heappush(running, (clock + task.seconds + share, next(tie), task))
            now, _, task = heapq.heappop(running)
            schedule.finish(task.step)
            done.add(task)
        return now


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pipeline", description=__doc__)
    parser.add_argument("results", type=Path, help="the results folder of one whole run, in its project")
    parser.add_argument("total", type=float, help="that run's CPU seconds, user and system")
    parser.add_argument("--cores", type=int, default=16)
    options = parser.parse_args()
    run = Run(options.results.resolve())
    lines = {**run.cpu, "Snakemake, and all not named above": options.total - run.cpu.total()}
    lines["overhead: all but computing"] = options.total - run.cpu["computing"]
    for kind, seconds in lines.items():
        print(f"{kind:<36}{seconds:7.1f} CPU s {seconds / options.total:4.0%}")
    one, many = (run.simulate(cores, options.total) for cores in (1, options.cores))
    print(
        f"Simulated: {one:.0f} s on one core, {many:.1f} s on {options.cores}, {one / many:.1f} times as fast"
    )


if __name__ == "__main__":
    main()
