"""Makes starting a step nearly free: its process is forked from one that has its libraries loaded.

There is one such parent for each study, one for the report and one for tracking. A study's has loaded nothing
of plylab that its jobs would not all load, so each job still notes just what it used, and fails alone.
multiprocessing's own fork server serves only the process that started it, and from one set of modules.
"""

import atexit
import gc
import marshal
import multiprocessing
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from plylab.pipeline.loaded import preloading
from plylab.process import tune_process
from plylab.sources import PACKAGE

_Process = multiprocessing.get_context("fork").Process
_SLOW_LIBRARIES = ("scipy.special", "chess", "importlib.metadata")
_REPORT_LIBRARIES = (
    *("pandas", "scipy.special", "pydantic.main", "jinja2", "markdown_it", "matplotlib.figure"),
    *("matplotlib.backends.backend_agg", "matplotlib.backends.backend_svg"),
)
_TRACKING_LIBRARIES = ("plylab.pipeline.tracking.client", "mlflow.store.tracking.sqlalchemy_store", "pandas")


def start(studies: Iterable[str], log: Path) -> None:
    """Serve the steps that this process launches, for as long as it lives."""
    with log.open("w") as errors:
        command = [sys.executable, "-P", "-m", __name__, *studies]
        server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors)
    assert server.stdout
    from plylab.pipeline.launch import SOCKETS  # not in the server, or every job would count it as loaded

    atexit.register(server.communicate)  # closes its input, and adds its CPU time to ours
    if folder := server.stdout.readline().rstrip(b"\n"):
        os.environ[SOCKETS] = os.fsdecode(folder)


def _load_jobs_libraries() -> None:
    import_module("plylab.native.jit")
    import_module("plylab.pipeline.run")
    _load(*_SLOW_LIBRARIES, "pydantic.main")
    from numba.core.registry import cpu_target

    cpu_target.target_context.refresh()  # the compiler's own modules


def _load(*modules: str) -> None:
    for module in modules:
        import_module(module)


def _preload(name: str, load: Callable[[], None]) -> None:
    started = time.process_time()
    with preloading():
        load()
    gc.freeze()  # else a child's collector would copy every page
    print(f"{name} loaded in {time.process_time() - started:.2f} CPU s", file=sys.stderr, flush=True)


def _last_edit() -> int:
    """Of plylab's code and weights. Every step waits for this, and pathlib is slow."""
    files = [f"{folder}/{name}" for folder, _, names in os.walk(PACKAGE) for name in names]
    return max(os.stat(file).st_mtime_ns for file in files if file.endswith((".py", ".npz")))  # noqa: PTH116


def _is_called(listener: socket.socket) -> bool:
    """Wait for a step. Standard input ends when Snakemake does, however that ends."""
    return 0 not in select.select([0, listener.fileno()], [], [])[0]


def _serve(listener: socket.socket, name: str, load: Callable[[], None], last_edit: int) -> None:
    if _is_called(listener):
        _preload(name, load)
    # After an edit, old modules would mix with new ones. Steps then start by themselves.
    while _is_called(listener) and _last_edit() == last_edit:
        with listener.accept()[0] as connection:
            _Process(target=_supervise, args=(listener, connection)).start()
    listener.close()


def _supervise(listener: socket.socket, connection: socket.socket) -> None:
    """Only a parent can tell the launcher that a step crashed or was killed."""
    listener.close()
    streams = socket.recv_fds(connection, 1, 3)[1]
    arguments, environment = marshal.load(connection.makefile("rb"))
    connection.sendall(b"+")
    step = _Process(target=_run, args=(streams, arguments, environment))
    step.start()
    step.join()
    connection.sendall(str(step.exitcode).encode())


def _run(streams: list[int], arguments: list[str], environment: dict[str, str]) -> None:
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ.update(environment)
    sys.argv[1:] = arguments
    runpy.run_module("plylab.pipeline", run_name="__main__")


def _main(studies: list[str]) -> None:
    tune_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    last_edit = _last_edit()
    with TemporaryDirectory(prefix="plylab-") as folder:  # which only this user can enter
        listeners = {
            name: socket.create_server(f"{folder}/{name}", family=socket.AF_UNIX)
            for name in ("report", "track", *studies)
        }
        print(folder, flush=True)

        def fork(name: str, load: Callable[[], None]) -> None:
            def serve() -> None:
                for other in listeners.values():  # a socket refuses callers only once nobody holds it
                    other.close()
                _serve(listener, name, load, last_edit)

            with listeners.pop(name) as listener:
                _Process(target=serve).start()

        fork("report", partial(_load, *_REPORT_LIBRARIES))
        fork("track", partial(_load, *_TRACKING_LIBRARIES))
        _preload("jobs", _load_jobs_libraries)
        for study in studies:
            fork(study, partial(_load, f"plylab.studies.{study}.jobs"))
        for child in multiprocessing.active_children():
            child.join()


if __name__ == "__main__":
    _main(sys.argv[1:])
