"""What a step of the workflow loaded, and whether any of that has changed since. See docs/results.md.

A module counts whole once it is imported, whichever functions ran. That covers compiled code too, even from
the cache: a kernel holds only code of modules that were imported to find it.
"""

import ast
import builtins
import os
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from hashlib import file_digest
from pathlib import Path
from types import CodeType
from typing import Self, TypedDict

from plylab.files import write_atomically
from plylab.pipeline.kernel_log import KernelLog
from plylab.sources import PACKAGE

_OURS = "plylab:"
_SOURCES = "sources"
"""The folder, among the results, that keeps each version of a Python file under its digest."""
_SYSTEM = (Path(sysconfig.get_path("stdlib")).parent, Path("/dev"), Path("/proc"), Path("/sys"))
_COMPILED = {".pyc", ".kernel"}
"""Python's cache and ours, which follow from the sources."""
_LIBRARIES = {"site-packages", "dist-packages"}


class Loaded(TypedDict):
    files: dict[str, str]
    """Digests by path: `plylab:PATH` for our own files, and a relative one for those in the project."""
    errors: bool
    """Whether the step made one of plylab's errors, which it then caught."""


def digest(path: Path) -> str:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):  # noqa: PTH113, as Path's can raise
        return "folder" if os.path.isdir(path) else "missing"  # noqa: PTH112
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:16]


class Observer:
    """Notes each module that this process imports and each file that it reads, as it is at that moment.

    `named` are files as the config wrote them, which may be links or lie outside the project.
    """

    def __init__(self, named: Sequence[str] = (), ours_only: bool = False) -> None:
        self._project, self._ours_only = Path.cwd(), ours_only
        self._system = [folder for folder in _SYSTEM if not self._project.is_relative_to(folder)]
        self._all_relative = any(name.startswith("..") for name in named)
        self._digests: dict[str, str] = {}
        self._sources: dict[str, bytes] = {}
        self._written: set[str] = set()
        self._errors = False
        self.kernels = KernelLog()
        for name in named:
            self._note(name)

    def __enter__(self) -> Self:
        _install_hook()
        modules = [module for name, module in list(sys.modules.items()) if name.startswith("plylab.")]
        for file in [module.__file__ for module in modules if module.__file__]:
            self._saw(file)
        for name in _preloaded:
            self._note(name)
        _listening.append(self)
        return self

    def __exit__(self, *_error: object) -> None:
        _listening.remove(self)

    def save(self, results_dir: Path) -> Loaded:
        """Keep the Python sources, so that a later plan can tell a real edit from a new comment."""
        for version, source in self._sources.items():
            if not (copy := results_dir / _SOURCES / version).exists():
                write_atomically(copy, source)
        inputs = {name: self._digests[name] for name in sorted(self._digests.keys() - self._written)}
        return Loaded(files=inputs, errors=self._errors)

    def _hear(self, event: str, arguments: tuple[object, ...]) -> None:
        match event, arguments:
            case "plylab.error", _:
                self._errors = True
            case "exec", [CodeType(co_filename=file)] if not file.startswith("<"):
                self._saw(file)
            case "open", [str() | bytes() | os.PathLike() as file, _, int(flags)]:
                name, writing = self._name(os.fsdecode(file)), bool(flags & (os.O_WRONLY | os.O_RDWR))
                self.kernels.opened(os.fsdecode(file), writing)
                if name and writing:
                    self._written.add(name)
                # The compile cache reads modules of ours that are never imported.
                elif name and not (name.startswith(_OURS) and name.endswith(".py")):
                    self._note(name)

    def _saw(self, file: str) -> None:
        if name := self._name(file):
            self._note(name)

    def _note(self, name: str) -> None:
        if name not in self._digests:
            self._digests[name] = ""  # so that our own reading of it stops here
            path = _path(name) if name.startswith(_OURS) else self._project / _path(name)
            self._digests[name] = version = digest(path)
            if path.suffix == ".py" and version not in ("missing", "folder"):
                self._sources[version] = path.read_bytes()

    def _name(self, file: str) -> str | None:
        path = Path(os.path.normpath(Path(file).absolute()))
        if _COMPILED & set(path.suffixes):
            return None
        if path.is_relative_to(PACKAGE):
            return f"{_OURS}{path.relative_to(PACKAGE)}"
        if self._ours_only or _LIBRARIES & set(path.parts) or any(map(path.is_relative_to, self._system)):
            return None
        relative = self._all_relative or path.is_relative_to(self._project)
        return os.path.relpath(path, self._project) if relative else str(path)


_listening: list[Observer] = []
_preloaded: set[str] = set()


@cache
def _install_hook() -> None:
    """Once, since an audit hook cannot be removed and each one slows the whole process."""

    def hear(event: str, arguments: tuple[object, ...]) -> None:
        if event in ("open", "exec", "plylab.error"):
            for observer in _listening:
                observer._hear(event, arguments)

    sys.addaudithook(hear)


@contextmanager
def preloading() -> Iterator[None]:
    """What is read here, such as a module's weights, counts for every step forked from this process."""
    with Observer(ours_only=True) as observer:
        yield
    _preloaded.update(observer._digests)


class Present:
    """The files as they are now. It reads each once, and writes nothing."""

    def __init__(self, results_dir: Path) -> None:
        self._sources = results_dir / _SOURCES
        self._digest = cache(digest)
        self._unchanged = cache(self._compare)

    def matches(self, loaded: Loaded) -> bool:
        return all(self._unchanged(name, then, loaded["errors"]) for name, then in loaded["files"].items())

    def _compare(self, name: str, then: str, errors: bool) -> bool:
        path = _path(name)
        if self._digest(path) == then:
            return True
        keep_errors = errors or not name.startswith(_OURS)
        try:
            return _meaning(self._sources / then, keep_errors) == _meaning(path, keep_errors)
        except (OSError, SyntaxError, ValueError):  # it is gone, or no Python
            return False


def _path(name: str) -> Path:
    return PACKAGE / name.removeprefix(_OURS) if name.startswith(_OURS) else Path(os.path.expanduser(name))  # noqa: PTH111


def _meaning(file: Path, keep_errors: bool) -> str:
    """The syntax tree, which has no comments or layout, without what else cannot change a result."""
    tree = ast.parse(file.read_bytes())
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [
                part for part in body if not _is_docstring(part) and (keep_errors or not _is_error(part))
            ]
        if (
            not keep_errors
            and isinstance(node, ast.Raise)
            and isinstance(node.exc, ast.Call)
            and _is_error(node.exc)
        ):
            node.exc.args = []
    return ast.dump(tree)


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_error(node: ast.AST) -> bool:
    """Whether this defines or calls one of our error classes, or is a function that returns such an error."""
    match node:
        case (
            ast.ClassDef(name=name)
            | ast.FunctionDef(returns=ast.Name(id=name))
            | ast.Call(func=ast.Name(id=name))
        ):
            return name.endswith("Error") and not hasattr(builtins, name)
    return False
