"""Which compiled kernels a job used, and what it spent on compiling each, seen from the cache's files."""

import re
import time
from pathlib import Path


class KernelLog:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        """CPU time by the kernel's name in the cache. It is 0 for one that was found there."""
        self._compiling: list[str] = []  # a kernel, then one that it calls
        self._since = 0.0

    def opened(self, file: str, writing: bool) -> None:
        if not (name := re.search(r"(\w+-\w+)\.kernel\b", Path(file).name)):
            return
        kernel, now = name[1], time.process_time()
        if self._compiling:
            self.seconds[self._compiling[-1]] += now - self._since
        self._since = now
        self.seconds.setdefault(kernel, 0.0)
        self._compiling = [other for other in self._compiling if other != kernel]
        if not writing and not Path(file).exists():
            self._compiling.append(kernel)
