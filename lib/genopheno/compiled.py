"""How the library is compiled: cached kernels, the functions they call, and parts.

A *kernel* is called from Python. A *part* is a NamedTuple of arrays whose methods numba resolves
from its class, so one kernel serves every representation and problem at no run-time cost.
"""

from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import intrinsic, lower_builtin, register_jitable

from genopheno.kernel_cache import KernelCache, is_hashed
from genopheno.kernel_cache import source_hash as source_hash
from genopheno.numba_tuning import LinkOnly

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T", bound=type)

_CALLED = {"error_model": "numpy", "pipeline_class": LinkOnly}
_METHODS: dict[Any, type] = {}


def _cached(function: F, **options: bool) -> F:
    jit = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    dispatcher = jit(function)
    dispatcher._cache = KernelCache(function)
    return cast(F, dispatcher)


def kernel(function: F) -> F:
    """Compile a serial function that releases the GIL and works in arrays that it is given.

    It counts no references, which in a hot loop would cost more than the work. So neither it nor
    what it calls can allocate or return an array, or assign one array to a slice of another.
    """
    return _cached(function, _nrt=False)


def allocating_kernel(function: F) -> F:
    """Compile a serial function that releases the GIL and may create arrays."""
    return _cached(function)


def bind(function: Any, *arguments: Any) -> Callable[[], Any]:
    """Return a kernel's call on fixed arguments. Finding a part's type is most of a short call."""
    return partial(function.compile(tuple(map(numba.typeof, arguments))), *arguments)


def inline(function: F) -> F:
    """Let kernels call a small function, at no cost. From Python it runs uncompiled."""
    return cast(F, register_jitable(forceinline=True, **_CALLED)(function))


def routine(function: F) -> F:
    """Let kernels call a large function, of which each then holds one copy."""
    return cast(F, register_jitable(forceinline=False, **_CALLED)(function))


def part(cls: T) -> T:
    """Let kernels call the methods of a NamedTuple, with positional arguments."""
    if not is_hashed(cls):  # numba goes by the name, and would take an edited class for the old one
        cls.__name__ += f"_{len(_METHODS)}"
    for name, method in vars(cls).items():
        if isinstance(method, FunctionType) and not name.startswith("_"):
            _METHODS[method] = _method_type(inline(method), (cls, name))
    return cls


def _method_type(method: Callable[..., Any], identity: tuple[type, str]) -> type:
    """Type and lower `part.method(...)` as the plain call `method(part, ...)`."""

    class Bound(AbstractTemplate):
        key = identity

        def generic(self, arguments: Any, _keywords: Any) -> Any:
            function = self.context.resolve_value_type(method)
            return function.get_call_type(self.context, (self.this, *arguments), {}).as_method()

    @lower_builtin(identity, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function = context.typing_context.resolve_value_type(method)
        signature = function.get_call_type(context.typing_context, signature.args, {})
        compiled = context.get_function(function, signature)
        context.add_linking_libs(getattr(compiled, "libs", ()))
        return compiled(builder, values)

    return Bound


@infer_getattr
class _Methods(AttributeTemplate):
    key = types.BaseNamedTuple

    def generic_resolve(self, owner: Any, name: str) -> Any:
        bound = _METHODS.get(getattr(owner.instance_class, name, None))
        return bound and types.BoundFunction(bound, owner)


def _bit_count(instruction: str) -> Callable[[Any], int]:
    @intrinsic
    def count(_typing: Any, word: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            flags = [] if instruction == "ctpop" else [context.get_constant(types.boolean, False)]
            return builder.zext(
                getattr(builder, instruction)(values[0], *flags),
                context.get_value_type(types.int64),
            )

        return types.int64(word), generate

    return cast(Callable[[Any], int], count)


count_ones = _bit_count("ctpop")
trailing_zeros = _bit_count("cttz")
leading_zeros = _bit_count("ctlz")


@intrinsic
def high_product(_typing: Any, first: Any, second: Any) -> Any:
    """In a kernel, the upper half of the 128-bit product of two unsigned words."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(builder.zext(values[0], wide), builder.zext(values[1], wide))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return types.int64(types.uint64, types.uint64), generate


@intrinsic
def _at(_typing: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    return (types.CPointer(array.dtype)(array), generate) if array.layout == "C" else None


pointer: Callable[[Any], Any] = _at
"""In a kernel, a contiguous array as a flat pointer: indexing it skips the test for negatives."""


@intrinsic
def bytes_of(_typing: Any, array: Any) -> Any:
    """In a kernel that counts no references, a contiguous vector's memory as a vector of bytes."""
    kind = types.Array(types.uint8, 1, "C")

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        words = context.make_array(array)(context, builder, values[0])
        view, one = context.make_array(kind)(context, builder), words.itemsize.type(1)
        data = builder.bitcast(words.data, view.data.type)
        size = builder.mul(words.nitems, words.itemsize)
        context.populate_array(
            view, data=data, shape=[size], strides=[one], itemsize=one, meminfo=None
        )
        return view._getvalue()

    return (kind(array), generate) if array.layout == "C" and array.ndim == 1 else None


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
