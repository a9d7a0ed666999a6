"""The UI's saved views, which are tags of an experiment. Without one, a table of runs shows no metric."""

import json
import time
from collections.abc import Iterable, Mapping

_VIEW = "mlflow.sharedViewState."
_NUMBER_PIXELS = 165


def member_tag(pipeline: int) -> str:
    """Each run that this run of the pipeline stands on has it, with the value `new` or `kept`."""
    return f"pipeline_{pipeline}"


def saved_view(pipeline: int, metrics: Iterable[str], params: Iterable[str]) -> tuple[str, str]:
    """The tag that shows these columns of one pipeline's runs, or with 0 of all runs."""
    columns = [*(f"metrics.`{name}`" for name in metrics), *(f"params.`{name}`" for name in params)]
    state: dict[str, object] = {"runsHiddenMode": "SHOW_ALL"}
    if pipeline:
        columns.insert(0, f"tags.`{member_tag(pipeline)}`")
        state["searchFilter"] = f"tags.{member_tag(pipeline)} != ''"
    # A number that is cut short hides its size.
    widths = {column: max(_NUMBER_PIXELS, 7 * len(column)) for column in columns if "metrics." in column}
    state |= {"selectedColumns": columns, "columnOrder": columns, "columnWidths": widths}
    name = f"Pipeline run #{pipeline}" if pipeline else "Headlines"
    view = {"name": name, "createdAt": int(1000 * time.time()), "state": json.dumps(state)}
    return view_tag(pipeline), json.dumps(view)


def view_tag(pipeline: int) -> str:
    return _VIEW + member_tag(pipeline)


def latest_view(tags: Mapping[str, str]) -> int | None:
    numbers = [key.rpartition("_")[2] for key in tags]
    return max(
        (int(each) for each in numbers if each.isdecimal() and view_tag(int(each)) in tags), default=None
    )


def route(experiment: str, pipeline: int | None) -> str:
    """Of an experiment's table of runs. Without `workflowType` the page is about generative AI, and empty."""
    view = "" if pipeline is None else f"&viewStateShareKey={member_tag(pipeline)}"
    return f"#/experiments/{experiment}/runs?workflowType=machine_learning{view}"
