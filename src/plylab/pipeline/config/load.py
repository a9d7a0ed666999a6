"""From YAML files to a checked `Config`. An error names the file, line and key at fault."""

from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from plylab.errors import InputError, unknown
from plylab.pipeline.config.model import STUDIES, Config, General, study_model
from plylab.pipeline.config.study import Settings, UnknownKeyError
from plylab.pipeline.config.yaml_reader import KeyPath, Places, read_yaml
from plylab.text import parse_switch

Block = TypeVar("Block", bound=Settings)
MAX_JOBS = 20_000
_SWITCHABLE = (*STUDIES, "tracking")


def merge_files(
    files: Iterable[str | Path], overrides: Mapping[str, Any] | None = None
) -> tuple[dict[str, Any], Places]:
    """Lay each file over the one before, then `--config` over all. Blocks merge; lists are replaced."""
    merged: dict[str, Any] = {}
    places: Places = {}
    layers = [read_yaml(Path(file)) for file in files]
    typed = {key.lower(): value for key, value in (overrides or {}).items()}
    layers.append((typed, {(key,): "--config" for key in typed}))
    for settings, layer_places in layers:
        merged = _merge(merged, {key: _expand_switch(key, value) for key, value in settings.items()})
        places = {path: at for path, at in places.items() if not _sets(settings, path)} | layer_places
    return merged, places


def validate(settings: Mapping[str, Any], places: Places | None = None) -> Config:
    places = places or {}
    keys = [*General.model_fields, *STUDIES]
    for key in settings:
        if key not in keys:
            raise InputError(_located((key,), places, str(unknown("key", key, keys))))
    general = _check(General, {key: settings[key] for key in settings if key not in STUDIES}, (), places)
    studies = {
        name: _check(study_model(name), settings[name], (name,), places)
        for name in STUDIES
        if name in settings
    }
    enabled = {name: study for name, study in studies.items() if study.enabled}
    for name, study in enabled.items():
        if next(islice(study.jobs(), MAX_JOBS, None), None):
            raise InputError(_located((name,), places, f"a study may have at most {MAX_JOBS:,} jobs"))
    return Config(general, enabled)


def _expand_switch(key: str, value: Any) -> Any:
    """`chomp: off` is short for `chomp: {enabled: false}`."""
    if key in _SWITCHABLE and value is None:
        return {}
    return {"enabled": parse_switch(str(value))} if key in _SWITCHABLE and _is_switch(value) else value


def _is_switch(value: Any) -> bool:
    try:
        parse_switch(str(value))
    except InputError:
        return False
    return True


def _merge(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    merged = dict(below)
    for key, value in above.items():
        both_blocks = isinstance(value, dict) and isinstance(below.get(key), dict)
        merged[key] = _merge(below[key], value) if both_blocks else value
    return merged


def _sets(settings: Any, path: KeyPath) -> bool:
    """Whether this layer gives the value at `path`, or replaces what held it."""
    if not path or not isinstance(settings, dict) or isinstance(path[0], int):
        return True
    return path[0] in settings and _sets(settings[path[0]], path[1:])


def _check(model: type[Block], given: Any, prefix: KeyPath, places: Places) -> Block:
    try:
        return model.model_validate(given)
    except ValidationError as failure:
        problems = [_explain(problem, prefix, places) for problem in failure.errors()]
        raise InputError("\n".join(problems[:5])) from None


def _explain(problem: Mapping[str, Any], prefix: KeyPath, places: Places) -> str:
    path, cause = (*prefix, *problem["loc"]), problem.get("ctx", {}).get("error")
    if isinstance(cause, UnknownKeyError):
        path = (*path, cause.key)
    if cause is not None:
        return _located(path, places, str(cause))
    if problem["type"] == "model_type":
        hint = "Put a space after each colon." if ":" in str(problem["input"]) else ""
        if len(path) > 1 and _is_switch(problem["input"]):
            hint = "Only a whole study can be switched off. To skip a part, empty its list with []."
        message = f"expected a block of `key: value` lines, but got {problem['input']!r}. {hint}".strip()
    else:
        message = f"{problem['msg'].replace('Input should', 'must')}, but got {problem['input']!r}"
    return _located(path, places, message)


def _located(path: KeyPath, places: Places, message: str) -> str:
    known = (places[path[:length]] for length in range(len(path), 0, -1) if path[:length] in places)
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")
    return f"{next(known, 'config')}: {key}: {message}"
