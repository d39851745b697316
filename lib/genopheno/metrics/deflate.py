"""The length of `gzip.compress(text, 6)` under zlib, found without writing any output."""

from typing import Any

import numpy as np

from genopheno.compiled import inline, leading_zeros, routine
from genopheno.metrics.huffman import DISTANCES, END_OF_BLOCK, SYMBOLS, dynamic_bits

WINDOW = 32_768
FRAME = 18  # gzip's header and trailer

# zlib's settings at level 6.
_GOOD, _LAZY, _NICE, _CHAIN = 8, 16, 128, 128
_FAR, _FARTHEST, _BLOCK = 4096, WINDOW - 262, 16_383

# Regions of the table: a block's counts, each position's last like it, each hash's last position.
_PREVIOUS, _HEAD = SYMBOLS, SYMBOLS + WINDOW
TABLE = _HEAD + WINDOW


@inline
def _hash(text: Any, at: int) -> int:
    return (np.int64(text[at]) << 10 ^ np.int64(text[at + 1]) << 5 ^ text[at + 2]) & 0x7FFF


@inline
def _search(text: Any, table: Any, at: int, end: int, held: int) -> tuple[int, int]:
    """Return the length and distance of the nearest longest match, if it is longer than `held`."""
    room = min(end - at, 258)
    best: Any = held
    distance: Any = 0
    if held >= min(room, _LAZY):
        return best, distance
    source, tries = np.int64(table[_PREVIOUS + at]), _CHAIN // 4 if held >= _GOOD else _CHAIN
    floor = max(0, at - _FARTHEST - 1)
    while source > floor and tries:
        if text[source + best] == text[at + best]:
            length = 0
            while length < room and text[source + length] == text[at + length]:
                length += 1
            if length > best:
                best, distance = length, at - source
                if length >= min(room, _NICE):
                    break
        source, tries = np.int64(table[_PREVIOUS + source]), tries - 1
        floor = max(0, at - _FARTHEST)
    return (2, 0) if best == 3 and distance > _FAR else (best, distance)


@inline
def _close(table: Any, work: Any, written: int, size: int, fixed: int, extra: int) -> int:
    """Return the bits written once a block is added in its shortest form, judged in bytes."""
    table[END_OF_BLOCK] = 1
    fixed, dynamic = fixed + extra + 10, dynamic_bits(table, work) + extra + 3
    for symbol in range(SYMBOLS):
        table[symbol] = 0
    coded = fixed if (fixed + 7) >> 3 <= (dynamic + 7) >> 3 else dynamic
    if size + 4 <= (coded + 7) >> 3:
        return ((written + 10) & -8) + 8 * (size + 4)
    return written + coded


@routine
def gzip_size(text: Any, end: Any, table: Any, work: Any) -> int:
    """Return the compressed length of `text[:end]`, of at most WINDOW bytes."""
    for at in range(end - 2):
        table[_PREVIOUS + at] = table[_HEAD + _hash(text, at)]
        table[_HEAD + _hash(text, at)] = at
    for at in range(end - 2):
        table[_HEAD + _hash(text, at)] = 0
    at = opened = written = symbols = fixed = extra = 0
    length, distance = 2, 0
    while at < end:
        # A match is held back for one byte, in case a longer one starts there.
        longer, other = _search(text, table, at + 1, end, length)
        if length > 2 and longer <= length:
            spare = max(0, 61 - leading_zeros(length - 3))
            symbol = 285 if length == 258 else 257 + 4 * spare + ((length - 3) >> spare)
            reach = max(0, 62 - leading_zeros(distance - 1))
            table[symbol] += 1
            table[DISTANCES + 2 * reach + ((distance - 1) >> reach)] += 1
            fixed += 12 + (symbol >= 280)
            extra += reach + (0 if length == 258 else spare)
            at += length
            length, distance = _search(text, table, at, end, 2)
            full = symbols + 1 == _BLOCK
        else:
            table[text[at]] += 1
            fixed += 8 + (text[at] >= 144)
            at, length, distance = at + 1, longer, other
            full = symbols + 1 == _BLOCK and at < end
        symbols += 1
        if full:
            written = _close(table, work, written, at - opened, fixed, extra)
            opened, symbols, fixed, extra = at, 0, 0, 0
    return FRAME + (_close(table, work, written, at - opened, fixed, extra) + 7) // 8
