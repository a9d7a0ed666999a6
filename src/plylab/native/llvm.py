"""What the modules that write LLVM by hand have in common."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model
from numba.np.arrayobj import populate_array


def call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """Call one of LLVM's intrinsics or a C function, which returns the type `result`."""
    declaration = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, declaration, name), values)


def start_of(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """The address of an array's first item."""
    return context.make_array(kind)(context, builder, array).data


def array_from(context: Any, builder: Any, kind: Any, start: Any, length: Any) -> Any:
    """A flat array of so many items from that address on. It owns no memory."""
    view = context.make_array(kind)(context, builder)
    size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
    populate_array(view, builder.bitcast(start, view.data.type), [length], [length.type(size)], size, None)
    return view._getvalue()


class RegisterType(types.Type):
    """A numba type whose values are those of one LLVM type, such as a vector."""

    def __init__(self, name: str, llvm_type: Any) -> None:
        super().__init__(name)
        self.llvm_type = llvm_type


register_model(RegisterType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm_type))
