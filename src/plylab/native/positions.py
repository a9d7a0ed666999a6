"""Lets compiled code call methods on positions, so that one kernel serves every game.

A position is a `NamedTuple` of integers. numba picks each method by the position's class when it compiles,
and inlines it: the call costs nothing.
"""

import inspect
import sys
from collections.abc import Callable, Iterable
from functools import cache, wraps
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import lower_builtin

from plylab.native.fingerprint import fingerprint
from plylab.native.inlining import inline_as
from plylab.native.jit import Function, inline
from plylab.native.random import hash_words

PositionClass = TypeVar("PositionClass", bound=type)

_METHODS: dict[type, dict[str, Callable[..., Any]]] = {}


def position(cls: PositionClass) -> PositionClass:
    """Mark a `NamedTuple` of integers as a position, whose methods compiled code may call.

    Inherited methods count too, and may build a position with `type(self)(...)`. Classes made inside a
    function, say one per board size, are told apart by the values their methods close over. A class without
    the method `key` gets a hash of its fields.
    """
    if not hasattr(cls, "key"):
        cls.key = key  # type: ignore[attr-defined]
    methods: dict[str, Callable[..., Any]] = {
        name: member
        for name, member in inspect.getmembers(cls, inspect.isfunction)
        if member.__module__ != "collections" and not name.startswith("__")
    }
    assembled_in = Path(sys._getframe(1).f_code.co_filename)
    identity = repr((cls.__qualname__, fingerprint(methods.values(), assembled_in)))
    name = f"{cls.__name__}_{sha256(identity.encode()).hexdigest()[:16]}"
    if name not in globals():
        # The name goes into the cache key, and cached code finds the class again under it, here.
        cls.__name__ = cls.__qualname__ = name
        cls.__module__ = __name__
        globals()[name] = cls
        _METHODS[cls] = methods
        for method in methods.values():
            _bound(method)
    return cast(PositionClass, globals()[name])


def key(self: Iterable[int]) -> int:
    return hash_words(self)


def hook(default: Function) -> Function:
    """Declare an optional method: `name(position, ...)` calls the position's own if it has one."""
    name = default.__name__

    @wraps(default)
    def call(position: Any, *arguments: Any) -> Any:
        return getattr(type(position), name, default)(position, *arguments)

    def choose(position: Any, *_arguments: Any) -> Any:
        return getattr(position.instance_class, name, default)

    choose.__signature__ = inspect.signature(default)  # type: ignore[attr-defined]
    inline_as(call, choose)
    return cast(Function, call)


def has_method(position: object, name: str) -> bool:
    """A constant in compiled code. So is `hasattr`, but that doubles the time to compile a function."""
    return hasattr(position, name)


def only_with(method: str, otherwise: Callable[..., Any]) -> Callable[[Function], Function]:
    """Mark a helper `(state, position, ...)` as needless, and so not to be compiled, without this method."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def call(state: object, position: object, *arguments: object) -> Any:
            return (function if hasattr(position, method) else otherwise)(state, position, *arguments)

        def choose(_state: Any, position: Any, *_arguments: Any) -> Any:
            return function if hasattr(position.instance_class, method) else otherwise

        choose.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
        inline_as(call, choose)
        return cast(Function, call)

    return decorate


@infer_global(has_method)
class _HasMethod(AbstractTemplate):
    def generic(self, arguments: Any, _named: Any) -> Any:
        return types.boolean(*arguments) if isinstance(arguments[1], types.StringLiteral) else None


@lower_builtin(has_method, types.BaseNamedTuple, types.StringLiteral)
def _emit_has_method(context: Any, _builder: Any, signature: Any, _values: Any) -> Any:
    position, name = signature.args
    return context.get_constant(types.boolean, hasattr(position.instance_class, name.literal_value))


@cache
def _bound(method: Callable[..., Any]) -> type:
    """Teach numba that `position.method(...)` means `method(position, ...)`."""
    inline(method)

    def resolve(context: Any, arguments: Any, named: Any) -> tuple[Any, Any]:
        function = context.resolve_value_type(method)
        return function, function.get_call_type(context, tuple(arguments), named)

    class Bound(AbstractTemplate):
        key = (method, "bound")

        def generic(self, arguments: Any, named: Any) -> Any:
            _, signature = resolve(self.context, (self.this, *arguments), named)
            return signature.replace(pysig=inspect.signature(method)).as_method()

    @lower_builtin(Bound.key, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        compiled = context.get_function(*resolve(context.typing_context, signature.args, {}))
        context.add_linking_libs(getattr(compiled, "libs", ()))
        return compiled(builder, values)

    return Bound


@infer_getattr
class _Methods(AttributeTemplate):
    key = types.BaseNamedTuple

    def generic_resolve(self, position: Any, name: str) -> Any:
        method = _METHODS.get(position.instance_class, {}).get(name)
        return method and types.BoundFunction(_bound(method), position)
