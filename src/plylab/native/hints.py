"""Hints to the compiler, for hot loops. None changes a result."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from plylab.native.llvm import array_from, start_of


def assume(fact: bool) -> None:
    """Promise that this holds. Knowing that an index is not negative, numba need not wrap it round."""


def never_inline() -> None:
    """Keep the kernel that says so out of its callers' code, where it would crowd their registers."""


def part(words: NDArray[np.int64], start: int, length: int) -> NDArray[np.int64]:
    """`words[start : start + length]`, which must lie inside `words`: nothing is checked."""
    return words[start : start + length]


type_callable(assume)(lambda _context: lambda fact: types.none)
type_callable(never_inline)(lambda _context: lambda: types.none)
type_callable(part)(lambda _context: lambda words, start, length: types.Array(words.dtype, 1, "C"))


@lower_builtin(assume, types.Boolean)
def _emit_assume(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    builder.assume(values[0])
    return context.get_dummy_value()


@lower_builtin(never_inline)
def _emit_never_inline(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
    builder.function.attributes.add("noinline")
    return context.get_dummy_value()


@lower_builtin(part, types.Array, types.Integer, types.Integer)
def _emit_part(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    words, start, length = values
    first = builder.gep(start_of(context, builder, signature.args[0], words), [start])
    return array_from(context, builder, signature.return_type, first, length)
