"""Normalised compression distance (Seaton 2013, Eq. 3.8), with gzip at level 6 as the compressor.

    NCD(p, q) = (C(pq) - min(C(p), C(q))) / max(C(p), C(q))

It depends on the order of the texts, and a text is a small distance from itself.
"""

import gzip
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from genopheno.compiled import inline, kernel, part, pointer
from genopheno.metrics.deflate import TABLE, WINDOW, gzip_size
from genopheno.metrics.huffman import SCRATCH
from genopheno.runs import count_workers, parallel_map, slices

LONGEST_TEXT = WINDOW // 2
"""The most bytes that a `Compressor` takes in one text."""

_ANCHORED, _ANCHOR_SIZE = SCRATCH, SCRATCH + 1


@inline
def _normalise(first: Any, second: Any, both: Any) -> Any:
    return (both - np.minimum(first, second)) / np.maximum(first, second)


@part
class Compressor(NamedTuple):
    """The NCD from one text to others, inside a kernel. Each thread needs its own."""

    window: np.ndarray
    table: np.ndarray
    work: np.ndarray

    def anchor(self, text: np.ndarray, length: int) -> None:
        """Measure from `text[:length]`, which is copied."""
        work = pointer(self.work)
        for at in range(length):
            pointer(self.window)[at] = pointer(text)[at]
        work[_ANCHORED] = length
        work[_ANCHOR_SIZE] = gzip_size(pointer(text), work[_ANCHORED], pointer(self.table), work)

    def distance(self, text: np.ndarray, length: int) -> float:
        """Return NCD(anchored text, `text[:length]`)."""
        window, table, work = pointer(self.window), pointer(self.table), pointer(self.work)
        for at in range(length):
            window[work[_ANCHORED] + at] = pointer(text)[at]
        alone = gzip_size(pointer(text), np.int64(length), table, work)
        both = gzip_size(window, work[_ANCHORED] + length, table, work)
        return _normalise(work[_ANCHOR_SIZE], alone, both)


def new_compressor() -> Compressor:
    """Return a compressor with scratch space of its own."""
    return Compressor(
        np.zeros(WINDOW + 64, np.uint8), np.zeros(TABLE, np.uint16), np.zeros(SCRATCH + 2, np.int64)
    )


def _encode(name: str, text: str | bytes) -> bytes:
    if not isinstance(text, str | bytes):
        raise TypeError(f"{name} must be str or bytes, not {type(text).__name__}: try str({name})")
    return text.encode() if isinstance(text, str) else text


def ncd(first: str | bytes, second: str | bytes) -> float:
    """Return the normalised compression distance of two texts, in the order given."""
    first, second = _encode("first", first), _encode("second", second)
    sizes = (len(gzip.compress(text, 6)) for text in (first, second, first + second))
    return float(_normalise(*sizes))


@kernel
def _measure(
    compressor: Compressor, joined: np.ndarray, ends: np.ndarray, row: int, low: int, out: Any
) -> None:
    compressor.anchor(joined[ends[row] :], ends[row + 1] - ends[row])
    for column in range(low, low + len(out)):
        start = ends[column]
        out[column - low] = compressor.distance(joined[start:], ends[column + 1] - start)


def _ordered_distances(texts: list[bytes], workers: int | None) -> np.ndarray:
    """Return the square of NCD(row, column), for texts in order of length."""
    short = sum(len(text) <= LONGEST_TEXT for text in texts)
    joined = np.frombuffer(bytearray().join([*texts[:short], bytes(64)]), np.uint8)
    ends = np.cumsum([0, *map(len, texts[:short])])
    square = np.empty((len(texts), len(texts)))
    shares = count_workers(workers)

    def fill(share: int) -> None:
        compressor, amounts = new_compressor(), slices()
        for row in range(share, len(texts), shares):
            low = 0
            while row < short and low < short:
                high = min(low + min(next(amounts), 256), short)
                _measure(compressor, joined, ends, row, low, square[row, low:high])
                low = high
            for column, _ in zip(range(low, len(texts)), slices(), strict=False):
                square[row, column] = ncd(texts[row], texts[column])

    list(parallel_map(fill, range(shares), shares))
    return square


def ncd_matrix(texts: Sequence[str | bytes], workers: int | None = None) -> np.ndarray:
    """Return the NCD of every pair, as the mean of both orders, in the order of scipy's `pdist`."""
    if isinstance(texts, str | bytes):
        raise TypeError("texts must be a sequence of texts, not one text: put it in a list")
    encoded = [_encode(f"texts[{index}]", text) for index, text in enumerate(texts)]
    distinct = sorted(dict.fromkeys(encoded), key=len)
    square = _ordered_distances(distinct, workers)
    rank = {text: index for index, text in enumerate(distinct)}
    ranks = np.array([rank[text] for text in encoded], np.intp)
    condensed = np.empty(len(ranks) * (len(ranks) - 1) // 2)
    start = 0
    for index, row in enumerate(ranks):
        later = ranks[index + 1 :]
        condensed[start : start + len(later)] = (square[row, later] + square[later, row]) / 2
        start += len(later)
    return condensed
