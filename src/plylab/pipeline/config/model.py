"""The whole config: the general keys, and a block for each folder in `plylab/studies`."""

import inspect
import logging
import re
from collections.abc import Collection
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from plylab.errors import InputError, PlylabError
from plylab.limits import check_range
from plylab.paths import obstacle_to
from plylab.pipeline.config.fields import Count, Text
from plylab.pipeline.config.layers import defaults
from plylab.pipeline.config.study import Settings, Study

_log = logging.getLogger(__name__)
_STUDIES_FOLDER = Path(__file__).parents[2] / "studies"
STUDIES = tuple(sorted(file.parent.name for file in _STUDIES_FOLDER.glob("*/settings.py")))


def in_report_order(studies: Collection[str]) -> list[str]:
    """As in the config.yaml that ships with plylab. Any that it lacks come last."""
    return [study for study in dict.fromkeys([*defaults(), *studies]) if study in studies]


def study_model(study: str) -> type[Study]:
    """The subclass of `Study` in the study's settings.py."""
    module = import_module(f"plylab.studies.{study}.settings")
    for _, found in inspect.getmembers(module, inspect.isclass):
        if issubclass(found, Study) and found.__module__ == module.__name__:
            return found
    raise PlylabError(f"{module.__file__} must define a subclass of Study")


def _usable_path(text: str, *, folder: bool) -> str:
    if not text or set(text) & set("{}\n\0"):
        raise InputError("a path must not be empty or hold braces, which Snakemake reads as wildcards")
    if variable := re.search(r"<[a-z][a-z0-9_]*>", text) if folder else None:
        raise InputError(f"Snakemake reads {variable[0]} in a path as a variable. Choose another name")
    try:
        path = Path(text).expanduser()
    except RuntimeError:
        raise InputError(f"there is no home folder {Path(text).parts[0]}") from None
    if obstacle := obstacle_to(path, folder=folder):
        raise InputError(obstacle)
    if "://" in text:
        _log.warning(f"warning: {text} is read as the path {path}. A URI belongs in MLFLOW_TRACKING_URI.")
    return str(path)


_Folder = Annotated[Text, AfterValidator(lambda text: _usable_path(text, folder=True))]
_File = Annotated[Text, AfterValidator(lambda text: _usable_path(text, folder=False))]


class Tracking(Settings):
    enabled: bool
    store: _File


class General(Settings):
    seed: Annotated[Count, AfterValidator(lambda seed: check_range("the seed", seed, 0, 2**63 - 1))]
    results_dir: _Folder
    reports_dir: _Folder
    tracking: Tracking

    @classmethod
    def _defaults(cls) -> object:
        return defaults()


@dataclass(frozen=True)
class Config:
    general: General
    studies: dict[str, Study]
    """Those that are switched on, in the order of the report."""
