"""Have numba write less code for LLVM to read, for the same work."""

from collections import Counter
from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering


@register_pass(mutates_CFG=False, analysis_only=False)
class UnsignedIndices(FunctionPass):
    """Take `array[i]` to have i >= 0, which spares a hot loop the test for counting from the end.

    So the library's kernels write `array[-1]` only with a constant.
    """

    _name = "unsigned_indices"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            if isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem":
                array, index, *value = signature.args
                if isinstance(array, types.Array) and isinstance(index, types.Integer):
                    del state.calltypes[node]
                    state.calltypes[node] = signature.replace(args=(array, types.uintp, *value))
        return True


class _Uncounted(Lower):
    """Where no references are counted, nothing is freed, and no part need go on the stack."""

    def _find_singly_assigned_variable(self) -> None:
        super()._find_singly_assigned_variable()
        assigned = {
            label: [assignment.target.name for assignment in block.find_insts(ir.Assign)]
            for label, block in self.blocks.items()
        }
        times = Counter(name for names in assigned.values() for name in names)
        self._singly_assigned_vars |= {name for name in assigned[self.firstblk] if times[name] == 1}

    def delvar(self, name: str) -> None:
        pass


@register_pass(mutates_CFG=False, analysis_only=False)
class UncountedLowering(NativeLowering):
    """Write LLVM's code for a function that counts no references."""

    _name = "uncounted_lowering"
    lowering_class: Any = _Uncounted
