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
        self._in_charge = self._workflow.local_exec and self._workflow.is_main_process
        if self._in_charge:
            self._steps = {job: self._workflow.globals["step_of"](job) for job in self.dag.needrun_jobs()}
            self._jobs = {step: job for job, step in self._steps.items()}
            self._schedule = Schedule(self._workflow.globals["slots"](), set(self._jobs))
            # No option lifts this limit, whose timers poll the scheduler and delay Snakemake's exit.
            self._workflow.scheduling_settings.max_jobs_per_timespan = None

    def select_jobs(
        self,
        selectable_jobs: Sequence[Any],
        remaining_jobs: Sequence[Any],
        available_resources: Mapping[str, int | str],
        input_sizes: object,
    ) -> list[Any] | None:
        """None leaves the choice to Snakemake: on a cluster, or once a user's checkpoint has added jobs."""
        if not self._in_charge or not self._steps.keys() >= set(selectable_jobs):
            return None
        for step in list(self._schedule.running):
            if self.dag.finished(job := self._jobs[step]) or job in self._workflow.scheduler.failed:
                self._schedule.finish(step)
        spare = {name: amount for name, amount in available_resources.items() if isinstance(amount, int)}
        ready: set[Step] = {self._steps[job] for job in selectable_jobs}
        urgent = {step for step in ready if self._jobs[step].priority == sys.maxsize}  # --prioritize
        chosen = []
        for step in chain(urgent, self._schedule.preferred(ready - urgent)):
            if not (spare["_cores"] and spare["machine_cores"]):
                break
            claims = self._jobs[step].scheduler_resources
            left = {name: amount - claims.get(name, 0) for name, amount in spare.items()}
            if min(left.values()) >= 0:
                self._schedule.start(step)
                chosen.append(self._jobs[step])
                spare = left
        return chosen
