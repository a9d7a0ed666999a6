"""Compiles checks into users' code, and none into plylab's own.

An index out of range or a division by zero then stops the kernel with an error that names the line. Compiled
code cannot allocate and its globals are constants, so all that it can write to is a buffer of ours. Those are
as long as the game's `max_moves`, so a write past the end means that this limit is too low.
"""

from pathlib import Path
from typing import Any

from numba import types
from numba.core import ir
from numba.core.callconv import CPUCallConv, PythonErrorModel
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.cpu import CPUContext
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

from plylab.errors import GameError, TooManyMovesError
from plylab.sources import is_ours

_COUNTING_METHODS = ("moves", "captures")


class GuardingCompiler(Compiler):
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        if not is_ours(self.state.func_id.code):
            pipeline.passes = [
                (_GuardedLowering if step is NativeLowering else step, about)
                for step, about in pipeline.passes
            ]
        return [pipeline]


class _GuardedContext(CPUContext):
    call_conv: Any = None  # in place of a property, so that it can be set


class _GuardedLower(Lower):
    def init(self) -> None:
        super().init()
        context = self.context  # a copy, for this function alone
        context.__class__ = _GuardedContext
        context.call_conv = _WordingConvention(self)
        context.enable_boundscheck, context.error_model = True, PythonErrorModel(context.call_conv)

    def lower_inst(self, statement: Any) -> None:
        self.statement = statement
        if isinstance(statement, ir.Return) and self.func_ir.func_id.func_name in _COUNTING_METHODS:
            self._check_count(statement.value)
        super().lower_inst(statement)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> None:
        """One unsigned comparison clears nearly every write. numba's own check takes several."""
        kind, builder = self.typeof(target.name), self.builder
        if not (_is_buffer(kind) and kind.layout == "C" and _is_integer(self.typeof(index.name))):
            super().lower_setitem(target, index, value, signature)
            return
        buffer = self.context.make_array(kind)(self.context, builder, self.loadvar(target.name))
        place = self._word(index)
        with builder.if_else(builder.icmp_unsigned("<", place, buffer.nitems), likely=True) as (
            inside,
            other,
        ):
            with inside:
                builder.store(self._word(value), builder.gep(buffer.data, [place]))
            with other:
                super().lower_setitem(target, index, value, signature)

    def writes_to_buffer(self) -> bool:
        is_write = isinstance(self.statement, ir.SetItem | ir.StaticSetItem)
        return is_write and _is_buffer(self.typeof(self.statement.target.name))

    def _check_count(self, count: Any) -> None:
        """A method can count more moves than it writes."""
        *_, kind = self.fndesc.argtypes or [None]
        if _is_buffer(kind) and _is_integer(self.typeof(count.name)):
            room = self.context.make_array(kind)(self.context, self.builder, self.fnargs[-1]).nitems
            with self.builder.if_then(self.builder.icmp_signed(">", self._word(count), room), likely=False):
                self.call_conv.return_user_exc(self.builder, TooManyMovesError)

    def _word(self, variable: Any) -> Any:
        value, kind = self.loadvar(variable.name), self.typeof(variable.name)
        return self.context.cast(self.builder, value, kind, types.int64)


def _is_integer(kind: Any) -> bool:
    return isinstance(kind, types.Integer)


def _is_buffer(kind: Any) -> bool:
    return isinstance(kind, types.Array) and kind.mutable and (kind.dtype, kind.ndim) == (types.int64, 1)


class _WordingConvention(CPUCallConv):
    """Every exception that compiled code raises is made here."""

    def __init__(self, lower: _GuardedLower) -> None:
        super().__init__(lower.context)
        self._lower = lower

    def set_static_user_exc(self, builder: Any, exc: Any, exc_args: Any = None, **_where: Any) -> None:
        lower = self._lower
        if builder is lower.builder and exc not in (None, TooManyMovesError):
            if exc is IndexError and lower.writes_to_buffer():
                exc, exc_args = TooManyMovesError, ()
            else:
                words = [
                    f"{Path(lower.loc.filename).name}, line {lower.loc.line}",
                    exc.__name__,
                    *map(str, exc_args or ()),
                ]
                exc, exc_args = GameError, (": ".join(words),)
        super().set_static_user_exc(builder, exc, exc_args)


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardedLowering(NativeLowering):
    _name = "guarded_lowering"
    lowering_class = _GuardedLower
