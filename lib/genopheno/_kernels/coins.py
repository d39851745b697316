"""Toss many biased coins independently, with no branch for each.

Plainly, coin i comes up heads if a uniform draw is below its chance. Here one draw from an alias
table (Walker, 1977) settles eight coins. The tests check the chances and their independence.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from genopheno._jit import part
from genopheno._kernels.streams import Stream, bits

AT_ONCE = 64


@part
class Coins(NamedTuple):
    starts: np.ndarray  # for each eight coins, where their table starts in `aliases`
    aliases: np.ndarray

    def toss(self, first: int, stream: Stream) -> int:
        """Toss AT_ONCE coins from `first`, a multiple of that. Return a bit set for each head."""
        heads, eight = 0, first >> 3
        for k in range(min(8, len(self.starts) - eight)):
            draw: Any = np.int64(bits(stream) >> np.uint64(1))
            entry = self.aliases[self.starts[eight + k] + (draw & 255)]
            heads |= ((draw if draw >> 15 < entry >> 8 else entry) & 255) << 8 * k
        return heads


def new_coins(chances: np.ndarray) -> Coins:
    """Return coins that have these chances of heads."""
    return _coins(chances.tobytes())


@lru_cache(maxsize=32)
def _coins(chances: bytes) -> Coins:
    padded = np.frombuffer(chances + bytes(-len(chances) % 64)).reshape(-1, 8)
    distinct, index = np.unique(padded, axis=0, return_inverse=True)
    heads = (np.arange(256)[:, None] >> np.arange(8)) & 1
    patterns = np.where(heads, distinct[:, None], 1 - distinct[:, None]).prod(axis=2)
    return Coins(256 * index.ravel(), _alias_tables(patterns).ravel())


def _alias_tables(chances: np.ndarray) -> np.ndarray:
    """Walker's table for each row, in integers: an entry is a 48-bit threshold over an alias."""
    full, rows = 1 << 48, np.arange(len(chances))
    shares = (chances * 256 * full).astype(np.int64)
    shares[rows, chances.argmax(axis=1)] -= shares.sum(axis=1) - 256 * full
    tables = np.empty_like(shares)
    for _ in range(256):
        poor, rich = shares.view(np.uint64).argmin(axis=1), shares.argmax(axis=1)
        tables[rows, poor] = shares[rows, poor] << 8 | rich
        shares[rows, rich] -= full - shares[rows, poor]
        shares[rows, poor] = -1  # settled: the least with a sign, and the greatest without
    return tables
