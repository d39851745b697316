"""Compilation, its cache, SIMD and callbacks: the only code that knows numba's internals."""

from genopheno._jit.compiled import bind, inline, kernel, part, routine, specialised

__all__ = ["bind", "inline", "kernel", "part", "routine", "specialised"]
