"""Sort the best few of a population to its front: a stable partial sort, in place."""

from typing import Any

import numpy as np

from genopheno._jit import inline, routine

MOST_INSERTED = 2048
"""Up to so many ranks, an insertion sort is quicker than a heap."""


@inline
def sort_best(
    slots: np.ndarray, costs: np.ndarray, members: int, ranked: int, overtaking: int, heap: Any
) -> None:
    """Bring the `ranked` lowest in cost of `slots[:members]` to the front, in order.

    Of two that tie the earlier wins, unless the later is at `overtaking` or beyond. The sort is by
    insertion if `heap` is None, and then the heap is not even compiled.
    """
    if heap is not None:
        _sort_by_heap(slots, costs, members, ranked, overtaking)
        return
    for i in range(1, members):
        slot, last = slots[i], min(i, ranked) - 1
        cost, wins_ties = costs[slot], i >= overtaking
        if cost > costs[slots[last]] or (cost == costs[slots[last]] and not wins_ties):
            continue
        low, high = 0, last
        while low < high:
            middle = (low + high) >> 1
            rival = costs[slots[middle]]
            if cost < rival or (cost == rival and wins_ties):
                high = middle
            else:
                low = middle + 1
        slots[i] = slots[last]  # while the ranks are filling, that is one place down
        for j in range(last, low, -1):
            slots[j] = slots[j - 1]
        slots[low] = slot


@routine
def _sort_by_heap(
    slots: np.ndarray, costs: np.ndarray, members: int, ranked: int, overtaking: int
) -> None:
    """Leave every slot where insertion would. Meanwhile its upper half holds its rank in a tie."""
    for i in range(members):
        slots[i] += (i if i < overtaking else -i) << 32
    for i in range(ranked // 2 - 1, -1, -1):
        _sink(slots, costs, i, ranked)
    for i in range(ranked, members):
        if _is_worse(costs, slots[0], slots[i]):
            slots[0], slots[i] = slots[i], slots[0]
            _sink(slots, costs, 0, ranked)
    for i in range(ranked - 1, 0, -1):
        slots[0], slots[i] = slots[i], slots[0]
        _sink(slots, costs, 0, i)
    for i in range(members):
        slots[i] &= 0xFFFFFFFF


@inline
def _is_worse(costs: np.ndarray, first: int, second: int) -> bool:
    a, b = costs[first & 0xFFFFFFFF], costs[second & 0xFFFFFFFF]
    return (a > b) | ((a == b) & (first > second))


@inline
def _sink(heap: np.ndarray, costs: np.ndarray, at: int, size: int) -> None:
    """Move an entry down a heap that has the worst on top."""
    entry, child = heap[at], 2 * at + 1
    while child < size:
        child += _is_worse(costs, heap[min(child + 1, size - 1)], heap[child])
        if not _is_worse(costs, heap[child], entry):
            break
        heap[at], at, child = heap[child], child, 2 * child + 1
    heap[at] = entry


@inline
def median(values: np.ndarray, count: int) -> float:
    """Return the median of `values[:count]`, which it reorders (Hoare's selection)."""
    low, high, middle = 0, count - 1, count // 2
    while low < high:
        pivot, i, j = values[middle], low, high
        while i <= j:
            while values[i] < pivot:
                i += 1
            while values[j] > pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i, j = i + 1, j - 1
        low, high = i if j < middle else low, j if middle < i else high
    below = values[middle] if count % 2 else values[0]
    for i in range(0 if count % 2 else middle):
        below = max(below, values[i])
    return below / 2 + values[middle] / 2
