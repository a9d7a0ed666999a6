"""Another program, run without a shell and spoken to line by line. No wait on it is endless."""

import os
import re
import select
import shlex
import signal
import subprocess
import tempfile
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from plylab.errors import InputError, PlylabError

_MAX_LINE_BYTES = 2**20
_LAST_WORDS_BYTES = 300
_EXIT_SECONDS = 1.0


class EngineError(PlylabError):
    """An outside program died, hung, or said something that makes no sense."""


class EngineExitedError(EngineError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def split_command(command: str) -> list[str]:
    """Cut a command line into words by the shell's quoting rules. A file's path needs no quotes."""
    try:
        words = [command] if os.access(command, os.X_OK) and Path(command).is_file() else shlex.split(command)
    except ValueError as error:
        raise InputError(f"cannot read the engine's command {command!r}: {str(error).lower()}") from None
    if not words:
        raise InputError("the engine's command is empty")
    return [os.path.expanduser(words[0]), *words[1:]]  # noqa: PTH111 (Path would drop a leading ./)


class EngineProcess:
    """A running program. It ends, with all that it started, at `close` or when this object is dropped."""

    def __init__(self, command: str, arguments: Sequence[str] = ()) -> None:
        self.name = f"the engine {command!r}"
        words = [*split_command(command), *arguments]
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the process)
        try:
            self._process = subprocess.Popen(
                words,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                start_new_session=True,
            )
        except OSError as error:
            self._errors.close()
            raise InputError(f"cannot start {self.name}: {error.strerror}") from None
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._input, self._output = self._process.stdin, self._process.stdout
        self._unread = b""
        self._finalizer = weakref.finalize(self, _end, self._process, self._input, self._output, self._errors)

    def send(self, *lines: str) -> None:
        with suppress(BrokenPipeError):  # the next read reports the death, with its cause
            self._input.write("".join(f"{line}\n" for line in lines).encode())

    def end_input(self) -> None:
        self._input.close()

    def lines(self, awaited: str, seconds: float) -> Iterator[str]:
        """What the program prints. The caller must have seen what it awaits within `seconds`."""
        deadline = time.monotonic() + seconds
        waiting = select.poll()
        waiting.register(self._output, select.POLLIN)
        while True:
            while b"\n" in self._unread:
                line, _, self._unread = self._unread.partition(b"\n")
                yield line.decode(errors="replace").strip()
            left = deadline - time.monotonic()
            if left <= 0 or not waiting.poll(1000 * left):
                raise EngineError(f"{self.name} hangs: {awaited} did not come within {seconds:g} s")
            chunk = self._output.read(select.PIPE_BUF)
            if not chunk and not self._unread:
                raise self._exit_error(awaited)
            self._unread += chunk or b"\n"
            if len(self._unread) > _MAX_LINE_BYTES:
                raise EngineError(f"{self.name} printed an endless line instead of {awaited}")

    def greet(self, seconds: float, *, chess960: bool = False) -> dict[str, str]:
        """Start a UCI conversation. Returns each option's declaration by its name in lower case."""
        self.send("uci")
        options = {}
        for line in self.lines("`uciok`", seconds):
            if line == "uciok":
                break
            if option := re.match(r"option\s+name\s+(.+?)\s+type\s+(.*)", line):
                options[option[1].lower()] = option[2]
        if chess960:
            self.set_option("UCI_Chess960", "true")
        return options

    def set_option(self, name: str, value: object) -> None:
        self.send(f"setoption name {name} value {value}")

    def set_position(self, fen: str, moves: Sequence[str]) -> None:
        self.send(" ".join(["position fen", fen, *(["moves", *moves] if moves else [])]))

    def close(self) -> None:
        self._finalizer()

    def _exit_error(self, awaited: str) -> EngineError:
        try:
            status = self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return EngineError(f"{self.name} closed its output before {awaited}")
        how = f"exited with status {status}" if status >= 0 else f"died ({signal.strsignal(-status)})"
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - _LAST_WORDS_BYTES))
        last_words = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        said = f". It said: {last_words!r}" if last_words else ""
        return EngineExitedError(f"{self.name} {how} before {awaited}{said}", status)


def _end(process: "subprocess.Popen[bytes]", commands: IO[bytes], *outputs: IO[bytes]) -> None:
    with suppress(OSError, ValueError):  # it may be gone, or its input closed
        os.set_blocking(commands.fileno(), False)
        commands.write(b"quit\n")
    commands.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(_EXIT_SECONDS)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)  # its own group, so a wrapper script's children go too
    process.wait()
    for output in outputs:
        output.close()
