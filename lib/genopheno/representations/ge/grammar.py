"""Context-free grammars."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import Any

from genopheno._kernels.rows import LONGEST_TEXT
from genopheno.checks import one_of, whole
from genopheno.representations.ge.bnf import Fault, Production, Rules, read_rules


class Grammar:
    """A grammar in BNF, such as `<e> ::= (<e>+<e>) | x`. The first rule is the start.

    The conventions are PonyGE2's. Quotes are removed, and protect `|`, `#`, `<` and space. Escapes
    such as `\\n` are Python's. `#` starts a comment, and `""` is an empty choice. `GE_RANGE:3`
    stands for `0 | 1 | 2`. (GRAPE keeps quotes as text: to keep one, put it in the other kind.)

    Parameters
    ----------
    text : str
        The rules. `Grammar.read` reads them from a file.
    spaces : {"keep", "ignore"}, optional
        Whether unquoted space between two symbols is text, as in PonyGE2, or is dropped, as in
        libgges, whose `//` and `/* */` comments "ignore" also allows. By default it is kept, unless
        the grammar is plainly written for libgges: every terminal is quoted, and each quoted space
        stands apart from its neighbour, as in `<a> ' ' <b>`. A grammar that spaces out quoted
        terminals in any other way could be either, and is refused until you say.
    ranges : dict of str to int, optional
        The count for each `GE_RANGE:name`.
    indent : bool, default False
        Whether the text is code in which `{:` starts an indented line, `:}` ends the block, and
        `{::}` just starts a line, as in PonyGE2's .pybnf files.
    source : str, default "grammar"
        What an error calls the text.

    Examples
    --------
    >>> grammar = gp.Grammar("<e> ::= <e>+<d> | x \\n <d> ::= GE_RANGE:3")
    >>> print(grammar)
    <e> ::= <e>'+'<d> | 'x'
    <d> ::= '0' | '1' | '2'
    >>> grammar.start, len(grammar.rules["d"])
    ('e', 3)
    """

    __slots__ = ("_heights", "_indent", "_lines", "_rules")

    def __init__(
        self,
        text: str,
        *,
        spaces: str | None = None,
        ranges: Mapping[str, int] | None = None,
        indent: bool = False,
        source: str = "grammar",
    ) -> None:
        if not isinstance(text, str):
            raise TypeError(f"text must be a str, not {text!r}: Grammar.read(path) reads a file")
        if spaces is not None:
            one_of("spaces", spaces, ["keep", "ignore"])
        self._indent = bool(indent)
        try:
            self._rules, self._lines = read_rules(text, spaces, ranges or {})
            self._heights = _least_heights(self._rules, self._lines)
        except Fault as fault:
            raise ValueError(f"{source}, line {fault.args[0]}: {fault.args[1]}") from None

    @classmethod
    def read(
        cls,
        path: str | PathLike[str],
        *,
        spaces: str | None = None,
        ranges: Mapping[str, int] | None = None,
        indent: bool | None = None,
    ) -> Grammar:
        """Read a grammar from a file.

        Parameters
        ----------
        path : str or Path
            A file of BNF, in UTF-8.
        spaces, ranges : optional
            As for `Grammar`.
        indent : bool, optional
            As for `Grammar`. By default it is true of a file whose name ends in .pybnf.

        Returns
        -------
        Grammar

        Examples
        --------
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "sums.bnf")
        ...     _ = path.write_text("<e> ::= <e>+<e> | x")
        ...     gp.Grammar.read(path)
        Grammar("<e> ::= <e>'+'<e> | 'x'")
        """
        try:
            text = Path(path).read_text(encoding="utf-8")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise ValueError(f"{path}, line {line}: this is not UTF-8: save it as UTF-8") from None
        indent = Path(path).suffix.lower() == ".pybnf" if indent is None else indent
        return cls(text, spaces=spaces, ranges=ranges, indent=indent, source=str(path))

    @property
    def rules(self) -> Mapping[str, tuple[Production, ...]]:
        """Each rule's productions, in order. No terminal is empty or next to another."""
        return MappingProxyType(self._rules)

    @property
    def start(self) -> str:
        """The name of the first rule."""
        return next(iter(self._rules))

    @property
    def heights(self) -> Mapping[str, int]:
        """The depth of each rule's shallowest derivation: 1 if it can give terminals at once."""
        return MappingProxyType(self._heights)

    @property
    def lines(self) -> Mapping[str, int]:
        """The line on which each rule is defined."""
        return MappingProxyType(self._lines)

    @property
    def indent(self) -> bool:
        """Whether `{:` and `:}` in the text become line breaks and indentation."""
        return self._indent

    def fewest_codons(
        self, single_choice_consumes: bool = True, max_depth: int | None = None
    ) -> int:
        """Return the fewest codons that a whole derivation reads.

        Parameters
        ----------
        single_choice_consumes : bool, default True
            Whether a rule with one choice reads a codon.
        max_depth : int, optional
            The most rules on a path down the derivation tree.

        Returns
        -------
        int

        Examples
        --------
        >>> grammar = gp.Grammar("<byte> ::= <b><b><b><b><b><b><b><b> \\n <b> ::= 0 | 1")
        >>> grammar.fewest_codons(), grammar.fewest_codons(single_choice_consumes=False)
        (9, 8)
        """
        if max_depth is not None:
            whole("max_depth", max_depth, self._heights[self.start])
        choices = [
            (name, [text for text, terminal in production if not terminal])
            for name, productions in self._rules.items()
            for production in productions
        ]
        users = defaultdict(set)
        for number, (_, needs) in enumerate(choices):
            for need in needs:
                users[need].add(number)
        # Each round allows one level more, and looks again at the choices whose rules got cheaper.
        fewest: dict[str, Any] = dict.fromkeys(self._rules, math.inf)
        waiting, depth = set(range(len(choices))), 0
        while waiting and depth != max_depth:
            cheaper: dict[str, int] = {}
            for name, needs in map(choices.__getitem__, waiting):
                codons = int(single_choice_consumes or len(self._rules[name]) > 1)
                codons += sum(fewest[need] for need in needs)
                if codons < cheaper.get(name, fewest[name]):
                    cheaper[name] = codons
            fewest |= cheaper
            waiting, depth = {number for name in cheaper for number in users[name]}, depth + 1
        return fewest[self.start]

    def _value(self) -> tuple[Any, ...]:
        return self._indent, *self._rules.items()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grammar) and self._value() == other._value()

    def __hash__(self) -> int:
        return hash(self._value())

    def __str__(self) -> str:
        return "\n".join(
            f"<{name}> ::= " + " | ".join(map(_to_bnf, productions))
            for name, productions in self._rules.items()
        )

    def __repr__(self) -> str:
        return f"Grammar({str(self)!r}{', indent=True' * self._indent})"


