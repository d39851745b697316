"""Derive a grammar's text from codons: leftmost first, by the modulus rule.

An *item* is what waits its turn: some text, and then a rule to expand. A *move* is an item with a
production: it writes the item's text and the production's opening text, goes on to the production's
first item, and pushes the later ones. Every step is one move, found by one look-up, with no branch.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from genopheno.compiled import choose, inline, part, pointer, routine
from genopheno.lanes import load, store
from genopheno.metrics.ncd import LONGEST_TEXT

MOST_STEPS = 4 * LONGEST_TEXT
LONGEST_PRODUCTION = 1024
_LONGEST_PERIOD = 256
_MOST_WORDS = 1 << 24

Pieces = Sequence[bytes | str]
"""A production: bytes are its text, and strs are its rules' names."""

# A move is two words, of fields that start at these bits. The lowest are its first item and text.
_HEIGHT, _PUSHES, _CONSUMES = 24, 48, 62
_LENGTH, _LATER = 24, 40
_FIELD = (1 << 24) - 1
_DEEPER = 1 << 32  # on the stack, an item's depth is counted in these


class Tables(NamedTuple):
    """A grammar as a table of moves.

    An item is a place in `moves`. From there on, for each remainder of a codon, are the usual move
    and the one at a limit. Just before it are how many different ones there are of each.
    """

    moves: np.ndarray
    numbers: np.ndarray  # of each move's production, from 1; or 0 if it only ends one
    later: np.ndarray  # the items that moves push
    texts: np.ndarray
    period: int  # the remainder by this decides every choice; or 0, and each rule must divide


@part
class Deriver(NamedTuple):
    tables: Tables
    length: int
    codons: int  # how many may be read
    max_depth: int
    completes: bool  # at a limit, rather than fail
    remainders: np.ndarray
    stack: np.ndarray
    trace: np.ndarray  # the places of the moves made, and then -1

    def derive(self, genotype: np.ndarray, text: np.ndarray) -> int:
        """Write the text and return its length, or -1 if the genotype is invalid."""
        period, remainders = self.tables.period or 2**31, pointer(self.remainders)
        for place in range(self.length):
            codon = np.float64(pointer(genotype)[place])  # floats divide in vectors, integers not
            remainders[place] = codon - period * np.floor((codon + 0.5) * (1 / period))
        return _run(self, text)


@routine
def _run(deriver: Deriver, text: np.ndarray) -> int:
    tables, stack, trace = deriver.tables, pointer(deriver.stack), pointer(deriver.trace)
    moves, later = pointer(tables.moves), pointer(tables.later)
    item, room, top, end, left, place = 2, deriver.max_depth, 0, 0, deriver.codons, 0
    stack[0] = 0
    for step in range(MOST_STEPS):
        codon = other = np.int64(pointer(deriver.remainders)[place])
        if not tables.period:
            codon = np.int64(np.uint32(codon) % np.uint32(moves[item - 2]))
            other = np.int64(np.uint32(other) % np.uint32(moves[item - 1]))
        move, spare = item + 4 * codon, item + 4 * other + 2
        control = moves[move]
        consumes = control >> _CONSUMES
        at_limit = (control >> _HEIGHT & _FIELD) > choose(consumes > max(left, 0), 0, room)
        if at_limit > deriver.completes:
            trace[step] = -1
            return -1
        control, move = choose(at_limit, moves[spare], control), choose(at_limit, spare, move)
        trace[step], left = move, left - consumes
        place = choose(place + consumes == deriver.length, 0, place + consumes)

        where, pushes = moves[move + 1], control >> _PUSHES & 0xFFF
        start, length, items = where & _FIELD, where >> _LENGTH & 0xFFFF, where >> _LATER
        popped, deeper = stack[top], (room - 1) * _DEEPER
        store(text, end, load(tables.texts, start, 16))
        for k in range(3):
            stack[top + 1 + k] = later[items + k] + deeper
        if (length > 16) | (pushes > 3):
            _finish_long_move(deriver, text, end, where, top, pushes, deeper)
        item = control & _FIELD
        end, top = end + length, top + pushes - (item == 0)
        room, item = (
            choose(item == 0, popped >> 32, room - 1),
            choose(item == 0, popped & _FIELD, item),
        )
        if (end >= LONGEST_TEXT) | (np.uint64(top) > np.uint64(MOST_STEPS)):
            if top >= 0 or end >= LONGEST_TEXT:
                break
            trace[step + 1] = -1
            return end
    raise ValueError(_TOO_LONG)


