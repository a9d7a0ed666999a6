import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

from plylab.pipeline.config.load import merge_files, validate
from plylab.pipeline.config.resolved import resolved
from plylab.pipeline.config.schema import config_schema

CONFIG = Path(__file__).parents[2] / "config"
PUBLISHED = json.loads((CONFIG / "schema.json").read_text())


def faults(text):
    return [error.message for error in Draft7Validator(PUBLISHED).iter_errors(yaml.safe_load(text))]


def test_the_published_schema_is_current():
    Draft7Validator.check_schema(PUBLISHED)
    assert config_schema() == PUBLISHED, "run: make schema"


@pytest.mark.parametrize("file", sorted(CONFIG.glob("*.yaml")), ids=lambda file: file.name)
def test_each_config_names_the_schema_and_passes_it(file, monkeypatch):
    monkeypatch.chdir(CONFIG.parent)
    assert file.read_text().startswith("# yaml-language-server: $schema=schema.json\n")
    assert faults(file.read_text()) == []
    assert faults(json.dumps(resolved(validate(*merge_files([CONFIG / "config.yaml", file]))))) == []


@pytest.mark.parametrize(
    "text",
    [
        "",
        "chomp: off",
        "chomp: 'off'",
        "chomp:",
        "stones: {largest_pile: 1e6, rules: [[1, 3], squares]}",
        "connect4: {depths: 5, board: 6 x 5}",
        "connect4:\n  depths: 4, 5\n  agents:\n  - minimax: 4",
    ],
)
def test_it_allows_the_short_forms(text):
    assert faults(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "sead: 1",
        "connect4: {ladder: {dpeths: [2]}}",
        "connect4: {depths: [21]}",
        "connect4: {games: many}",
        "connect4: {board: 7}",
        "chomp: sometimes",
        "estimation: {long_runs: [{deep: 3}]}",
    ],
)
def test_it_marks_a_wrong_key_or_value(text):
    assert faults(text)


def test_a_key_is_described_by_its_comment():
    assert PUBLISHED["properties"]["coins"]["properties"]["largest_ring"]["description"] == "up to 10,000"
