"""Read a tree from prefix text, in which brackets are optional but must be right."""

import re
from collections.abc import Sequence
from itertools import pairwise

from genopheno.checks import suggest


def read_prefix(text: str, names: Sequence[str], arities: Sequence[int]) -> list[int]:
    """Return a tree's symbols in prefix order, each as its place among the names."""
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, such as '(+ x 1)', not {text!r}")
    tokens, symbols, unfilled = _tokens(text, names), list[int](), 1
    for token in tokens:
        if token not in names and token in "(,)":
            continue
        place = len(symbols) + 1
        if token not in names:
            raise ValueError(f"symbol {place}, {token!r}, is unknown: {suggest(token, names)}")
        if not unfilled:
            raise ValueError(f"the tree is complete before symbol {place}, {token!r}")
        symbols.append(names.index(token))
        unfilled += arities[symbols[-1]] - 1
    if unfilled:
        raise ValueError(f"the text ends with {unfilled} argument(s) still to come")
    _check_brackets(tokens, names, [arities[symbol] for symbol in symbols])
    return symbols


def _tokens(text: str, names: Sequence[str]) -> list[str]:
    if all(len(name) == 1 for name in names):
        return re.findall(r"\S", text)
    # A name may hold a comma or a space, as x[:, 0] does.
    known = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))
    return re.findall(rf"(?:{known})(?![^\s(,)])|[(,)]|[^\s(,)]+", text)


def _check_brackets(tokens: list[str], names: Sequence[str], arities: list[int]) -> None:
    """Brackets hold one subtree or, between commas, the arguments of the symbol before them."""
    ends, later = [0] * (len(arities) + 1), list[int]()  # the node that follows each subtree
    for node, arity in reversed([*enumerate(arities)]):
        ends[node] = later[-arity] if arity else node + 1
        later[len(later) - arity :] = [ends[node]]
    opened, node = list[list[int]](), 0  # for each open bracket, the nodes at which its parts start
    for token in tokens:
        if token in names:
            node += 1
        elif token == "(":
            opened.append([node])
        elif not opened:
            raise ValueError(f"the {token!r} after symbol {node} has no '(' before it: remove it")
        elif token == ",":
            opened[-1].append(node)
        else:
            starts = opened.pop()
            first, parts = starts[0], 0 if starts == [node] else len(starts)
            subtrees = all(ends[start] == stop for start, stop in pairwise([*starts, node]))
            is_call = first and arities[first - 1] == parts
            if (parts and not subtrees) or not (parts == 1 or is_call):
                raise ValueError(
                    f"the brackets that open before symbol {first + 1} do not fit the functions' "
                    "numbers of arguments: write a subtree as (+ x 1), or as +(x, 1)"
                )
    if opened:
        raise ValueError(f"the '(' before symbol {opened[-1][0] + 1} is never closed: add a ')'")
