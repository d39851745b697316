"""Have numba write less code for LLVM to read, for the same work."""

from collections import Counter
from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.np.arrayobj import load_item, store_item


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
    """Where no references are counted, nothing is freed, and few values need go on the stack."""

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

    def lower_getitem(
        self, kind: Any, expression: Any, array: Any, index: Any, signature: Any
    ) -> Any:
        address = self._address(array, index, signature)
        if address is None:
            return super().lower_getitem(kind, expression, array, index, signature)
        item = load_item(self.context, self.builder, signature.args[0], address)
        return self.context.cast(self.builder, item, signature.return_type, kind)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        address, vector = self._address(array, index, signature), signature.args[0]
        if address is None:
            return super().lower_setitem(array, index, value, signature)
        return store_item(
            self.context, self.builder, vector, self._cast_var(value, vector.dtype), address
        )

    def _address(self, array: Any, index: Any, signature: Any) -> Any:
        """Return where a contiguous vector's item is, in two instructions for numba's thirty.

        Return None for any other indexing, and if bounds are to be checked.
        """
        vector, place = self.typeof(array.name), self.typeof(index.name)
        is_vector = isinstance(vector, types.Array) and (vector.ndim, vector.layout) == (1, "C")
        is_constant = isinstance(place, types.IntegerLiteral) and place.literal_value >= 0
        is_unsigned = is_constant or signature.args[1] == types.uintp
        if self.context.enable_boundscheck or not (is_vector and is_unsigned):
            return None
        data = self.context.data_model_manager[vector].get(
            self.builder, self.loadvar(array.name), "data"
        )
        return self.builder.gep(data, [self._cast_var(index, types.uintp)])


@register_pass(mutates_CFG=False, analysis_only=False)
class UncountedLowering(NativeLowering):
    """Write LLVM's code for a function that counts no references."""

    _name = "uncounted_lowering"
    lowering_class: Any = _Uncounted
