"""A neural network's layer: 16-bit numbers that compiled code keeps in registers, and Python in an array."""

import operator
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from plylab.native.llvm import RegisterType, call, start_of
from plylab.native.memory import CACHE_LINE_BYTES

Layer: TypeAlias = NDArray[np.int16]

WIDTH = 128
CLIP = 255
_SHORTS, _INTS = ir.VectorType(ir.IntType(16), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)


def load_layer(table: NDArray[np.int16], row: int) -> Layer:
    """A row of a contiguous table that is `WIDTH` wide. Rows are added with `+`, which must not overflow."""
    return table[row]


def dot_clipped_squares(layer: Layer, weights: Layer) -> int:
    """Clip each number to between 0 and `CLIP`, square it, and sum by the weights, which must fit a byte."""
    return int(np.clip(layer, 0, CLIP).astype(np.int64) ** 2 @ weights)


_LAYER = RegisterType("Layer", _SHORTS)
type_callable(load_layer)(lambda _context: lambda table, row: _LAYER)
type_callable(operator.add)(lambda _context: lambda left, right: _LAYER if left == right == _LAYER else None)
type_callable(dot_clipped_squares)(lambda _context: lambda layer, weights: types.int64)
lower_builtin(operator.add, _LAYER, _LAYER)(lambda _context, builder, _types, values: builder.add(*values))


@lower_builtin(load_layer, types.Array, types.Integer)
def _emit_load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    # numba aligns a constant table to its items only, and a load that straddles cache lines costs double.
    for constant in builder.module.global_values:
        if constant.name.startswith(".const.array.data"):
            constant.align = CACHE_LINE_BYTES
    rows = builder.bitcast(start_of(context, builder, signature.args[0], values[0]), _SHORTS.as_pointer())
    return builder.load(builder.gep(rows, [values[1]]), align=2)


@lower_builtin(dot_clipped_squares, _LAYER, _LAYER)
def _emit_dot(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    layer, weights = values
    for comparison, limit in (("<", _SHORTS([0] * WIDTH)), (">", _SHORTS([CLIP] * WIDTH))):
        layer = builder.select(builder.icmp_signed(comparison, layer, limit), limit, layer)
    # Weighing first keeps both factors to 16 bits, which processors multiply and add in one step.
    products = builder.mul(builder.sext(builder.mul(layer, weights), _INTS), builder.sext(layer, _INTS))
    total = call(builder, f"llvm.vector.reduce.add.v{WIDTH}i32", _INTS.element, products)
    return builder.sext(total, ir.IntType(64))
