"""config/config.yaml states every default, and its comments state the limits that the code holds."""

import re
from functools import reduce

import pytest
from pydantic import ValidationError

from plylab import InputError
from plylab.pipeline.config import study as study_module
from plylab.pipeline.config.layers import defaults
from plylab.pipeline.config.load import validate
from plylab.pipeline.config.model import STUDIES, General, study_model
from plylab.pipeline.config.study import Settings
from plylab.pipeline.config.yaml_reader import read_yaml
from plylab.pipeline.shipped import SHIPPED
from plylab.text import parse_count

CONFIGS = SHIPPED / "config"
NUMBER = r"(\d+(?:,\d{3})*(?:(?:\^|e)\d+)?)(?![\w.]\w|[a-z])"
RANGE = re.compile(rf"(?:up to|at most|{NUMBER}(?: \(\w+\))? to) {NUMBER}")


def leaves(block, path=()):
    for key, value in block.items():
        yield from leaves(value, (*path, key)) if isinstance(value, dict) else [((*path, key), value)]


def keys_with_a_default_in_python(model, path=()):
    for key, field in model.model_fields.items():
        if not field.is_required():
            yield ".".join((*path, key))
        if isinstance(field.annotation, type) and issubclass(field.annotation, Settings):
            yield from keys_with_a_default_in_python(field.annotation, (*path, key))


def stated_limits():
    """The range that ends the comment of each key that holds numbers."""
    settings, places = read_yaml(CONFIGS / "config.yaml")
    lines = (CONFIGS / "config.yaml").read_text().split("\n")
    for path, value in leaves(settings):
        comment = lines[int(places[path].rpartition(" ")[2]) - 1].partition("#")[2]
        numbers = value if isinstance(value, list) else [value]
        if numbers and re.fullmatch(r"[\d^]+", str(numbers[0])) and (ranges := RANGE.findall(comment)):
            yield pytest.param(path, *ranges[-1], id=".".join(path))


def accepts(path, value):
    try:
        study_model(path[0])(**reduce(lambda inner, key: {key: inner}, reversed(path[1:]), value))
    except ValidationError as failure:  # a clash with another key has no place, and is not this key's limit
        return not any(problem["loc"] for problem in failure.errors())
    return True


def test_python_repeats_no_default():
    found = {key for study in STUDIES for key in keys_with_a_default_in_python(study_model(study), (study,))}
    assert found == {"own_games.games", *(f"{study}.enabled" for study in STUDIES)}
    assert not list(keys_with_a_default_in_python(General))


def test_a_key_left_out_takes_the_shipped_value_and_a_study_left_out_is_off():
    whole = validate(defaults())
    sparse = validate(
        {"chess": None, "connect4": {"Ladder": {"GAMES": 7}}, "dice": {"enabled": "off"}, "own_games": {}}
    )
    assert list(sparse.studies) == ["connect4", "chess", "own_games"]
    assert (sparse.general, sparse.studies["chess"]) == (whole.general, whole.studies["chess"])
    assert dict(sparse.studies["connect4"].ladder) == dict(whole.studies["connect4"].ladder) | {"games": 7}
    assert sparse.studies["own_games"].games == ()


def test_a_key_without_any_default_is_named(monkeypatch):
    monkeypatch.setattr(study_module, "defaults", dict)
    with pytest.raises(InputError, match=r"dice\.positions: this key is missing"):
        validate({"dice": {}})


@pytest.mark.parametrize("name", ["quick", "full"])
def test_the_other_configs_repeat_no_default(name):
    shipped = dict(leaves(defaults()))
    assert [
        path for path, value in leaves(read_yaml(CONFIGS / f"{name}.yaml")[0]) if value == shipped[path]
    ] == []


@pytest.mark.parametrize(("path", "least", "most"), list(stated_limits()))
def test_a_limit_in_a_comment_is_the_limit_in_the_code(path, least, most):
    assert accepts(path, parse_count(most))
    assert not accepts(path, parse_count(most) + 1)
    if least:
        assert accepts(path, parse_count(least))
        assert not accepts(path, parse_count(least) - 1)
