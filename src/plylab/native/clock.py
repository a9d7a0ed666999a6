"""Clocks that compiled code can read. A reading takes about a microsecond, so poll sparingly."""

import time
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from plylab.native.jit import primitive
from plylab.native.llvm import call

THREAD_CPU_CLOCK = time.CLOCK_THREAD_CPUTIME_ID
WALL_CLOCK = time.CLOCK_MONOTONIC


def _call_clock_gettime(builder: Any, clock: Any) -> Any:
    long, int32 = ir.IntType(64), ir.IntType(32)
    timespec = cgutils.alloca_once(builder, ir.LiteralStructType([long, long]))
    call(builder, "clock_gettime", int32, builder.trunc(clock, int32), timespec)
    seconds, rest = cgutils.unpack_tuple(builder, builder.load(timespec), 2)
    return builder.add(builder.mul(seconds, long(10**9)), rest)


@primitive(_call_clock_gettime)
def nanoseconds(clock: int) -> int:
    return time.clock_gettime_ns(clock)
