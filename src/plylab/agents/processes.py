"""Starts the processes that games and agents run in, by the platform's own start method where it can."""

import io
import multiprocessing
import pickle
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any
from weakref import WeakSet

from plylab.games.loader import load_game
from plylab.games.protocol import Game

_STOPS = (signal.SIGINT, signal.SIGTERM)
_private_ends: WeakSet[Connection] = WeakSet()
"""A fork closes its copies of these, or the process at the other end would not notice when we have gone."""


def new_pipe(*, duplex: bool = True) -> tuple[Connection, Connection]:
    """Our end, which can read, and the end to hand to `start_process`."""
    ours, theirs = multiprocessing.Pipe(duplex)
    _private_ends.add(ours)
    return ours, theirs


def start_process(serve: Callable[..., None], *ends: Connection) -> BaseProcess:
    """Run `serve(*ends)` in a new process, which ignores Ctrl-C: it is for the caller to end it.

    macOS starts processes afresh, as a fork is unsafe there. Only a fork can inherit what a notebook defined.
    """
    method = multiprocessing.get_start_method(allow_none=True) or multiprocessing.get_all_start_methods()[0]
    pickled = None if method == "fork" else _pickled(serve)
    context: Any = multiprocessing.get_context(method if pickled else "fork")
    process: BaseProcess = context.Process(target=_run, args=(pickled or serve, ends), daemon=True)
    with ExitStack() as stack:
        for end in ends:
            stack.enter_context(end)
        stack.enter_context(warnings.catch_warnings(action="ignore", category=DeprecationWarning))  # threads
        stack.enter_context(_not_a_daemon())
        # Python drops an interrupt that comes during a fork, so hold it back.
        stack.callback(
            signal.pthread_sigmask, signal.SIG_SETMASK, signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
        )
        if pickled:
            stack.enter_context(_main_module_hidden())
        process.start()
    return process


def _run(serve: Callable[..., None] | bytes, ends: tuple[Connection, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
    for end in list(_private_ends):
        end.close()
    _private_ends.update(ends)
    multiprocessing.current_process().daemon = False  # an agent may start processes of its own
    if isinstance(serve, bytes):
        multiprocessing.set_start_method("fork", force=True)  # as from a fork server: this process is clean
    (pickle.loads(serve) if isinstance(serve, bytes) else serve)(*ends)


class _Pickler(pickle.Pickler):
    def reducer_override(self, item: object) -> Any:
        """Position classes are made when a game is loaded, so a game travels as an order to load it."""
        module = str(getattr(item, "__module__", ""))
        if isinstance(item, Game) and module.startswith("plylab.games."):
            return load_game, (item.name,)
        if module == "__main__" or (isinstance(item, Game) and not module.startswith("plylab_game_")):
            raise pickle.PicklingError
        return NotImplemented


def _pickled(serve: Callable[..., None]) -> bytes | None:
    try:
        _Pickler(file := io.BytesIO()).dump(serve)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None
    return file.getvalue()


@contextmanager
def _not_a_daemon() -> Iterator[None]:
    """A daemon, such as a worker of the caller's own pool, may start none for fear of orphans. Ours end."""
    process = multiprocessing.current_process()
    was, process.daemon = process.daemon, False
    try:
        yield
    finally:
        process.daemon = was


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """Or the new process would run the user's script again, unless that tests `__name__`."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main
