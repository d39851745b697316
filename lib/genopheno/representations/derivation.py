"""Derive a grammar's text from codons: leftmost first, by the modulus rule."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from genopheno.compiled import inline, part, pointer
from genopheno.lanes import load, store
from genopheno.metrics.ncd import LONGEST_TEXT

MOST_STEPS = 4 * LONGEST_TEXT
LONGEST_PRODUCTION = 1024

Pieces = Sequence[bytes | str]
"""A production: bytes are its text, and strs are its rules' names."""

# An item is what waits on the stack: some text, and then a rule to expand. Its row has:
_TEXT, _LENGTH, _FIRST, _COUNT, _CONSUMES, _SHORTEST, _SHORTEST_COUNT = range(7)
# A production's row has its opening text too, and then:
_ITEMS, _HEIGHT, _PUSHED = 2, 3, 4
_DEPTH = 1 << 32  # on the stack, an item's depth is counted in these


@part
class Deriver(NamedTuple):
    """A grammar as tables in which every step is alike, so that none needs a branch."""

    items: np.ndarray  # rows of eight, the start rule's first
    productions: np.ndarray  # rows of eight
    lists: np.ndarray  # each production's items, last first, and each rule's shortest productions
    texts: np.ndarray
    length: int
    codons: int  # how many may be read
    max_depth: int
    completes: bool  # at a limit, rather than fail
    stack: np.ndarray
    trace: np.ndarray  # the productions chosen, in order, and then -1

    def derive(self, genotype: np.ndarray, text: np.ndarray) -> int:
        """Write the text and return its length, or -1 if the genotype is invalid."""
        items, productions = pointer(self.items), pointer(self.productions)
        stack, top, end, used, place = pointer(self.stack), 1, 0, 0, 0
        stack[0] = 0
        for step in range(MOST_STEPS):
            top -= 1
            item, depth = stack[top] & (_DEPTH - 1), stack[top] >> 32
            codon, consumes = np.uint32(pointer(genotype)[place]), items[item + _CONSUMES]
            chosen = items[item + _FIRST] + 8 * np.int64(codon % np.uint32(items[item + _COUNT]))
            used += consumes
            if (used * consumes > self.codons) | (
                depth + productions[chosen + _HEIGHT] > self.max_depth
            ):
                if not self.completes:
                    pointer(self.trace)[step] = -1
                    return -1
                which = np.int64(codon % np.uint32(items[item + _SHORTEST_COUNT]))
                chosen = pointer(self.lists)[items[item + _SHORTEST] + which]
            place = 0 if place + consumes == self.length else place + consumes
            pointer(self.trace)[step] = chosen
            end = _write(self.texts, items, item, text, end)
            end = _write(self.texts, productions, chosen, text, end)
            pushed, count = productions[chosen + _PUSHED], productions[chosen + _ITEMS]
            store(self.stack, top, load(self.lists, pushed, 4) + (depth + 1) * _DEPTH)
            for k in range(4, count):
                stack[top + k] = pointer(self.lists)[pushed + k] + (depth + 1) * _DEPTH
            top += count
            if (end >= LONGEST_TEXT) | (top > MOST_STEPS):
                break
            if top == 0:
                pointer(self.trace)[step + 1] = -1
                return end
        raise ValueError(_TOO_LONG)


_TOO_LONG = (
    f"a derivation reaches the limit of {LONGEST_TEXT:,} bytes or {MOST_STEPS:,} steps: "
    "set max_depth, or use fewer codons or wraps"
)


@inline
def _write(texts: np.ndarray, rows: Any, row: int, text: np.ndarray, end: int) -> int:
    start, length = rows[row + _TEXT], min(rows[row + _LENGTH], LONGEST_TEXT - end)
    store(text, end, load(texts, start, 16))
    done = 16
    while done < length:
        store(text, end + done, load(texts, start + done, 16))
        done += 16
    return end + length


def tabulate(
    rules: Mapping[str, Sequence[Pieces]],
    heights: Mapping[str, Sequence[int]],
    single_choice_consumes: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return a Deriver's first four tables, given each production's pieces and least height.

    Productions are numbered from 1, in order. Number 0 is empty, and ends a production's text.
    """
    texts, lists = bytearray(), list[int]()
    items: list[list[int]] = []
    productions = [[0] * 8]

    def add_text(text: bytes) -> list[int]:
        texts.extend(text)
        return [len(texts) - len(text), len(text)]

    choices, first = {"": [0, 1, 0, 0, 1]}, 1
    lists.append(0)
    for name, options in heights.items():
        least = min(options)
        shortest = [8 * (first + k) for k, height in enumerate(options) if height == least]
        consumes = len(options) > 1 or single_choice_consumes
        choices[name] = [8 * first, len(options), consumes, len(lists), len(shortest)]
        lists += shortest
        first += len(options)
    items.append([0, 0, *choices[next(iter(rules))], 0])
    for name, alternatives in rules.items():
        for pieces, height in zip(alternatives, heights[name], strict=True):
            between, names = [b""], []
            for piece in pieces:
                if isinstance(piece, bytes):
                    between[-1] += piece
                else:
                    between.append(b"")
                    names.append(piece)
            before = [b"", *between[1:]]
            waiting = [pair for pair in zip(before, [*names, ""], strict=True) if any(pair)]
            if len(waiting) > LONGEST_PRODUCTION:
                raise ValueError(
                    f"a choice of <{name}> has over {LONGEST_PRODUCTION:,} rules in it"
                )
            productions.append([*add_text(between[0]), len(waiting), height, len(lists), 0, 0, 0])
            for text, rule in reversed(waiting):
                lists.append(8 * len(items))
                items.append([*add_text(text), *choices[rule], 0])
    letters = np.frombuffer(texts + bytes(16), np.uint8)
    return (
        np.array(items, np.int32),
        np.array(productions, np.int32),
        np.array([*lists, 0, 0, 0, 0]),
        letters,
    )
