"""The modules that a user's game or agent imports from its own folder."""

import ast
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from plylab.errors import InputError
from plylab.sources import source_digest
from plylab.text import read_text


def with_neighbours(file: Path) -> set[Path]:
    """`file` and the files in and below its folder that it imports, directly or not."""
    file = file.resolve()
    return _reachable({file}, file.parent)


def offer_neighbours(file: Path) -> None:
    """Let `file` import its neighbours. One that has changed since the last offer is read afresh."""
    folder, by_name = file.parent, dict[str, set[Path]]()
    for neighbour in _reachable({file}, folder) - {file}:
        by_name.setdefault(neighbour.relative_to(folder).parts[0].removesuffix(".py"), set()).add(neighbour)
    for name, files in by_name.items():
        _FINDER.offer(name, folder, source_digest(*_reachable(files, folder)))
    if by_name and _FINDER not in sys.meta_path:
        sys.meta_path.append(_FINDER)


class _Finder:
    """Asked last, and for offered names alone, so that a user's `chess.py` hides no installed package."""

    def __init__(self) -> None:
        self._offers: dict[str, tuple[Path, str]] = {}
        self._found: set[str] = set()

    def offer(self, name: str, folder: Path, digest: str) -> None:
        if name in self._found and self._offers[name] != (folder, digest):
            for loaded in [module for module in sys.modules if module.partition(".")[0] == name]:
                del sys.modules[loaded]
        self._offers[name] = (folder, digest)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._offers:
            return None
        self._found.add(name)
        return PathFinder.find_spec(name, [str(self._offers[name][0])])


_FINDER = _Finder()


def _reachable(files: set[Path], folder: Path) -> set[Path]:
    found, waiting = set(files), list(files)
    while waiting:
        new = {file for file in _candidates(waiting.pop(), folder) if file.is_file()} - found
        found |= new
        waiting += new
    return found


def _candidates(file: Path, folder: Path) -> Iterator[Path]:
    """Every file that an import statement of `file` could mean."""
    try:
        statements = ast.walk(ast.parse(read_text(file)))
    except (InputError, SyntaxError, ValueError):  # loading the file explains the fault
        return
    for statement in statements:
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            continue
        parent, level = getattr(statement, "module", None) or "", getattr(statement, "level", 0)
        if level >= len(file.relative_to(folder).parts):  # more dots than it has packages
            continue
        for alias in statement.names:
            path = file.parents[level - 1] if level else folder
            for part in filter(None, f"{parent}.{alias.name}".split(".")):
                path /= part
                yield from (path / "__init__.py", path.with_suffix(".py"))
