"""The whole config."""

import logging
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from plylab.errors import InputError
from plylab.limits import check_range
from plylab.paths import obstacle_to
from plylab.pipeline.config.fields import Count, Text
from plylab.pipeline.config.study import Settings, Study

_log = logging.getLogger(__name__)
STUDIES = (
    "stones",
    "coins",
    "chomp",
    "connect4",
    "solver",
    "perft",
    "estimation",
    "chess",
    "dice",
    "own_games",
)
"""In the order of the report."""


def study_model(study: str) -> type[Study]:
    module = import_module(f"plylab.studies.{study}.settings")
    model: type[Study] = getattr(module, f"{study.title().replace('_', '')}Study")
    return model


def _usable_path(text: str, *, folder: bool) -> str:
    if not text or set(text) & set("{}\n\0"):
        raise InputError("a path must not be empty or hold braces, which Snakemake reads as wildcards")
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
    enabled: bool = True
    store: _File = "mlflow.db"


class General(Settings):
    seed: Annotated[Count, AfterValidator(lambda seed: check_range("the seed", seed, 0, 2**63 - 1))] = 1
    results_dir: _Folder = "results"
    reports_dir: _Folder = "reports"
    tracking: Tracking = Tracking()


@dataclass(frozen=True)
class Config:
    general: General
    studies: dict[str, Study]
    """Those that are switched on."""
