"""What a wheel carries, what `plylab init` makes of it, and the pins."""

import json
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from plylab.pipeline import scaffold

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def test_a_wheel_carries_all_that_init_writes(tmp_path):
    scaffold.write_project(tmp_path)
    carried = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    assert carried == {part.name: f"plylab/project/{part.name}" for part in tmp_path.iterdir()}


def test_a_new_project_has_every_file_that_it_or_a_message_names(tmp_path):
    written, _ = scaffold.write_project(tmp_path)
    text = "".join(file.read_text() for file in [*written, *(ROOT / "src").rglob("*.py")])
    named = set(re.findall(r"\b(?:docs|examples|profiles)/[\w/-]+\.\w+", text))
    assert "docs/configuration.md" in named
    assert [name for name in named if not (tmp_path / name).is_file()] == []


def test_every_link_in_a_new_project_works(tmp_path):
    written, _ = scaffold.write_project(tmp_path)
    pages = {file: file.read_text() for file in written if file.suffix == ".md"}
    links = [
        (page, link)
        for page, text in pages.items()
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"(?s)```.*?```", "", text))
    ]
    assert len(links) > 20
    for page, link in links:
        name, _, anchor = link.partition("#")
        target = (page.parent / name).resolve() if name else page
        assert target.exists(), (page.name, link)
        if anchor and target in pages:
            headings = re.findall(r"^#+ (.*)", pages[target].lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings], link


@pytest.mark.parametrize(
    ("record", "requirement"),
    [
        ({"url": "file:///a/plylab.whl", "archive_info": {}}, "plylab @ file:///a/plylab.whl"),
        ({"url": "file:///a%20b", "dir_info": {}}, "plylab @ file:///a%20b"),
        ({"url": "file:///a", "dir_info": {"editable": True}}, "-e file:///a"),
        ({"url": "file:///a", "vcs_info": {"vcs": "git", "commit_id": "f0"}}, "plylab @ git+file:///a@f0"),
        (None, "path/to/plylab.whl"),
    ],
)
def test_a_projects_conda_environment_installs_the_same_plylab(record, requirement, tmp_path, monkeypatch):
    installed = SimpleNamespace(read_text=lambda name: record and json.dumps(record))
    monkeypatch.setattr(scaffold, "distribution", lambda name: installed)
    scaffold.write_project(tmp_path)
    file = tmp_path / "workflow/envs/plylab.yaml"
    pins, package = yaml.safe_load(file.read_text())["dependencies"][-1]["pip"]
    assert (file.parent / pins.removeprefix("-c ")).is_file()
    assert package == requirement


def test_init_names_a_command_that_works_without_activating_the_environment(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    assert cli("init", tmp_path).out.endswith("run: snakemake --cores 16\n")
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    command = shlex.split(cli("init", tmp_path).out.rpartition("run: ")[2])
    done = subprocess.run([*command, "--dry-run"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_init_explains_a_file_in_the_folders_place(cli, tmp_path):
    (tmp_path / "study").write_text("mine")
    finished = cli("init", tmp_path / "study")
    assert finished.code == 2
    assert "cannot write" in finished.err
    assert (tmp_path / "study").read_text() == "mine"


def test_every_dependency_is_pinned_within_its_range():
    pins = [Requirement(line) for line in (ROOT / "constraints.txt").read_text().splitlines()]
    project = PYPROJECT["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            name = canonicalize_name(wanted.name)
            versions = [exact.version for pin in pins if pin.name == name for exact in pin.specifier]
            assert versions, f"{name} is not pinned: make pins"
            assert all(version in wanted.specifier for version in versions), f"{wanted}: make pins"


def test_the_slurm_profile_gives_every_job_memory_and_a_time_limit(tmp_path):
    pytest.importorskip("snakemake_executor_plugin_slurm", reason="the slurm extra is not installed")
    scaffold.write_project(tmp_path)
    options = ["--workflow-profile", "profiles/slurm", "-np", "--configfile", "config/quick.yaml"]
    done = subprocess.run(
        [sys.executable, "-m", "snakemake", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    jobs = re.findall(r"^rule (?!all:)\w+:\n((?: .*\n)+)", done.stdout, re.MULTILINE)
    assert jobs
    assert all(re.search(r"mem_mb=\d", job) and re.search(r"runtime=\d", job) for job in jobs)


def test_the_version_is_the_projects(cli):
    assert cli("--version").out == f"plylab {PYPROJECT['project']['version']}\n"
