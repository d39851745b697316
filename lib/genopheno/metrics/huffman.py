"""The size of a DEFLATE block's own Huffman codes (RFC 1951, §3.2.7), as zlib chooses them.

Optimal codes all spend the same on the data, but not on their own description, so ties have to
fall as they do in zlib's binary heap.
"""

from typing import Any

import numpy as np

from genopheno.compiled import inline, pointer, routine

END_OF_BLOCK, DISTANCES, SYMBOLS = 256, 288, 320
"""A block's counts are literals, the end mark and match lengths, then from 288 the distances."""

# Regions of the scratch array.
_SYMBOL, _WEIGHT, _HEAP, _MERGED, _LENGTH, _LEVEL, _HEADER = 0, 320, 640, 1280, 1920, 2560, 2592
SCRATCH = _HEADER + 32

# A heap entry packs weight, height and node. The node takes no part in comparisons.
_NODE, _HEIGHT, _NEVER = 0x3FF, 0x3F << 10, 1 << 40

_REPEAT, _FEW_ZEROS, _MANY_ZEROS = 16, 17, 18
_SENT_AS = np.argsort([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]) + 1


@inline
def _sink(work: Any, slot: int, entry: int) -> None:
    """Let an entry sink from a slot of the heap: it stops at a tie, and prefers the right child."""
    while True:
        left, right = work[_HEAP + 2 * slot], work[_HEAP + 2 * slot + 1]
        turn = right <= left | _NODE
        child = right if turn else left
        if entry <= child | _NODE:
            break
        work[_HEAP + slot] = child
        slot = 2 * slot + turn
    work[_HEAP + slot] = entry


@inline
def _limit_lengths(work: Any, leaves: int, limit: int) -> None:
    """Shorten the codes that pass the limit, at the expense of the longest that do not."""
    excess = 0
    for length in range(limit + 1):
        work[_LEVEL + length] = 0
    for node in range(2 * leaves - 2):
        excess += work[_LENGTH + node] > limit
        work[_LEVEL + min(work[_LENGTH + node], limit)] += node < leaves
    for _ in range(0, excess, 2):
        length = limit - 1
        while work[_LEVEL + length] == 0:
            length -= 1
        work[_LEVEL + length] -= 1
        work[_LEVEL + length + 1] += 2
        work[_LEVEL + limit] -= 1
    length = limit
    for rank in range(2 * leaves - 2):
        node = work[_MERGED + rank]
        if node < leaves:
            while work[_LEVEL + length] == 0:
                length -= 1
            work[_LEVEL + length] -= 1
            work[_LENGTH + node] = length


@routine
def _code(work: Any, leaves: Any, limit: Any) -> int:
    """Give each of two or more weights its code length, and return the bits that they take."""
    for leaf in range(leaves):
        work[_HEAP + 1 + leaf] = work[_WEIGHT + leaf] << 16 | leaf
        work[_HEAP + 1 + leaves + leaf] = _NEVER
    work[_HEAP + 1 + 2 * leaves] = _NEVER
    for slot in range(leaves // 2, 0, -1):
        _sink(work, slot, work[_HEAP + slot])
    for merge in range(leaves - 1):
        first, last = work[_HEAP + 1], work[_HEAP + leaves - merge]
        work[_HEAP + leaves - merge] = _NEVER
        _sink(work, 1, last)
        second = work[_HEAP + 1]
        work[_MERGED + 2 * merge] = first & _NODE
        work[_MERGED + 2 * merge + 1] = second & _NODE
        height = max(first & _HEIGHT, second & _HEIGHT) + _NODE + 1
        _sink(work, 1, ((first >> 16) + (second >> 16)) << 16 | height | leaves + merge)
    work[_LENGTH + 2 * leaves - 2] = 0
    for merge in range(leaves - 2, -1, -1):
        length = work[_LENGTH + leaves + merge] + 1
        work[_LENGTH + work[_MERGED + 2 * merge]] = length
        work[_LENGTH + work[_MERGED + 2 * merge + 1]] = length
    if (work[_HEAP + 1] & _HEIGHT) >> 10 > limit:
        _limit_lengths(work, leaves, limit)
    bits = 0
    for leaf in range(leaves):
        bits += work[_WEIGHT + leaf] * work[_LENGTH + leaf]
    return bits


@inline
def _describe(work: Any, leaves: int) -> None:
    """Count the symbols of the header that spell out the code lengths, run by run."""
    leaf = following = 0
    while leaf < leaves:
        symbol, length, run = work[_SYMBOL + leaf], work[_LENGTH + leaf], 1
        zeros = symbol - following
        work[_HEADER + _MANY_ZEROS] += zeros // 138 + (zeros % 138 > 10)
        zeros %= 138
        work[_HEADER + _FEW_ZEROS] += 3 <= zeros <= 10
        work[_HEADER] += zeros if zeros < 3 else 0
        while (
            leaf + run < leaves
            and work[_SYMBOL + leaf + run] == symbol + run
            and work[_LENGTH + leaf + run] == length
        ):
            run += 1
        rest = (run - 1) % 6
        work[_HEADER + _REPEAT] += (run - 1) // 6 + (rest >= 3)
        work[_HEADER + length] += 1 + (rest if rest < 3 else 0)
        leaf, following = leaf + run, symbol + run


@routine
def dynamic_bits(counts: Any, work: Any) -> int:
    """Return the bits of a block's codes and coded symbols, without the matches' extra bits."""
    for symbol in range(19):
        work[_HEADER + symbol] = 0
    bits = 14
    for low, high in ((0, DISTANCES), (DISTANCES, SYMBOLS)):
        leaves = 0
        for symbol in range(low, high):
            work[_SYMBOL + leaves], work[_WEIGHT + leaves] = symbol - low, counts[symbol]
            leaves += counts[symbol] > 0
        if leaves < 2:  # a code is padded to two symbols of one bit
            only = work[_SYMBOL] if leaves else 0
            bits += work[_WEIGHT] if leaves else 0
            work[_SYMBOL], work[_SYMBOL + 1] = (only, only + 1) if only < 2 else (0, only)
            work[_LENGTH] = work[_LENGTH + 1] = 1
        else:
            bits += _code(work, leaves, np.int64(15))
        _describe(work, max(leaves, 2))
    leaves, sent = 0, 4
    for symbol in range(19):
        work[_WEIGHT + leaves] = work[_HEADER + symbol]
        leaves += work[_HEADER + symbol] > 0
        sent = max(sent, pointer(_SENT_AS)[symbol] if work[_HEADER + symbol] else 0)
    bits += 3 * sent + 2 * work[_HEADER + _REPEAT]
    bits += 3 * work[_HEADER + _FEW_ZEROS] + 7 * work[_HEADER + _MANY_ZEROS]
    return bits + _code(work, leaves, np.int64(7))
