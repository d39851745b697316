"""Texts and sequences as rows of symbols, whose distances do not depend on how they are spelt."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count
from typing import Any

import numpy as np
from rapidfuzz import process
lazy from scipy.spatial.distance import squareform

from genopheno.metrics.identity import Parts, identities

Split = Callable[[str], Sequence[str]]
"""A function from a text to its symbols."""

OPENS, CLOSES = Parts("("), Parts(")")  # the ends of a nested sequence
names_and_signs: Split = re.compile(r"\d+\.?\d*(?:[eE][-+]?\d+)?(?!\w)|\w+|\S").findall
"""Split `sin(x1) + 0.5` into sin, (, x1, ), + and 0.5."""


def known_symbols(vocabulary: Iterable[str], followed_by: str = "") -> Split:
    """Return a split into the longest symbols that fit, and any other sign that is left over."""
    longest_first = sorted(filter(None, set(vocabulary)), key=len, reverse=True)
    return re.compile(
        "".join(f"{re.escape(symbol)}{followed_by}|" for symbol in longest_first) + r"\S"
    ).findall


def flattened(sequences: Sequence[Any]) -> list[Sequence[Any]]:
    """Return the items of each sequence, with those of nested ones between OPENS and CLOSES."""
    return [[*_walk(key)] if tuple in map(type, key) else key for key in identities(sequences)]


def _walk(key: tuple[Any, ...]) -> Iterator[Any]:
    for item in key:
        yield from [OPENS, *_walk(item), CLOSES] if type(item) is tuple else [item]


def as_words(rows: Sequence[Sequence[Any]]) -> Sequence[Any]:
    """Give each distinct symbol a letter. RapidFuzz would take equal hashes for equal symbols."""
    if all(isinstance(row, str) for row in rows):
        return rows
    numbers = dict(zip(dict.fromkeys(chain.from_iterable(rows)), count()))
    if len(numbers) > sys.maxunicode:
        return [[numbers[symbol] for symbol in row] for row in rows]
    letters = {symbol: chr(number) for symbol, number in numbers.items()}
    return ["".join(map(letters.__getitem__, row)) for row in rows]


def in_letters_of(texts: Sequence[str | bytes], rows: Sequence[Any]) -> list[str]:
    """Write each item of the rows as a letter: one of the texts' own, for as long as those last."""
    rows = [row if isinstance(row, str) else flattened([row])[0] for row in rows]
    used = {
        chr(letter) if isinstance(letter, int) else str(letter) for letter in set(chain(*texts))
    }
    spare = (letter for letter in map(chr, range(48, 0xD800)) if letter not in used)
    items = sorted(set(chain(*rows)), key=repr)
    letters = dict(zip(items, chain(sorted(used), spare), strict=False))
    return ["".join(letters.get(item, "?") for item in row) for row in rows]


def all_pairs(words: Sequence[Any], scorer: Callable[..., int]) -> np.ndarray:
    """Return one of RapidFuzz's distances for each pair of words, in the order of `pdist`."""
    square = process.cdist(words, words, scorer=scorer, dtype=np.int32)
    return squareform(square, checks=False).astype(float)
