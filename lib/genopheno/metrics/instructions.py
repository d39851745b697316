"""Portable instructions that the compressor needs and numba does not offer."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def _pack(_typing: Any, lanes: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        vector = values[0].type
        word = builder.bitcast(values[0], ir.IntType(vector.count * vector.element.width))
        return builder.zext(word, ir.IntType(64))

    return types.int64(lanes), generate


pack: Any = _pack
"""In a kernel, up to 64 bits of integer or boolean lanes as one int64, the first lane lowest."""


@intrinsic
def _choose(_typing: Any, condition: Any, yes: Any, no: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        chosen = builder.select(*values)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), generate


choose: Any = _choose
"""In a kernel, `yes if condition else no` for integers, with no branch to mispredict."""


def address_of(function: Any, *examples: Any) -> int:
    """Return where a kernel's code for arguments like these lies, in this process."""
    code = function.get_compile_result(types.float64(*map(function.typeof_pyval, examples)))
    return code.library.get_pointer_to_function(code.fndesc.llvm_func_name)


@intrinsic
def _call(_typing: Any, address: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        convention, kinds = context.call_conv, (types.float64, tuple(arguments))
        function = builder.inttoptr(values[0], convention.get_function_type(*kinds).as_pointer())
        unpacked = cgutils.unpack_tuple(builder, values[1])
        return convention.call_function(builder, function, *kinds, unpacked)[1]

    flat = all(a.ndim == 1 and a.layout == "C" for a in arguments if isinstance(a, types.Array))
    return (types.float64(address, arguments), generate) if flat else None


call: Any = _call
"""In a kernel, call `address_of` another, which returns a float, with a tuple of its arguments."""
