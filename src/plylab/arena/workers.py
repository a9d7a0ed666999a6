"""Spreads tasks over processes and returns the results in order.

Threads would not do: the game loop and users' agents are plain Python. The standard library's pools would
not either, since they cannot stop a task that has begun, or else hang when a worker dies.
"""

import signal
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from functools import partial
from itertools import count, islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeAlias, TypeVar, cast

from plylab.agents.processes import new_pipe, start_process
from plylab.errors import PlylabError

Task = TypeVar("Task")
Done = TypeVar("Done")
Workshop: TypeAlias = Callable[[], AbstractContextManager[Callable[[Task], Done]]]
"""Entered once in each process. It yields the function that does a task."""

_SECONDS_TO_TIDY_UP = 2


def in_order(
    workshop: Workshop[Task, Done], tasks: Iterable[Task], workers: int, run: int = 1
) -> Generator[Done, None, None]:
    """The result of each task. One worker gets `run` tasks in a row. Closing the generator ends them all."""
    if workers <= 1:
        with workshop() as work:
            yield from map(work, tasks)
        return
    pipes: list[Connection] = []
    processes = []
    try:
        try:
            for _ in range(workers):
                ours, theirs = new_pipe()
                pipes.append(ours)
                processes.append(start_process(partial(_serve, workshop), theirs))
        except OSError as error:
            raise PlylabError(
                f"cannot start {workers:,} worker processes: {error.strerror}. Ask for fewer threads"
            ) from None
        yield from _deal(tasks, pipes, run)
    finally:
        for process in processes:
            process.terminate()
        for pipe in pipes:
            pipe.close()
        for process in processes:
            process.join(_SECONDS_TO_TIDY_UP)
            process.kill()
            process.join()


def _deal(tasks: Iterable[Any], pipes: list[Connection], run: int) -> Iterator[Any]:
    waiting = enumerate(tasks)
    reserved: dict[Connection, list[tuple[int, Any]]] = {pipe: [] for pipe in pipes}
    busy: dict[Connection, int] = {}
    done: dict[int, Any] = {}

    def hand_out(pipe: Connection) -> None:
        reserved[pipe] = reserved[pipe] or list(islice(waiting, run))
        if reserved[pipe]:
            busy[pipe], task = reserved[pipe].pop(0)
            with suppress(ConnectionError):  # reading the reply will tell that the worker is gone
                pipe.send(task)

    for pipe in pipes:
        hand_out(pipe)
    for wanted in count():
        while busy and wanted not in done:
            for pipe in cast(list[Connection], wait(list(busy))):
                try:
                    done[busy.pop(pipe)] = reply = pipe.recv()
                except (EOFError, ConnectionError):
                    raise PlylabError("a worker process died: an agent crashed, or memory ran out") from None
                if not isinstance(reply, Exception):
                    hand_out(pipe)
        if wanted not in done:
            return
        if isinstance(result := done.pop(wanted), Exception):
            raise result
        yield result


def _serve(workshop: Workshop[Any, Any], pipe: Connection) -> None:
    with suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # which lets the workshop tidy up
        _work(workshop, pipe)


def _work(workshop: Workshop[Any, Any], pipe: Connection) -> None:
    try:
        with workshop() as work:
            while True:
                pipe.send(work(pipe.recv()))
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        with suppress(EOFError, ConnectionError):  # then it is the parent that has gone
            pipe.send(error)
            while True:
                pipe.recv()  # closing the pipe on an unread task could lose the error
