import shutil

import pytest
from tracking.project import Project


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("tracked")).write()
    project.run()
    return project


@pytest.fixture
def project(original, tmp_path):
    """A copy in another folder, as after a move."""
    project = Project(shutil.copytree(original.folder, tmp_path / "moved to here"))
    project.run()
    assert project.is_up_to_date()
    return project
