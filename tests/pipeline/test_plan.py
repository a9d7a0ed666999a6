import json
import subprocess
import sys
from pathlib import Path

import pytest

from plylab.pipeline.config.model import STUDIES
from plylab.pipeline.plan import Plan

DEFAULT = Path(__file__).parents[2] / "config" / "config.yaml"


def changed_studies(before, after):
    return {study for study in STUDIES if before.job_files(study) != after.job_files(study)}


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
