"""Several words side by side, in lanes, which one instruction works on together.

A `Vector` takes `&`, `|`, `^`, `~`, `+` and `-`, which wrap. An `int` may stand for a vector with that word
in every lane. LLVM splits a vector to fit the processor's registers, so results are the same everywhere.
"""

import operator
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.core.typing import Signature
from numba.extending import lower_builtin, type_callable
from numpy.typing import ArrayLike, NDArray

from plylab.native.jit import Function, inline
from plylab.native.llvm import RegisterType, call, start_of

LANES = 8
"""Twice as many gain an eighth with AVX-512, but overflow the registers of AVX2."""

Vector: TypeAlias = NDArray[np.int64]
Operand: TypeAlias = Vector | int
Vectors: TypeAlias = NDArray[np.int64]
"""A contiguous array with a vector in each row."""

_Emitter: TypeAlias = Callable[..., ir.Value]

_INDEX, _WORD = ir.IntType(32), ir.IntType(64)
_WORDS, _HALVES, _FLOATS, _FLAGS = (
    ir.VectorType(lane, LANES) for lane in (_WORD, _INDEX, ir.DoubleType(), ir.IntType(1))
)
_LOW_HALF = 2**32 - 1


class _PlainVector(np.ndarray):
    """What plain Python computes with. Like an `int`, it is never changed in place."""

    __iand__, __ior__, __ixor__ = np.ndarray.__and__, np.ndarray.__or__, np.ndarray.__xor__  # type: ignore[assignment]
    __iadd__, __isub__ = np.ndarray.__add__, np.ndarray.__sub__  # type: ignore[assignment]


_VECTOR = RegisterType("Vector", _WORDS)


def _plain(words: ArrayLike) -> Vector:
    return np.broadcast_to(words, LANES).astype(np.int64).view(_PlainVector)


def _unsigned(words: ArrayLike) -> NDArray[np.uint64]:
    return _plain(words).view(np.uint64)


def _each(word: int) -> ir.Value:
    return _WORDS([word] * LANES)


def _spread(builder: ir.IRBuilder, word: ir.Value) -> ir.Value:
    first = builder.insert_element(_WORDS(ir.Undefined), word, _INDEX(0))
    return builder.shuffle_vector(first, first, _HALVES([0] * LANES))


def _lower(function: Callable[..., object], emit: _Emitter, *kinds: types.Type) -> None:
    """`emit(builder, *values)` gets every `int` as a vector, and an array as the address of its start."""

    @lower_builtin(function, *kinds)
    def lower(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Sequence[ir.Value]
    ) -> ir.Value:
        def convert(kind: types.Type, value: ir.Value) -> ir.Value:
            if isinstance(kind, types.Array):
                return start_of(context, builder, kind, value)
            if kind == _VECTOR:
                return value
            return _spread(builder, context.cast(builder, value, kind, types.int64))

        return emit(builder, *map(convert, signature.args, values))


def _compiled_as(emit: _Emitter, result: types.Type = _VECTOR) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        typers = (lambda a: result, lambda a, b: result, lambda a, b, c: result)
        count = function.__code__.co_argcount
        type_callable(function)(lambda _context: typers[count - 1])
        _lower(function, emit, *[types.Any] * count)
        return function

    return register


def _add_operator(name: str, instruction: str) -> None:
    def typer(left: types.Type, right: types.Type) -> types.Type | None:
        fits = all(kind == _VECTOR or isinstance(kind, types.Integer) for kind in (left, right))
        return _VECTOR if fits and _VECTOR in (left, right) else None

    for function in getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__"):
        type_callable(function)(lambda _context: typer)
        for kinds in (_VECTOR, _VECTOR), (_VECTOR, types.Integer), (types.Integer, _VECTOR):
            _lower(function, getattr(ir.IRBuilder, instruction), *kinds)


for _names in ("and", "and_"), ("or", "or_"), ("xor", "xor"), ("add", "add"), ("sub", "sub"):
    _add_operator(*_names)
type_callable(operator.invert)(lambda _context: lambda words: _VECTOR if words == _VECTOR else None)
_lower(operator.invert, lambda builder, words: builder.xor(words, _each(-1)), _VECTOR)


def _is_set(builder: ir.IRBuilder, words: ir.Value) -> ir.Value:
    return builder.icmp_signed("!=", words, _each(0))


def _emit_shifted(builder: ir.IRBuilder, words: ir.Value, places: ir.Value) -> ir.Value:
    up, down = builder.shl(words, places), builder.lshr(words, builder.sub(_each(0), places))
    return builder.select(builder.icmp_signed("<", places, _each(0)), down, up)


def _emit_any_set(builder: ir.IRBuilder, words: ir.Value) -> ir.Value:
    flags = builder.bitcast(_is_set(builder, words), ir.IntType(LANES))
    return builder.icmp_signed("!=", flags, flags.type(0))


def _emit_product(builder: ir.IRBuilder, left: ir.Value, right: ir.Value) -> ir.Value:
    return builder.mul(builder.and_(left, _each(_LOW_HALF)), builder.and_(right, _each(_LOW_HALF)))


