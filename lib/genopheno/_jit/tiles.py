"""The inner step of a Mantel test, on square tiles of 16-bit integers, in portable vectors."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from genopheno._jit.simd import Lanes

SIDE = 32
"""A tile's rows and columns. One row is one cache line."""

_SHORT, _WORD, _INDEX = ir.IntType(16), ir.IntType(32), ir.IntType(64)


def _shuffle(builder: Any, first: Any, second: Any, picks: Any) -> Any:
    mask = list(picks)
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_WORD, len(mask)), mask))


def _transpose(builder: Any, rows: list[Any]) -> list[Any]:
    """Transpose each half of eight vectors of 16, by interleaving runs of 1, 2 and then 4."""
    for run in 1, 2, 4:
        low = [
            half + start + other + step
            for half in (0, 8)
            for start in range(0, 4, run)
            for other in (0, 16)
            for step in range(run)
        ]
        pairs = [(row, row + run) for row in range(8) if not row & run]
        rows = [
            _shuffle(builder, rows[a], rows[b], [pick + high for pick in low])
            for a, b in pairs
            for high in (0, 4)
        ]
    return rows


def _multiply_pairs(builder: Any, first: Any, second: Any) -> Any:
    """Multiply lanes and add neighbours, in the form that LLVM makes one instruction."""
    wide = ir.VectorType(_WORD, 16)
    products = builder.mul(builder.sext(first, wide), builder.sext(second, wide))
    sums = builder.add(
        *(_shuffle(builder, products, products, range(odd, 16, 2)) for odd in (0, 1))
    )
    return builder.sitofp(sums, ir.VectorType(ir.FloatType(), 8))


@intrinsic
def _trace(_typing: Any, x: Any, x_rows: Any, ys: Any, y_start: Any, y_rows: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def read(panel: Any, rows: Any, row: int, column: int, count: int) -> Any:
            number = builder.zext(builder.load(builder.gep(rows, [_INDEX(row)])), _INDEX)
            line = builder.gep(panel, [builder.mul(number, _INDEX(SIDE))])
            vector = ir.VectorType(_SHORT, count).as_pointer()
            return builder.load(
                builder.bitcast(builder.gep(line, [_INDEX(column)]), vector), align=2
            )

        panels = [
            builder.gep(context.make_array(ys.dtype)(context, builder, y).data, [values[3]])
            for y in cgutils.unpack_tuple(builder, values[2])
        ]
        sums: dict[Any, Any] = {}
        for i in range(0, SIDE, 16):
            for k in range(0, SIDE, 8):
                halves = [read(values[0], values[1], i + row, k, 8) for row in range(16)]
                rows = [_shuffle(builder, halves[r], halves[r + 8], range(16)) for r in range(8)]
                columns = _transpose(builder, rows)
                for y in panels:
                    terms = [
                        _multiply_pairs(builder, column, read(y, values[4], k + place, i, 16))
                        for place, column in enumerate(columns)
                    ]
                    while len(terms) > 1:
                        terms = list(map(builder.fadd, terms[::2], terms[1::2], strict=True))
                    sums[y] = builder.fadd(sums[y], terms[0]) if y in sums else terms[0]
        return context.make_tuple(builder, signature.return_type, list(sums.values()))

    sums = types.UniTuple(Lanes(types.float32, 8), len(ys))
    return sums(x, x_rows, ys, y_start, y_rows), generate


trace: Any = _trace
"""In a kernel, for each y, lanes that add up to x[x_rows[i], k] * y[y_rows[k], i] over a tile.

x points to int16 rows of SIDE, and each of the tuple `ys` has such rows from `flat[y_start]` on.
`x_rows` and `y_rows` point to SIDE uint16 row numbers.
"""
