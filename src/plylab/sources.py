"""Digests of source code, which key the compile cache.

A key is needed before the code has run, so it follows every import in the text, lazy ones too.
"""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import CodeType

PACKAGE = Path(__file__).parent
# A pattern, since `ast` would add a pause to each command. A test holds the two equal on all of plylab.
_IMPORT = re.compile(r"^\s*(?:from (plylab[\w.]*) import (\([^)]*\)|.*)|import (plylab[\w.]*))", re.MULTILINE)


def is_ours(code: CodeType) -> bool:
    """Whether this code is plylab's own, and not a user's."""
    return PACKAGE in Path(code.co_filename).parents


def _module_file(module: str) -> Path | None:
    """Where a module inside plylab lives, found without importing it."""
    path = PACKAGE.joinpath(*module.split(".")[1:])
    if path == PACKAGE:
        return None  # the public API reaches everything, and lazily
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None)


def imported_files(*files: Path) -> set[Path]:
    """`files` and every module of plylab that they import, directly or not."""
    found, waiting = set(files), list(files)
    while waiting:
        new = _scan(waiting.pop())[1] - found
        found |= new
        waiting += new
    return found


def source_digest(*files: Path) -> str:
    """Changes whenever one of `imported_files` does, and not when the project moves."""
    return sha256(b"".join(sorted(_scan(file)[0] for file in imported_files(*files)))).hexdigest()[:16]


def _scan(file: Path) -> tuple[bytes, frozenset[Path]]:
    # A user's file may be edited and loaded again by one long-lived process, such as a notebook.
    return _scan_package_file(file) if PACKAGE in file.parents else _scan_file(file)


def _scan_file(file: Path) -> tuple[bytes, frozenset[Path]]:
    source = file.read_bytes()
    modules = []
    for parent, names, plain in _IMPORT.findall(source.decode(errors="replace")):
        modules += [plain or parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    data = file.with_suffix(".npz")  # a module's weights lie beside it, under the same name
    source += data.read_bytes() if data.is_file() else b""
    return sha256(source).digest(), frozenset(filter(None, map(_module_file, modules)))


_scan_package_file = cache(_scan_file)
