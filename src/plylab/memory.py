"""Refusing work that would not fit in memory, before it starts."""

import re
import resource
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

from plylab import cgroups
from plylab.errors import InputError, PlylabError

_NEGLIGIBLE_BYTES = 2**22  # asking would take longer than filling them
_SHORTAGES = "can't start new thread|failed to map segment|Cannot allocate memory"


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
    return f"{amount:,.{1 if amount >= 1 else 2}f} GB" if amount < 10**6 else f"{amount:.1e} GB"


def require_memory(size: int, task: str) -> None:
    if size > _NEGLIGIBLE_BYTES and size > (available := available_bytes()):
        raise InputError(
            f"{task} needs about {gigabytes(size)} of memory, and {gigabytes(available)} is available"
        )


def affordable(size: int) -> int:
    """For what works with less too: `size`, but at most half of what is available."""
    return size if size <= _NEGLIGIBLE_BYTES else min(size, available_bytes() // 2)


@contextmanager
def plain_shortage() -> Iterator[None]:
    """Make a message of a shortage that no guard foresaw. Python has several errors for it."""
    try:
        yield
    except (MemoryError, RuntimeError, ImportError) as error:
        if not isinstance(error, MemoryError) and not re.search(_SHORTAGES, str(error)):
            raise
        raise PlylabError(
            "memory ran out. Ask for less, or for fewer threads, or raise the limit on this process"
        ) from error
