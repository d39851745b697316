"""The correlation of whole matrices, as the items of one are reordered."""

import numpy as np
from scipy.spatial.distance import squareform

from genopheno.compiled import kernel, pointer
from genopheno.lanes import load_rows, product_diagonal, splat, total
from genopheno.stats.matrices import count_items, pair
from genopheno.stats.permutations import ROUNDING, spans

COLLINEAR = 1e-10  # with less of its variance left unexplained, a matrix counts as a copy of z
_PANEL = 16  # float32 columns in a cache line
_TILE = 8
# A product passes through at most 14 roundings, and the products' magnitudes add up to at most 1.
_ERROR = 16 * ROUNDING


class Correlations:
    """The r of standardised, condensed x with each fixed matrix."""

    def __init__(self, x: np.ndarray, *fixed: np.ndarray) -> None:
        self.x, self.fixed, self.items = x, fixed, count_items(len(x))
        self.x_panels, self.fixed_panels = _panels(x), tuple(map(_panels, fixed))

    def screen(self, orders: np.ndarray) -> tuple[np.ndarray, float]:
        panels = len(self.x_panels)
        forward, backward = np.zeros((2, panels, len(orders), _PANEL), np.uint16)
        _split(orders, forward, backward)
        sums = np.zeros((len(orders), len(self.fixed)))
        for start, stop in spans(panels, orders.size * _PANEL):
            _add_products(self.x_panels, self.fixed_panels, forward, backward, start, stop, sums)
        return sums / 2, _ERROR

    def exact(self, orders: np.ndarray, column: int) -> np.ndarray:
        sums = np.zeros(len(orders))
        _add_exact_products(self.x, self.fixed[column], orders, sums)
        return sums


class PartialCorrelation:
    """The r of x and y given z, from x, the part of y that z leaves unexplained, and z."""

    def __init__(self, x: np.ndarray, residual: np.ndarray, z: np.ndarray) -> None:
        self.parts = Correlations(x, residual, z)

    def screen(self, orders: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        r, error = self.parts.screen(orders)
        unexplained = 1 - r[:, 1:] ** 2
        return r[:, :1] / np.sqrt(unexplained), 4 * error / (unexplained - 4 * error).clip(0)

    def exact(self, orders: np.ndarray, column: int) -> np.ndarray:
        unexplained = 1 - self.parts.exact(orders, 1) ** 2
        unexplained[unexplained < COLLINEAR] = np.inf  # nothing is left to correlate, so r is 0
        return self.parts.exact(orders, 0) / np.sqrt(unexplained)


def _panels(values: np.ndarray) -> np.ndarray:
    """Return the square matrix as [panel, row, column], a row of a panel to each cache line."""
    square = squareform(values.astype(np.float32), checks=False)
    shape = -(-len(square) // _PANEL), len(square), _PANEL
    room = np.zeros((shape[0] * shape[1] + 1) * _PANEL, np.float32)
    skip = -room.ctypes.data // room.itemsize % _PANEL
    panels = room[skip : skip - _PANEL].reshape(shape)
    for number, panel in enumerate(panels):
        columns = square[number * _PANEL : (number + 1) * _PANEL].T
        panel[:, : columns.shape[1]] = columns
    return panels


@kernel
def _split(orders: np.ndarray, forward: np.ndarray, backward: np.ndarray) -> None:
    """Lay out each ordering and its inverse as [panel, ordering, column]."""
    width = np.uint64(_PANEL)
    for row in range(len(orders)):
        for place in range(orders.shape[1]):
            item, image = np.uint64(place), np.uint64(orders[row, place])
            forward[item // width, row, item % width] = image
            backward[image // width, row, image % width] = item


@kernel
def _add_products(
    x: np.ndarray,
    fixed: tuple[np.ndarray, ...],
    forward: np.ndarray,
    backward: np.ndarray,
    start: int,
    stop: int,
    sums: np.ndarray,
) -> None:
    """Add x[p[i], p[j]] * y[i, j] over all j and some panels of i, for each p and one or two y.

    With k = p[j] and q the inverse of p, the term is x[p[i], k] * y[q[k], i]. Only rows are then
    reordered, so a tile of i and k is the trace of a product of two tiles, each read a row at a
    time. Two panels stay in cache while every ordering visits them.
    """
    panels, items, orderings = x.shape[0], x.shape[1], len(sums)
    for i in range(start, stop):
        for k in range(panels):
            for p in range(orderings):
                first = second = splat(np.float32(0), _TILE)
                for corner in range(4):
                    down, across = (corner >> 1) * _TILE, (corner & 1) * _TILE
                    x_rows = (i * orderings + p) * _PANEL + down
                    y_rows = (k * orderings + p) * _PANEL + across
                    x_at, y_at = k * items * _PANEL + across, i * items * _PANEL + down
                    tile = load_rows(x, x_at, _PANEL, forward, x_rows, _TILE)
                    first += product_diagonal(
                        tile, load_rows(fixed[0], y_at, _PANEL, backward, y_rows, _TILE)
                    )
                    second += product_diagonal(
                        tile, load_rows(fixed[-1], y_at, _PANEL, backward, y_rows, _TILE)
                    )
                pointer(sums)[p * len(fixed)] += total(first)
                if len(fixed) == 2:
                    pointer(sums)[2 * p + 1] += total(second)


@kernel
def _add_exact_products(x: np.ndarray, y: np.ndarray, orders: np.ndarray, sums: np.ndarray) -> None:
    """Add x[p[i], p[j]] * y[i, j] over i < j, for each ordering p."""
    items = orders.shape[1]
    for p in range(len(orders)):
        place = 0
        for i in range(items):
            row = 0.0
            for j in range(i + 1, items):
                moved = pair(np.int64(orders[p, i]), np.int64(orders[p, j]), items)
                row += pointer(x)[moved] * pointer(y)[place]
                place += 1
            sums[p] += row
