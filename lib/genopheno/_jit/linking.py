"""Optimise a kernel's code once, when all that it calls has been linked to it.

numba would optimise each function and turn it into machine code, with all that it calls, and then
do so again for its caller.
"""

from types import SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary


class _Unoptimised(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class CalledCode(_Unoptimised):
    """The code of a function that only compiled code calls."""

    _shared_module: Any

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda _name, _environment: None)  # it has no address

    def finalize(self) -> None:
        self._finalized = True

    def reached(self) -> dict[Any, None]:
        """Return, each once, the code that this calls, and what that calls in turn."""
        found = dict.fromkeys(self._linking_libraries)
        for library in self._linking_libraries:
            if isinstance(library, CalledCode):
                found |= library.reached()
        return found

    def _get_module_for_linking(self) -> Any:
        if self._shared_module is None:
            whole = self._final_module.clone()
            # The linker drops a function of numba's that is not called yet, so those come last.
            for library in sorted(self.reached(), key=lambda code: type(code) is not CalledCode):
                is_ours = isinstance(library, CalledCode)
                module = library._final_module if is_ours else library._get_module_for_linking()
                whole.link_in(module, preserve=True)
            for function in whole.functions:
                if not function.is_declaration and function.linkage == llvm.Linkage.external:
                    function.linkage = "linkonce_odr"
            self._shared_module = whole
        return self._shared_module


class KernelCode(_Unoptimised):
    """The code of a kernel, which counts no references, and so needs no pass to prune them."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.enable_object_caching()

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)
