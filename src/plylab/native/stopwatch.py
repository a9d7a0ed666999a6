"""CPU time spent computing, as opposed to compiling."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core.compiler_lock import global_compiler_lock

_compile_seconds = 0.0


@contextmanager
def compiling() -> Iterator[None]:
    """Leave the enclosed work out of every `Stopwatch`. One thread at a time may be compiling."""
    global _compile_seconds
    with global_compiler_lock:
        before, started = _compile_seconds, time.thread_time()
        try:
            yield
        finally:
            _compile_seconds = before + time.thread_time() - started  # replaces what nested calls added


def compile_seconds() -> float:
    """CPU seconds that this process has spent compiling kernels or loading them."""
    return _compile_seconds


class Stopwatch:
    """CPU seconds of all this process's threads since it was made, without compiling or loading kernels."""

    def __init__(self) -> None:
        self._started = time.process_time() - _compile_seconds

    @property
    def seconds(self) -> float:
        return max(0.0, time.process_time() - _compile_seconds - self._started)
