"""A job names its task in text, since planning may not import it. Here the two are held together."""

import inspect
from importlib import import_module

import pytest

from plylab.pipeline.config.model import STUDIES, in_report_order, study_model


@pytest.mark.parametrize("study", STUDIES)
def test_every_planned_job_fits_its_task(study):
    tasks, jobs = import_module(f"plylab.studies.{study}.jobs"), list(study_model(study)().jobs())
    assert jobs
    for job in jobs:
        parameters = inspect.signature(getattr(tasks, job.task)).parameters
        assert set(parameters) - {"seed", "needs"} == set(job.params), job.name


def test_studies_are_ordered_as_in_the_shipped_config_and_others_last():
    assert in_report_order(["chess", "aardvark", "stones"]) == ["stones", "chess", "aardvark"]
