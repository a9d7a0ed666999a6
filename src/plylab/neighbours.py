"""Lets a user's game or agent import the modules in its own folder."""

import importlib
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import cache_from_source
from pathlib import Path

_COARSEST_TIME_STAMP = 2  # seconds
_folders: list[str] = []
_read_since = time.time()


def offer_neighbours(file: Path) -> None:
    """Put the folder after all else on `sys.path`, so that a user's `chess.py` hides no installed package.

    Modules from users' folders are read afresh if one was edited, or this folder has another of its name.
    """
    global _read_since
    folder = str(file.parent)
    if folder in _folders or folder not in sys.path:  # else it keeps the place that the user gave it
        sys.path[:] = [entry for entry in sys.path if entry not in _folders]
        _folders[:] = dict.fromkeys([folder, *_folders])
        sys.path += _folders
    importlib.invalidate_caches()
    imported = dict(_imported())
    if any(_outdated(name, source, folder) for name, source in imported.items()):
        for source in imported.values():
            # Bytecode is trusted if the source has the same size and was written in the same second.
            with suppress(OSError):
                Path(cache_from_source(source)).unlink()
        tops = {name.partition(".")[0] for name in imported}
        for name in [name for name in sys.modules if name.partition(".")[0] in tops]:
            del sys.modules[name]
        _read_since = time.time()


def _imported() -> Iterator[tuple[str, Path]]:
    """Each module that was found in a user's folder, with its file."""
    for name, module in list(sys.modules.items()):
        source, top = getattr(module, "__dict__", {}).get("__file__"), name.partition(".")[0]
        places = tuple(f"{folder}/{top}{ending}" for folder in _folders for ending in (".py", "/"))
        if isinstance(source, str) and source.startswith(places):
            yield name, Path(source)


def _outdated(name: str, source: Path, folder: str) -> bool:
    if not source.exists() or source.stat().st_ctime > _read_since - _COARSEST_TIME_STAMP:
        return True
    here = Path(folder, name.partition(".")[0])
    elsewhere = source != here.with_suffix(".py") and not source.is_relative_to(here)
    return elsewhere and PathFinder.find_spec(here.name, [folder]) is not None
