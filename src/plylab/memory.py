"""Refusing work that would not fit in memory, before it starts."""

import resource
from decimal import Decimal

from plylab import cgroups
from plylab.errors import InputError


def available_bytes(processes: int = 1) -> int:
    """What so many processes can still take of the machine, of their control groups, and under `ulimit`."""
    import psutil  # most commands never ask

    used = psutil.Process().memory_info()
    free = [psutil.virtual_memory().available, *cgroups.free_bytes()]
    for kind, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, getattr(used, "data", 0))):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            free.append(processes * (limit - taken))
    return max(0, min(free))


def gigabytes(size: int) -> str:
    amount = Decimal(size) / 10**9  # an estimate can be too large for a float
    return f"{amount:,.1f} GB" if amount < 10**6 else f"{amount:.1e} GB"


def require_memory(size: int, task: str) -> None:
    if size > (available := available_bytes()):
        raise InputError(
            f"{task} needs about {gigabytes(size)} of memory, and {gigabytes(available)} is available"
        )
