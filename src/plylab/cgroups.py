"""The control groups by which Slurm, systemd and containers limit a process on Linux.

loky and dask read one group, mostly the topmost, and psutil none. Slurm and systemd put their limits on
groups between that and the process's own, so all of them count.
"""

from contextlib import suppress
from pathlib import Path

_MEMBERSHIP = Path("/proc/self/cgroup")
_MOUNT = Path("/sys/fs/cgroup")


def free_bytes() -> list[int]:
    """What is left under each memory limit. Cached files do not count as used, since they give way."""
    free = []
    for group in _groups("memory"):
        for limit_file, prefix, private in (
            ("memory.max", "", "anon"),
            ("memory.limit_in_bytes", "total_", "rss"),
        ):
            with suppress(ValueError):  # no such file, or "max"
                (limit,) = _words(group / limit_file)
                words = _words(group / "memory.stat")
                used = dict(zip(words[::2], map(int, words[1::2]), strict=True))
                free.append(int(limit) - used.get(prefix + private, 0) - used.get(prefix + "shmem", 0))
    return free


def cpu_quotas() -> list[float]:
    """Each limit on processor time, in cores."""
    quotas = []
    for group in _groups("cpu"):
        with suppress(ValueError):  # no such files, or "max"
            quota, period = map(
                int, _words(group / "cpu.max", group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us")
            )
            if quota > 0:
                quotas.append(quota / period)
    return quotas


def _groups(controller: str) -> list[Path]:
    """The process's group and those above it. Version 1 has a tree for each controller, 2 a single one."""
    groups = []
    for line in _read(_MEMBERSHIP).splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            tree, own = _MOUNT / (controller if controllers else ""), Path(path.lstrip("/"))
            groups += [tree / group for group in (own, *own.parents)]
    return groups


def _words(*files: Path) -> list[str]:
    return " ".join(map(_read, files)).split()


def _read(file: Path) -> str:
    try:
        return file.read_text()
    except OSError:
        return ""
