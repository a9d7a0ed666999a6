"""`snakemake --logger plylab`: progress by study, in place of a dozen lines a job.

The workflow adds fields to its own messages: `plan` and `cores` once it is read, `steps` when it starts, and
`show` to text that must be seen.
"""

import logging
from typing import TYPE_CHECKING, Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

if TYPE_CHECKING:  # Snakemake imports every plugin that is installed, whichever workflow it runs
    from plylab.pipeline.plan import Plan
    from plylab.pipeline.progress import Progress
    from plylab.pipeline.schedule import Step

_SAID_ALREADY = ("Exiting because a job", "WorkflowError:\nAt least one job")


class LogHandler(LogHandlerBase):
    writes_to_file = has_formatter = needs_rulegraph = False
    has_filter = True

    def __post_init__(self) -> None:
        from rich.console import Console

        settings = self.common_settings
        self._console = Console(
            stderr=not settings.stdout,
            no_color=settings.nocolor,
            markup=False,
            emoji=False,
            highlight=False,
            soft_wrap=True,
        )
        self._quiet = any(str(about) in ("all", "progress") for about in settings.quiet or ())
        self._plan: Plan | None = None
        self._progress: Progress | None = None
        self._steps: dict[int, Step] = {}
        self._cores = 1
        self._executing = self._interrupted = False

    @property
    def writes_to_stream(self) -> bool:
        """If not, Snakemake prints as it usually does."""
        return not (self.common_settings.printshellcmds or self.common_settings.verbose)

    def emit(self, record: logging.LogRecord) -> None:
        if not self.writes_to_stream:
            return
        try:
            self._handle(record, vars(record))
        except Exception:  # this thread must live on, to show the run's errors
            self.handleError(record)

    def close(self) -> None:
        if self._progress:
            self._progress.close()
        super().close()

    def _handle(self, record: logging.LogRecord, fields: dict[str, Any]) -> None:
        event, text = fields.get("event"), record.getMessage()
        if self._interrupted:  # each running job fails, for no reason of its own
            return
        if text.startswith("Terminating processes on user request"):
            self._interrupted = True
            self.close()
            self._console.print("Stopping. Finished jobs are kept, so the next run goes on from here.")
        elif "plan" in fields:
            self._plan, self._cores = fields["plan"], fields["cores"]
        elif "steps" in fields:
            self._start(fields["steps"], fields["cores"])
        elif "show" in fields:
            self.close()
            self._console.print(text)
        elif event == LogEvent.WORKFLOW_STARTED:
            self._executing = True
        elif event == LogEvent.JOB_INFO and self._plan and self.common_settings.dryrun:
            self._steps[fields["jobid"]] = self._plan.step(fields["rule_name"], fields["wildcards"])
        elif event == LogEvent.JOB_INFO and self._progress and fields["jobid"] in self._steps:
            self._progress.start(self._steps[fields["jobid"]])
        elif event == LogEvent.JOB_FINISHED and self._progress and fields["job_id"] in self._steps:
            self._progress.finish(self._steps[fields["job_id"]])
        elif event == LogEvent.JOB_ERROR:
            self._show_failure(fields["jobid"], fields["rule_name"], fields["log"])
        elif text.startswith("This was a dry-run") and self._plan:
            from plylab.pipeline.forecast import forecast

            self._console.print("\n".join(forecast(self._plan.studies, self._steps.values(), self._cores)))
        elif self._is_news(record, text):
            self._console.print(text, style="red" if record.levelno >= logging.ERROR else None)

    def _is_news(self, record: logging.LogRecord, text: str) -> bool:
        if record.levelno < logging.WARNING:
            chatter = self._executing or text.startswith("Assuming unrestricted")
            return not self._quiet and (not chatter or text.startswith(("Nothing to be", "Will exit")))
        failed_step = "CalledProcessError" in text and "launch.py" in text  # its log says more
        return not failed_step and not text.startswith(_SAID_ALREADY)

    def _start(self, steps: "dict[int, Step]", cores: int) -> None:
        from plylab.pipeline.progress import Progress

        self._steps = steps
        if self._plan and not self._quiet:
            self._progress = Progress(self._console, self._plan.studies, steps.values(), cores)
            self._progress.open()

    def _show_failure(self, job: int, rule: str, logs: list[str]) -> None:
        from plylab.pipeline.closing import end_of_log

        if rule == "verify":  # the last lines list the failed checks
            return
        step = self._steps.get(job)
        if step and self._progress:
            self._progress.fail(step)
        name = f"{step.study}: {step.name}" if step and step.study else rule
        self._console.print(f"Failed: {name}", style="bold red")
        for log in logs:
            self._console.print(*(f"  {line}" for line in end_of_log(log)), f"  Its log: {log}", sep="\n")
