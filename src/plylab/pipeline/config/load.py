"""From YAML files to a checked `Config`. An error names the file, line and key at fault."""

import os
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from plylab.errors import InputError, unknown
from plylab.pipeline.config.layers import merge
from plylab.pipeline.config.model import STUDIES, Config, General, in_report_order, study_model
from plylab.pipeline.config.study import Settings, UnknownKeyError
from plylab.pipeline.config.yaml_reader import Block, KeyPath, Places, read_yaml
from plylab.text import SWITCHES, parse_switch

Model = TypeVar("Model", bound=Settings)
MAX_JOBS = 20_000
_SWITCHABLE = (*STUDIES, "tracking")


def merge_files(
    files: Iterable[str | Path], overrides: Mapping[str, object] | None = None
) -> tuple[Block, Places]:
    """Lay each file over the one before, then `--config` over all."""
    merged: Block = {}
    places: Places = {}
    layers = [read_yaml(Path(file)) for file in files]
    typed = {key.lower(): value for key, value in (overrides or {}).items()}
    layers.append((typed, {(key,): "--config" for key in typed}))
    for settings, layer_places in layers:
        merged = merge(merged, {key: _expand_switch(key, value) for key, value in settings.items()})
        places = {path: at for path, at in places.items() if not _sets(settings, path)} | layer_places
    return merged, places


def validate(settings: Mapping[str, object], places: Places | None = None) -> Config:
    places = places or {}
    keys = [*General.model_fields, *in_report_order(STUDIES)]
    for key in settings:
        if key not in keys:
            raise InputError(_located((key,), places, str(unknown("key", key, keys))))
    general = _check(General, {key: settings[key] for key in settings if key not in STUDIES}, (), places)
    studies = {
        name: _check(study_model(name), settings[name], (name,), places)
        for name in in_report_order([key for key in settings if key in STUDIES])
    }
    enabled = {name: study for name, study in studies.items() if study.enabled}
    for name, study in enabled.items():
        if next(islice(study.jobs(), MAX_JOBS, None), None):
            raise InputError(_located((name,), places, f"a study may have at most {MAX_JOBS:,} jobs"))
    return Config(general, enabled)


def found_in(home: Path, value: object) -> object:
    """The settings, with each `.py` file that only `home` has named by its path from the working folder."""

    def locate(named: re.Match[str]) -> str:
        file = named[0]
        elsewhere = not os.path.lexists(file) and os.path.lexists(home / file)
        return os.path.relpath(home / file) if elsewhere else file

    if isinstance(value, dict):
        return {found_in(home, key): found_in(home, item) for key, item in value.items()}
    if isinstance(value, list):
        return [found_in(home, item) for item in value]
    return (
        re.sub(r"(?i)(?<![^\s,=])[^\s,=][^,=]{0,500}?\.py\b", locate, value)
        if isinstance(value, str)
        else value
    )


def _expand_switch(key: str, value: object) -> object:
    """`chomp: off` is short for `chomp: {enabled: false}`."""
    return {"enabled": parse_switch(str(value))} if key in _SWITCHABLE and _is_switch(value) else value


def _is_switch(value: object) -> bool:
    return str(value).strip().lower() in SWITCHES


def _sets(settings: object, path: KeyPath) -> bool:
    """Whether this layer gives the value at `path`, or replaces what held it."""
    if not path or not isinstance(settings, dict) or isinstance(path[0], int):
        return True
    return path[0] in settings and _sets(settings[path[0]], path[1:])


def _check(model: type[Model], given: object, prefix: KeyPath, places: Places) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as failure:
        problems = [_explain(problem, prefix, places) for problem in failure.errors()]
        raise InputError("\n".join(problems[:5])) from None


def _explain(problem: ErrorDetails, prefix: KeyPath, places: Places) -> str:
    path, cause = (*prefix, *problem["loc"]), problem.get("ctx", {}).get("error")
    if isinstance(cause, UnknownKeyError):
        path = (*path, cause.key)
    if cause is not None:
        return _located(path, places, str(cause))
    if problem["type"] == "missing":
        message = "this key is missing, and plylab's own config/config.yaml has no default for it"
    elif problem["type"] == "model_type":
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
