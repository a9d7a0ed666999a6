import json
import subprocess
import sys
from pathlib import Path

import pytest

from plylab import sources
from plylab.pipeline.config.model import STUDIES
from plylab.pipeline.plan import Plan

DEFAULT = Path(__file__).parents[2] / "config" / "config.yaml"


def changed_studies(before, after):
    return {study for study in STUDIES if before.job_files(study) != after.job_files(study)}


@pytest.mark.parametrize(
    ("edited", "rerun"),
    [
        ("games/chomp.py", {"chomp"}),
        ("games/chess/rules.py", {"perft", "estimation", "chess"}),
        ("report/style.py", set()),
        ("native/jit.py", set(STUDIES)),
    ],
)
def test_an_edit_reruns_just_the_studies_that_use_the_file(edited, rerun, monkeypatch):
    before, scan = Plan([DEFAULT]), sources._scan

    def scan_after_edit(file):
        digest, imports = scan(file)
        return (b"edited" if file == sources.PACKAGE / edited else digest), imports

    monkeypatch.setattr(sources, "_scan", scan_after_edit)
    assert changed_studies(before, Plan([DEFAULT])) == rerun


def test_a_new_seed_reruns_everything():
    assert changed_studies(Plan([DEFAULT]), Plan([DEFAULT], {"seed": 2})) == set(STUDIES)


@pytest.mark.parametrize(
    "statement",
    [
        f"from plylab.pipeline.plan import Plan; Plan([{str(DEFAULT)!r}])",
        "import plylab.cli",
    ],
    ids=["planning", "help"],
)
def test_quick_paths_load_no_heavy_library(statement):
    script = f"import json, sys; {statement}; print(json.dumps(list(sys.modules)))"
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    assert not {"numba", "numpy", "pandas", "mlflow", "matplotlib", "scipy"} & set(loaded)
