from pathlib import Path

import pytest

from plylab.pipeline.config.load import merge_files, validate
from plylab.pipeline.config.resolved import resolved, save_config

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", ["config", "quick", "full"])
def test_the_saved_config_repeats_the_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    overrides = {"results_dir": str(tmp_path), "dice": "off"}
    config = validate(*merge_files(["config/config.yaml", f"config/{name}.yaml"], overrides))
    save_config(config)
    assert validate(*merge_files(["config/config.yaml", tmp_path / "config.yaml"])) == config


def test_rules_of_one_take_each_stay_apart():
    config = validate({"stones": {"rules": [[5], [7]]}})
    assert validate(resolved(config)).studies["stones"].rules == ("5", "7")
