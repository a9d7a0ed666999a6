"""How many processor cores this process can keep busy."""

import math
import os

from plylab import cgroups


def usable_cores() -> int:
    """The cores that the process may run on, or fewer where a container or a service has a CPU quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *map(math.ceil, cgroups.cpu_quotas())])