_TOO_LONG = (
    f"a derivation reaches the limit of {LONGEST_TEXT:,} bytes or {MOST_STEPS:,} steps: "
    "set max_depth, or use fewer codons or wraps"
)


@inline
def _finish_long_move(
    deriver: Deriver, text: np.ndarray, end: int, where: int, top: int, pushes: int, deeper: int
) -> None:
    done, length = 16, min(where >> _LENGTH & 0xFFFF, LONGEST_TEXT - end)
    while (done < length) | (pushes > 3):  # one loop, which LLVM will not unroll at great length
        if done < length:
            store(text, end + done, load(deriver.tables.texts, (where & _FIELD) + done, 16))
            done += 16
        else:
            pushes -= 1
            item = pointer(deriver.tables.later)[(where >> _LATER) + pushes]
            pointer(deriver.stack)[top + 1 + pushes] = item + deeper


def _split(rule: str, pieces: Pieces) -> tuple[bytes, list[tuple[bytes, str]]]:
    """Return a production's opening text and its items. Closing text has the rule ""."""
    between, names = [b""], []
    for piece in pieces:
        if isinstance(piece, bytes):
            between[-1] += piece
        else:
            between.append(b"")
            names.append(piece)
    if len(names) > LONGEST_PRODUCTION:
        raise ValueError(f"a choice of <{rule}> has over {LONGEST_PRODUCTION:,} rules in it")
    items = zip([b"", *between[1:]], [*names, ""], strict=True)
    return between[0], [item for item in items if any(item)]


def tabulate(
    rules: Mapping[str, Sequence[Pieces]],
    heights: Mapping[str, Sequence[int]],
    single_choice_consumes: bool,
    codon_size: int,
) -> Tables:
    """Return the tables of a grammar, given each production's pieces and least height."""
    bodies = {rule: [_split(rule, pieces) for pieces in rules[rule]] for rule in rules}
    bodies, heights = bodies | {"": [(b"", [])]}, {**heights, "": [0]}
    least = {rule: min(options) for rule, options in heights.items()}
    shallow = {r: [k for k, h in enumerate(heights[r]) if h == least[r]] for r in heights}
    period = min(codon_size, math.lcm(*map(len, bodies.values()), *map(len, shallow.values())))
    period = period if period <= _LONGEST_PERIOD else 0
    firsts = dict(zip(bodies, np.cumsum([1, *map(len, bodies.values())]).tolist(), strict=False))

    places, size = {}, 2
    waiting = [item for body in bodies.values() for _, items in body for item in items]
    for item in dict.fromkeys([(b"", next(iter(rules))), *waiting]):
        places[item], size = size, size + 2 + 4 * (period or len(bodies[item[1]]))
    moves, numbers, texts, later = list[int](), list[int](), bytearray(), list[int]()
    for text, rule in places:
        consumes = bool(rule) and (len(bodies[rule]) > 1 or single_choice_consumes)
        options = []
        for (opening, items), height in zip(bodies[rule], heights[rule], strict=True):
            first, *rest = [places[item] for item in items] or [0]
            written = (text + opening)[:LONGEST_TEXT]
            control = first | height << _HEIGHT | len(rest) << _PUSHES | consumes << _CONSUMES
            options.append([control, len(texts) | len(written) << _LENGTH | len(later) << _LATER])
            texts += written
            later += reversed(rest)
        if max(size, len(texts), 2 * len(later)) >= _MOST_WORDS:
            raise ValueError("the grammar is too large: use fewer or shorter choices")
        moves += [len(options), len(shallow[rule])]
        numbers.append(0)
        for codon in range(period or len(options)):
            for choice in codon % len(options), shallow[rule][codon % len(shallow[rule])]:
                moves += options[choice]
                numbers.append(firsts[rule] + choice if rule else 0)
    letters = np.frombuffer(texts + bytes(16), np.uint8)
    return Tables(np.array(moves), np.array(numbers), np.array([*later, 0, 0, 0]), letters, period)
