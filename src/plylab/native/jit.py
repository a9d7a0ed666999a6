"""The decorators that turn plain Python into machine code.

Compiled code cannot allocate or touch Python objects: its caller supplies every buffer. With
`NUMBA_DISABLE_JIT=1` all of it runs as plain Python, in a debugger if need be.
"""

import itertools
import os
import secrets
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core import sigutils
from numba.core.bytecode import FunctionIdentity
from numba.core.errors import NumbaError
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin

from plylab.errors import InputError
from plylab.native.cache import KernelCache
from plylab.native.complaints import plain_complaint
from plylab.native.inlining import OPTIONS, inline_as
from plylab.native.stopwatch import compiling

Function = TypeVar("Function", bound=Callable[..., Any])


# numba numbers its symbols from 1 in each process, so code cached by two processes could share a name.
def _renumber_symbols() -> None:
    FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))


_renumber_symbols()
os.register_at_fork(after_in_child=_renumber_symbols)


class _Kernel(CPUDispatcher):
    def __init__(self, function: Callable[..., Any]) -> None:
        options = {**OPTIONS, "nopython": True, "nogil": True, "forceinline": False}  # else inherited
        super().__init__(function, locals={}, targetoptions=options)
        self._cache = KernelCache(function)
        # A recursive kernel specialised on a literal argument crashes the process that loads it.
        fold = self._compiler.fold_argument_types
        self._compiler.fold_argument_types = lambda arguments, named: fold(
            [types.unliteral(argument) for argument in arguments],
            {name: types.unliteral(argument) for name, argument in named.items()},
        )

    def fold_argument_types(self, arguments: Any, named: Any) -> Any:
        """numba asks this at each recursive call, and then infers the kernel's result anew. Once will do."""
        if frame := self.typingctx.callstack.findfirst(self.py_func):
            inferrer = frame.typeinfer
            vars(inferrer).setdefault("return_types_from_partial", cache(inferrer.return_types_from_partial))
        return super().fold_argument_types(arguments, named)

    def compile(self, signature: Any) -> Any:
        if tuple(sigutils.normalize_signature(signature)[0]) in self.overloads:
            return super().compile(signature)
        with compiling(), self._cache.claim(signature):
            try:
                return super().compile(signature)
            except NumbaError as error:
                if complaint := plain_complaint(error):
                    raise InputError(complaint) from error
                raise


def kernel(function: Function) -> Function:
    """Compile `function` on first use, once per position type, and cache it. It releases the GIL."""
    if function.__closure__:
        raise TypeError(f"{function.__qualname__} is a closure, which the compile cache cannot tell apart")
    return function if numba.config.DISABLE_JIT else cast(Function, _Kernel(function))


def inline(function: Function) -> Function:
    """Make a helper that is inlined into compiled callers, and stays plain Python for all others."""
    inline_as(function, lambda *_arguments, **_named: function)
    return function


def pasted(function: Function) -> Function:
    """Make a helper that returns an array, or calls its kernel back. numba must paste such a one in."""
    vars(function).update(targetoptions={"inline": "always"}, py_func=function)  # what numba's inliner reads
    return inline(function)


def primitive(emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Pair a Python function of 64-bit integers with `emit(builder, *values)`, which writes it in LLVM."""

    def register(function: Function) -> Function:
        arguments = [types.int64] * function.__code__.co_argcount

        class Typing(ConcreteTemplate):
            key = function
            cases = (types.int64(*arguments),)

        infer_global(function, types.Function(Typing))
        lower_builtin(function, *arguments)(lambda _context, builder, _types, values: emit(builder, *values))
        return function

    return register


def specialised(function: Any, *examples: Any) -> Callable[..., Any]:
    """Compile a kernel now, for these very records and for other arguments like `examples`.

    A record is handed over as bare bytes: describing its fields on each call would outlast a short search.
    """
    if not isinstance(function, _Kernel):  # plain Python, in a trace or a debugger
        return function
    entry_point = function.compile(tuple(map(numba.typeof, examples)))
    places = [place for place, example in enumerate(examples) if isinstance(example, np.record)]
    memories = {place: examples[place].base.view(np.uint8) for place in places}
    return lambda *arguments: entry_point(*map(memories.get, range(len(arguments)), arguments))
