"""numba's compiler, changed to compile sooner and to index faster. No result changes."""

from typing import Any

import numba
import numpy as np
from numba.core import typed_passes as typed
from numba.core import untyped_passes as untyped
from numba.core.compiler import Compiler, DefaultPassBuilder

from genopheno._jit.linking import CalledCode, KernelCode
from genopheno._jit.lowering import UncountedLowering, UnsignedIndices
from genopheno._jit.source import is_hashed

_NEEDLESS = (
    untyped.WithLifting,
    untyped.InlineClosureLikes,
    untyped.MakeFunctionToJitFunction,
    untyped.InlineInlinables,
    untyped.LiteralUnroll,
    untyped.LiteralPropagationSubPipelinePass,
    typed.InlineOverloads,
    typed.NopythonRewrites,
)
"""The passes for what the library's code never has, such as closures and array expressions."""


class Kernel(Compiler):
    """The compiler of a function that Python calls."""

    code: type = KernelCode

    def __init__(self, typing: Any, target: Any, _library: Any, *arguments: Any) -> None:
        super().__init__(typing, target, self.code(target.codegen(), "kernel"), *arguments)

    def define_pipelines(self) -> list[Any]:
        manager = DefaultPassBuilder.define_nopython_pipeline(self.state)
        if is_hashed(self.state.func_id.func):  # a user's code goes through the usual passes
            manager.add_pass_after(UnsignedIndices, typed.PreLowerStripPhis)
            swaps = {} if self.state.flags.nrt else {typed.NativeLowering: UncountedLowering}
            manager.passes = [
                (swaps.get(step, step), name)
                for step, name in manager.passes
                if step not in _NEEDLESS
            ]
            manager.finalize()
        return [manager]


class LinkOnly(Kernel):
    """The compiler of a function that only compiled code calls."""

    code = CalledCode


def try_out() -> None:
    """Raise unless both compilers work under this version of numba."""

    @numba.extending.register_jitable(pipeline_class=LinkOnly)
    def copy(values: np.ndarray, source: int, target: int) -> None:
        values[target] = values[source]

    values = np.arange(3)
    jit = numba.njit(pipeline_class=Kernel, _nrt=False)
    jit(lambda values, i: copy(values, i, i - 1))(values, 2)
    if values.tolist() != [0, 2, 2]:
        raise RuntimeError("the tuned compilers give a wrong result")
