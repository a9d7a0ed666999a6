"""Compiles the helpers that are inlined into kernels, each only once and only as far as its callers need."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.typing.templates import infer, infer_global, make_overload_template

from plylab.native.guards import GuardingCompiler
from plylab.sources import is_ours

# Nothing calls our code from C, and numba's wrapper for that would compile each function a second time.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inline_as(function: Callable[..., Any], choose: Callable[..., Callable[..., Any]]) -> None:
    """In compiled code, `function` stands for the helper that `choose` returns for the arguments' types."""
    options = {**OPTIONS, "no_cpython_wrapper": True, "forceinline": True, "pipeline_class": _HelperCompiler}
    template = make_overload_template(function, choose, options, strict=False, inline="never")
    template._impl_cache = _ByTypes()
    infer(template)
    infer_global(function, types.Function(template))


class _ByTypes(dict[tuple[Any, ...], Any]):
    """numba's key ends with the caller's options, so each kind of caller would compile a helper anew."""

    def __getitem__(self, key: tuple[Any, ...]) -> Any:
        return super().__getitem__(key[:-1])

    def __setitem__(self, key: tuple[Any, ...], value: Any) -> None:
        super().__setitem__(key[:-1], value)


class _HelperCompiler(GuardingCompiler):
    def define_pipelines(self) -> Any:
        if is_ours(self.state.func_id.code):  # a user's may print, for which it must be loaded
            self.state.library = _Unoptimised(
                self.state.targetctx.codegen(), self.state.func_id.func_qualname
            )
        return super().define_pipelines()


class _Unoptimised(JITCodeLibrary):
    """A helper never runs by itself, so it needs no machine code. It is optimised within its kernel."""

    codegen = SimpleNamespace(set_env=lambda _name, _environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, _name: str) -> int:
        self._ensure_finalized()
        return 0