def height(grammar: Grammar, production: Production) -> int:
    """Return the depth of a production's shallowest derivation: 1 if it is only terminals."""
    return 1 + max((grammar.heights[s.text] for s in production if not s.terminal), default=0)


def text_of(production: Production, texts: Mapping[str, str]) -> str:
    """Return a production's text, given that of each rule. It is cut short at LONGEST_TEXT."""
    return "".join(s.text if s.terminal else texts[s.text] for s in production)[:LONGEST_TEXT]


def shortest_texts(grammar: Grammar) -> dict[str, str]:
    """Return the text of each rule's shallowest derivation."""
    texts: dict[str, str] = {}
    for name in sorted(grammar.rules, key=grammar.heights.__getitem__):
        texts[name] = text_of(min(grammar.rules[name], key=lambda p: height(grammar, p)), texts)
    return texts


def examples(grammar: Grammar) -> Iterator[tuple[str, str]]:
    """Yield a short whole text for each production that can be reached, after its rule."""
    texts = shortest_texts(grammar)
    contexts, seen = deque([("", grammar.start, "")]), {grammar.start}
    while contexts:
        before, rule, after = contexts.popleft()
        for production in grammar.rules[rule]:
            yield rule, before + text_of(production, texts) + after
            for at, (name, terminal) in enumerate(production):
                if not terminal and name not in seen:
                    seen.add(name)
                    left, right = production[:at], production[at + 1 :]
                    contexts.append(
                        (before + text_of(left, texts), name, text_of(right, texts) + after)
                    )


def _to_bnf(production: Production) -> str:
    return "".join(repr(text) if terminal else f"<{text}>" for text, terminal in production) or "''"


def _least_heights(rules: Rules, lines: dict[str, int]) -> dict[str, int]:
    """Work upwards from the terminals, breadth first: a production ends when all its rules do."""
    waiting = defaultdict(list)
    heights: dict[str, int] = {}
    for name, productions in rules.items():
        for production in productions:
            needs = {text for text, terminal in production if not terminal}
            for need in needs:
                waiting[need].append((name, needs))
            if not needs:
                heights[name] = 1
    ended = list(heights)
    for need in ended:
        for name, needs in waiting[need]:
            needs.remove(need)
            if not needs and name not in heights:
                heights[name] = heights[need] + 1
                ended.append(name)
    if endless := [name for name in rules if name not in heights]:
        name, seen = endless[0], set()
        while name not in seen:  # blame a rule on the loop, not one that merely leads to it
            seen.add(name)
            name = next(t for t, terminal in rules[name][0] if not terminal and t not in heights)
        raise Fault(lines[name], f"<{name}> can never end: give it a choice that does not recur")
    return {name: heights[name] for name in rules}