def _emit_quotient(builder: ir.IRBuilder, *both: ir.Value) -> ir.Value:
    """Processors divide vectors only as floats, which hold numbers of this size exactly."""
    ratio = builder.fdiv(*(_as_floats(builder, words) for words in both))
    return builder.zext(builder.fptosi(ratio, _HALVES), _WORDS)


def _as_floats(builder: ir.IRBuilder, words: ir.Value) -> ir.Value:
    return builder.sitofp(builder.trunc(words, _HALVES), _FLOATS)


def _emit_times_ratio(builder: ir.IRBuilder, floats: ir.Value, above: ir.Value, below: ir.Value) -> ir.Value:
    ratio = builder.fdiv(_as_floats(builder, above), _as_floats(builder, below))
    return builder.bitcast(builder.fmul(builder.bitcast(floats, _FLOATS), ratio), _WORDS)


def _row_address(builder: ir.IRBuilder, start: ir.Value, row: ir.Value) -> ir.Value:
    word = builder.mul(builder.extract_element(row, _INDEX(0)), _WORD(LANES))
    return builder.bitcast(builder.gep(start, [word]), _WORDS.as_pointer())


def _emit_store(builder: ir.IRBuilder, start: ir.Value, row: ir.Value, words: ir.Value) -> ir.Value:
    builder.store(words, _row_address(builder, start, row), align=8)
    return words


def _emit_look_up(builder: ir.IRBuilder, start: ir.Value, indices: ir.Value) -> ir.Value:
    found = _WORDS(ir.Undefined)
    for lane in map(_INDEX, range(LANES)):
        word = builder.load(builder.gep(start, [builder.extract_element(indices, lane)]))
        found = builder.insert_element(found, word, lane)
    return found


def _emit_load_each(builder: ir.IRBuilder, start: ir.Value, rows: ir.Value) -> ir.Value:
    indices = builder.add(builder.mul(rows, _each(LANES)), _WORDS(list(range(LANES))))
    return _emit_look_up(builder, start, indices)


@_compiled_as(lambda _builder, words: words)
def spread(word: int) -> Vector:
    return _plain(word)


@_compiled_as(lambda builder, words: call(builder, f"llvm.ctpop.v{LANES}i64", _WORDS, words))
def popcounts(words: Vector) -> Vector:
    return _plain([word.bit_count() for word in _unsigned(words).tolist()])


@_compiled_as(lambda builder, words: call(builder, f"llvm.bswap.v{LANES}i64", _WORDS, words))
def bytes_swapped(words: Vector) -> Vector:
    return _plain(words).byteswap()


@_compiled_as(_emit_shifted)
def shifted(words: Operand, places: Operand) -> Vector:
    """Toward the high bits by up to 63 `places`, or toward the low ones if negative. Zeros come in."""
    distance = _unsigned(np.abs(places))
    return _plain(np.where(places < 0, _unsigned(words) >> distance, _unsigned(words) << distance))


@_compiled_as(lambda builder, test, yes, no: builder.select(_is_set(builder, test), yes, no))
def where(test: Vector, if_set: Operand, if_zero: Operand) -> Vector:
    return _plain(np.where(test, _plain(if_set), _plain(if_zero)))


@_compiled_as(lambda builder, left, right: builder.zext(builder.icmp_signed("<", left, right), _WORDS))
def less(left: Operand, right: Operand) -> Vector:
    """1 or 0."""
    return _plain(left < right)


@_compiled_as(_emit_any_set, types.boolean)
def any_set(words: Vector) -> bool:
    return bool(words.any())


@_compiled_as(_emit_product)
def product(left: Operand, right: Operand) -> Vector:
    """Of the low 32 bits of each."""
    return _plain(left & _LOW_HALF) * _plain(right & _LOW_HALF)


@_compiled_as(_emit_quotient)
def quotient(dividend: Vector, divisor: Vector) -> Vector:
    """Rounded down, for numbers below 2^31 and a divisor above 0."""
    return _plain(dividend // divisor)


@_compiled_as(_emit_times_ratio)
def times_ratio(floats: Vector, above: Vector, below: Operand) -> Vector:
    """The words of `floats`, and of the result, are the bits of floats. The others are as for `quotient`."""
    return (floats.view(np.float64) * (above / below)).view(np.int64)


@_compiled_as(lambda builder, start, row: builder.load(_row_address(builder, start, row), align=8))
def load(vectors: Vectors, row: int) -> Vector:
    return _plain(vectors[row])


@_compiled_as(_emit_store)
def store(vectors: Vectors, row: int, words: Vector) -> Vector:
    vectors[row] = words
    return _plain(words)


@_compiled_as(_emit_load_each)
def load_each(vectors: Vectors, rows: Vector) -> Vector:
    """Each lane from a row of its own."""
    return _plain(vectors[rows, np.arange(LANES)])


@_compiled_as(_emit_look_up)
def look_up(table: NDArray[np.int64], indices: Vector) -> Vector:
    return _plain(table[indices])


@inline
def lowest_bits(words: Vector) -> Vector:
    return words & 0 - words


@inline
def lowest_indices(words: Vector) -> Vector:
    """64 where no bit is set."""
    return popcounts(~words & words - 1)
