"""`snakemake --scheduler plylab`: starts steps in the order that `plylab.pipeline.schedule` prefers."""

import sys
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from snakemake_interface_scheduler_plugins.base import SchedulerBase

from plylab.pipeline.schedule import Schedule, Step


class Scheduler(SchedulerBase):
    dag: Any  # Snakemake's, of which the interface names only a part

    def __post_init__(self) -> None:
        self._workflow = self.dag.workflow
        self._jobs: dict[Step, Any] = {}
        self._steps: dict[Any, Step] = {}
        if self._workflow.local_exec:
            # No option lifts this limit, whose timers poll the scheduler and delay Snakemake's exit.
            self._workflow.scheduling_settings.max_jobs_per_timespan = None

    def select_jobs(
        self,
        selectable_jobs: Sequence[Any],
        remaining_jobs: Sequence[Any],
        available_resources: Mapping[str, int | str],
        input_sizes: object,
    ) -> list[Any]:
        if not self._jobs:
            self._schedule = Schedule(self._workflow.globals["slots"](), set(map(self._step, remaining_jobs)))
        for step in list(self._schedule.running):
            if self.dag.finished(self._jobs[step]) or self._jobs[step] in self._workflow.scheduler.failed:
                self._schedule.finish(step)
        spare = {name: amount for name, amount in available_resources.items() if isinstance(amount, int)}
        chosen = []
        urgent = {self._step(job) for job in selectable_jobs if job.priority == sys.maxsize}  # --prioritize
        for step in chain(urgent, self._schedule.preferred(set(map(self._step, selectable_jobs)) - urgent)):
            if not all(spare[name] for name in ("_cores", "_nodes", "local_cores") if name in spare):
                break
            job = self._jobs[step]
            left = {name: amount - job.scheduler_resources.get(name, 0) for name, amount in spare.items()}
            if min(left.values()) >= 0:
                self._schedule.start(step)
                chosen.append(job)
                spare = left
        return chosen

    def _step(self, job: Any) -> Step:
        if job not in self._steps:
            self._steps[job] = step = self._workflow.globals["step_of"](job)
            self._jobs[step] = job
        return self._steps[job]
