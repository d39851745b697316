"""A change to how numba builds code. It uses numba's internals, so the version is pinned."""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Unbuilt(JITCodeLibrary):
    """Code that is only ever linked into a kernel."""

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda _name, _environment: None)  # it has no address

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class LinkOnly(Compiler):
    """Leave a function to be optimised and turned into machine code with the kernel that calls it.

    numba would do both to every function, with all that it calls, which doubles a search's
    compilation.
    """

    def __init__(self, typing: Any, target: Any, _library: Any, *arguments: Any) -> None:
        super().__init__(typing, target, _Unbuilt(target.codegen(), "linked"), *arguments)
