"""Copies experiments and a pipeline's summary into MLflow, adding what is missing. See docs/results.md.

The runs of the pipeline are numbered. Each run that number N stands on has the tag `pipeline_N`, which is
`new` or `kept`. Only a finished run counts as logged, so a crash at any point is mended by the next sync.
"""

import posixpath
import time
from collections.abc import Sequence

from plylab.pipeline.tracking.client import Logged, Metric, MlflowClient, Param, RunTag, all_runs
from plylab.pipeline.tracking.runs import ENDS, Experiment, Run
from plylab.pipeline.tracking.store import PIPELINE, Store, experiment_name
from plylab.pipeline.tracking.summary import Summary
from plylab.pipeline.tracking.views import member_tag, route, saved_view

_DIGEST, _NUMBER, _FOLDER = "plylab.digest", "pipeline", "plylab.folder"
_NOTE = "mlflow.note.content"
_LONGEST_NOTE = 8000
_ABOUT_PIPELINE = (
    "One run for each run of the pipeline, with its config as params, its headline results as metrics and "
    "its report as artifacts. Select two and press Compare to see what changed. In the other experiments, "
    "`tags.pipeline_2 != ''` finds the runs of number 2, and `tags.pipeline_2 = 'new'` those that it added."
)


class Sync:
    def __init__(self, client: MlflowClient, store: Store, folder: str) -> None:
        """`folder` tells this pipeline from others that are writing to the same store."""
        self._client, self._store, self._folder = client, store, folder
        self._pipelines = self._open_experiment(PIPELINE, _ABOUT_PIPELINE)
        self._history = sorted(all_runs(client, [self._pipelines], f"tags.{_NUMBER} != ''"), key=_number_of)
        ours = [run for run in self._history if run.data.tags.get(_FOLDER) == folder]
        self._current = next(filter(_is_open, ours), None)
        # A folder that has just been moved has no run of its own.
        self._earlier = next(filter(_is_finished, reversed([*self._history, *ours])), None)

    def log(self, experiments: Sequence[Experiment]) -> None:
        """Of a pipeline that is still running. With nothing new to say, it starts no run for it."""
        for experiment in experiments:
            place, logged = self._logged(experiment)
            if any(run.digest not in logged for run in experiment.runs):
                self._add(experiment, place, logged)

    def finish(self, experiments: Sequence[Experiment], summary: Summary) -> str:
        """Returns one line about what was done."""
        earlier = self._earlier
        if earlier and not self._current and earlier.data.tags.get(_DIGEST) == summary.digest:
            self._current = earlier
        changed, kept, views, new = list[str](), list[str](), [], 0
        for experiment in experiments:
            place, logged = self._logged(experiment)
            count = self._add(experiment, place, logged)
            link = f"[{experiment.name}]({route(place, self._number())})"
            views.append((place, saved_view(self._number(), experiment.metrics, experiment.params)))
            (changed if count else kept).append(f"- {link}: {count} of {len(experiment.runs)} runs are new")
            new += count
        self._disown_runs_outside([place for place, _ in views])
        pipeline = self._pipeline()
        if earlier and pipeline is earlier:
            if self._store.database and pipeline.info.lifecycle_stage == "active":
                self._restore_files(pipeline.info.run_id, summary)
            return f"MLflow: nothing has changed since pipeline run #{self._number()}"
        shown = [name for name in summary.metrics if not name.endswith(ENDS)]
        for place, view in [*views, (self._pipelines, saved_view(0, shown, []))]:
            self._client.set_experiment_tag(place, *view)
        self._complete(summary, earlier.data.params if earlier else {}, changed + kept)
        return f"MLflow: pipeline run #{self._number()}, with {new} new runs"

    def _pipeline(self) -> Logged:
        if not self._current:
            number = 1 + max(map(_number_of, self._history), default=0)
            tags = {_NUMBER: str(number), _FOLDER: self._folder}
            self._current = self._client.create_run(self._pipelines, None, tags, f"#{number} unfinished")
        return self._current

    def _number(self) -> int:
        return _number_of(self._pipeline())

    def _complete(self, summary: Summary, earlier: dict[str, str], lines: list[str]) -> None:
        pipeline = self._pipeline()
        note = "\n\n".join([*summary.news(earlier), "\n".join(lines)])
        for answer in summary.answers:
            note += f"\n\n{answer}" if len(note) + len(answer) + 2 <= _LONGEST_NOTE else ""
        name = f"#{self._number()} {summary.name(earlier)}"
        tags = {**summary.tags, _DIGEST: summary.digest, _NOTE: note[:_LONGEST_NOTE], "mlflow.runName": name}
        if pipeline.data.params:  # left by a crash at this very step, and params cannot change
            self._client.delete_run(pipeline.info.run_id)
            pipeline = self._client.create_run(self._pipelines, None, pipeline.data.tags)
        points = [(metric, 0, value) for metric, value in summary.metrics.items()]
        self._fill(pipeline.info.run_id, Run(name, summary.params, points), tags)
        self._log_files(pipeline.info.run_id, summary)
        # Without a duration, which would be that of the logging and not of the pipeline.
        status = "FAILED" if summary.faults else "FINISHED"
        self._client.set_terminated(pipeline.info.run_id, status, pipeline.info.start_time)

    def _log_files(self, run_id: str, summary: Summary) -> None:
        for name, file in summary.files.items():
            self._client.log_artifact(run_id, str(file), posixpath.dirname(name) or None)

    def _restore_files(self, run_id: str, summary: Summary) -> None:
        if not self._client.list_artifacts(run_id):
            self._log_files(run_id, summary)

    def _disown_runs_outside(self, places: list[str]) -> None:
        """Those of a study that was logged, and then failed or was switched off."""
        tag = member_tag(self._number())
        ours = self._client.search_experiments(filter_string=f"name LIKE '{experiment_name('%')}'")
        others = [each.experiment_id for each in ours if each.experiment_id not in places]
        for run in all_runs(self._client, others, f"tags.{tag} != ''"):
            if run.info.lifecycle_stage == "active":
                self._client.delete_tag(run.info.run_id, tag)

    def _logged(self, experiment: Experiment) -> tuple[str, dict[str, Logged]]:
        """Its id, and its runs by digest. One that our own crash left half-written goes to the bin."""
        place, logged = self._open_experiment(experiment.name, experiment.description), {}
        for run in all_runs(self._client, [place], f"tags.`{_DIGEST}` != ''"):
            if _is_finished(run):
                logged[run.data.tags[_DIGEST]] = run
            elif _is_open(run) and self._current and member_tag(self._number()) in run.data.tags:
                self._client.delete_run(run.info.run_id)
        return place, logged

    def _add(self, experiment: Experiment, place: str, logged: dict[str, Logged]) -> int:
        """Make exactly these runs the pipeline's, and count the new ones. One that was deleted stays so."""
        number, wanted = self._number(), {run.digest: run for run in experiment.runs}
        tag, new = member_tag(number), 0
        for digest, run in logged.items():
            mark = run.data.tags.get(tag)
            if run.info.lifecycle_stage != "active":
                continue
            if digest in wanted and not mark:
                self._client.set_tag(run.info.run_id, tag, "kept")
            elif mark and digest not in wanted:  # the config was edited after an interrupted run
                self._client.delete_tag(run.info.run_id, tag)
            new += digest in wanted and mark == "new"
        taken = {run.info.run_name for run in logged.values()}
        # Backwards, since the UI lists the latest first.
        for digest, run in reversed(wanted.items()):
            if digest not in logged:
                name = f"#{number} {run.name}" if run.name in taken else run.name
                tags = {_DIGEST: digest, tag: "new", _NOTE: experiment.description}
                made = self._client.create_run(place, None, tags, name).info
                self._fill(made.run_id, run, {})
                self._client.set_terminated(made.run_id, end_time=made.start_time)  # it has no duration
                new += 1
        return new

    def _fill(self, run_id: str, run: Run, tags: dict[str, str]) -> None:
        now = int(1000 * time.time())
        self._client.log_batch(
            run_id,
            metrics=[Metric(name, value, now, step) for name, step, value in run.points],
            params=[Param(name, value) for name, value in run.params.items()],
            tags=[RunTag(name, value) for name, value in tags.items()],
        )

    def _open_experiment(self, name: str, description: str) -> str:
        found = self._client.get_experiment_by_name(name)
        if found is None:
            folder = self._store.artifact_folder(name)
            tags = {"mlflow.experimentKind": "custom_model_development", _NOTE: description}
            return str(self._client.create_experiment(name, folder and folder.as_uri(), tags))
        if found.lifecycle_stage == "deleted":  # it blocks its name until restored
            self._client.restore_experiment(found.experiment_id)
        return str(found.experiment_id)


def _number_of(pipeline: Logged) -> int:
    return int(pipeline.data.tags[_NUMBER])


def _is_finished(run: Logged) -> bool:
    return run.info.end_time is not None


def _is_open(run: Logged) -> bool:
    return bool(run.info.end_time is None and run.info.lifecycle_stage == "active")
