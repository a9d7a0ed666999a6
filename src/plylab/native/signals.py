"""Ctrl-C in compiled code."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import boxing, cgutils, pythonapi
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


def _box_named_tuple(kind: Any, value: Any, c: Any) -> Any:
    """numba finds a result's class by running Python, and crashes if a pending Ctrl-C is raised in that."""
    boxed = cgutils.alloca_once_value(c.builder, c.pyapi.get_null_object())
    cls = c.pyapi.unserialize(c.pyapi.serialize_object(kind.instance_class))
    with c.builder.if_then(cgutils.is_not_null(c.builder, cls), likely=True):
        fields = boxing.box_tuple(kind, value, c)
        c.builder.store(c.pyapi.call(cls, fields), boxed)
        c.pyapi.decref(cls)
        c.pyapi.decref(fields)
    return c.builder.load(boxed)


pythonapi._boxers.functions.update(dict.fromkeys((types.NamedTuple, types.NamedUniTuple), _box_named_tuple))
