"""Ctrl-C in compiled code."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from plylab.native.llvm import call


def run_signal_handlers() -> None:
    """Let Python raise `KeyboardInterrupt`. The interpreter does so unasked; compiled code must ask."""


type_callable(run_signal_handlers)(lambda _context: lambda: types.none)


@lower_builtin(run_signal_handlers)
def _call_check_signals(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
    python = context.get_python_api(builder)
    lock = python.gil_ensure()
    status = call(builder, "PyErr_CheckSignals", ir.IntType(32))
    python.gil_release(lock)
    with builder.if_then(cgutils.is_not_null(builder, status)):
        context.call_conv.return_exc(builder)
    return context.get_dummy_value()
