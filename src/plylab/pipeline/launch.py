"""Runs `python -m plylab.pipeline ARGUMENTS`, in a process from the fork server if one is listening.

The rules run this file by its path. It starts once for every job, so it imports next to nothing.
"""

import _socket  # `socket` and `json` would double the time to start
import marshal
import os
import sys

SOCKETS = "PLYLAB_FORK_SERVER"
"""The environment variable that names the folder of the server's sockets."""


def _forked(arguments: list[str]) -> int | None:
    """The step's exit status, or None if no server took it."""
    step, study = arguments[:2]
    name = {"run": study, "tabulate": study, "page": "report", "track_study": "track"}.get(step, step)
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.connect(f"{os.environ[SOCKETS]}/{name}")
        streams = b"".join(stream.to_bytes(4, sys.byteorder) for stream in range(3))
        connection.sendmsg([b"-"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
        connection.sendall(marshal.dumps((arguments, dict(os.environ))))
        connection.shutdown(_socket.SHUT_WR)
        if not connection.recv(1):
            return None
    except (KeyError, OSError):
        return None
    status = int(connection.recv(8) or -9)
    if status < 0:
        sys.exit(f"error: ended by signal {-status}" + ", as when memory runs out" * (status == -9))
    return status


if __name__ == "__main__":
    if (status := _forked(sys.argv[1:])) is None:
        os.execv(sys.executable, [sys.executable, "-P", "-m", "plylab.pipeline", *sys.argv[1:]])
    sys.exit(status)
