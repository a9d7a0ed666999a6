"""Everything that the compiler bakes into a function, as one digest. Equal digests mean equal code."""

import inspect
import marshal
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from plylab.sources import is_ours, source_digest


def fingerprint(functions: Iterable[Callable[..., Any]], *more_files: Path) -> str:
    files, facts = set(more_files), set()
    seen, waiting = set(), list(functions)
    while waiting:
        function = waiting.pop()
        if function in seen:
            continue
        seen.add(function)
        file = Path(function.__code__.co_filename)
        files.add(file)
        facts.add(file.name)  # errors name it
        if not file.is_file():  # typed into a notebook or a prompt
            facts.add(sha256(marshal.dumps(function.__code__)).hexdigest())
        # Our own globals follow from our source. A user's may come from a data file or another module.
        values = [*_closed_over(function), *([] if is_ours(function.__code__) else _globals_read(function))]
        for name, value in values:
            if inspect.isfunction(value):
                waiting.append(value)
            elif isinstance(value, int | float | tuple | np.generic | np.ndarray):
                facts.add(f"{name}={_content(value)}")
    sources = source_digest(*(file for file in files if file.is_file()))
    return sha256(repr((sources, sorted(facts))).encode()).hexdigest()


def _closed_over(function: Callable[..., Any]) -> Iterator[tuple[str, Any]]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            yield name, cell.cell_contents
        except ValueError:  # the class being defined, which is not bound yet
            continue


def _globals_read(function: Callable[..., Any]) -> Iterator[tuple[str, Any]]:
    names = function.__code__.co_names
    for name in set(names) & function.__globals__.keys():
        value = function.__globals__[name]
        if inspect.ismodule(value):
            yield from ((f"{name}.{key}", vars(value)[key]) for key in set(names) & vars(value).keys())
        else:
            yield name, value


def _content(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{sha256(value.tobytes()).hexdigest()}"
    return repr([_content(item) for item in value]) if isinstance(value, tuple) else repr(value)
