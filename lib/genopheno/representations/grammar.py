"""Context-free grammars, read from the BNF that PonyGE2, GRAPE and libgges use."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import groupby
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from lark import Lark, Token, UnexpectedInput

from genopheno.checks import one_of, suggest, whole

LARGEST_RANGE = 65_536

_BNF = r"""
start: (_blank)* rule*
rule: HEAD choice ("|" choice)*
choice: (NAME | QUOTED | TEXT | _blank)*
_blank: SPACE | COMMENT

HEAD.3: NAME /\s*::=/
NAME.2: /<[^<>|#'"\s]+>/
QUOTED: /'(\\.|[^'\\\n])*'|"(\\.|[^"\\\n])*"/
TEXT: /((?!::=)[^<|#'"\s])+|</
SPACE: /\s+/
COMMENT.1: /#.*/
"""
_C_COMMENTS = r"%extend COMMENT: /\/\/.*|\/\*[\s\S]*?\*\//"
_ESCAPE = re.compile(r"""\\([\\'"abfnrtv]|[0-7]{1,3}|x\w{,2}|u\w{,4}|U\w{,8}|N\{[^}]*\}|$)""")


class Symbol(NamedTuple):
    """A terminal's text, or a rule's name without its angle brackets."""

    text: str
    terminal: bool


Production = tuple[Symbol, ...]


class Grammar:
    """A grammar in BNF, such as `<e> ::= (<e>+<e>) | x`. The first rule is the start.

    The conventions are PonyGE2's. Quotes are removed, and protect `|`, `#`, `<` and space. Escapes
    such as `\\n` are Python's. `#` starts a comment. A blank choice is skipped, and `""` is an
    empty one. `GE_RANGE:3` stands for `0 | 1 | 2`, and `GE_RANGE:name` takes its count from
    `ranges`. (GRAPE keeps quotes as text: to keep one, put it in the other kind.)

    `spaces` says what unquoted space between two symbols means: "keep" makes it text, as in
    PonyGE2, and "ignore" drops it, as in libgges, whose `//` and `/* */` comments it also allows.
    By default it is kept, unless the grammar is plainly written for libgges: every terminal is
    quoted, and each quoted space stands apart from its neighbour, as in `<a> ' ' <b>`. A grammar
    that spaces out quoted terminals in any other way could be either, and is refused until you say.
    """

    __slots__ = ("_heights", "_lines", "_rules")

    def __init__(
        self,
        text: str,
        *,
        spaces: str | None = None,
        ranges: Mapping[str, int] | None = None,
        source: str = "grammar",
    ) -> None:
        if not isinstance(text, str):
            raise TypeError(f"text must be a str, not {text!r}: Grammar.read(path) reads a file")
        if spaces is not None:
            one_of("spaces", spaces, ["keep", "ignore"])
        try:
            written = _parse(text, spaces)
            spaces = spaces or _infer_spaces([c for _, choices in written for c in choices])
            self._rules, self._lines = _build(written, spaces, ranges or {})
            self._heights = _least_heights(self._rules, self._lines)
        except _Fault as fault:
            raise ValueError(f"{source}, line {fault.args[0]}: {fault.args[1]}") from None

    @classmethod
    def read(
        cls,
        path: str | PathLike[str],
        *,
        spaces: str | None = None,
        ranges: Mapping[str, int] | None = None,
    ) -> "Grammar":
        """Read a grammar from a UTF-8 file."""
        try:
            text = Path(path).read_text(encoding="utf-8")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise ValueError(f"{path}, line {line}: this is not UTF-8: save it as UTF-8") from None
        return cls(text, spaces=spaces, ranges=ranges, source=str(path))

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

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grammar) and [*self._rules.items()] == [*other._rules.items()]

    def __hash__(self) -> int:
        return hash(tuple(self._rules.items()))

    def __str__(self) -> str:
        return "\n".join(
            f"<{name}> ::= " + " | ".join(map(_spell, productions))
            for name, productions in self._rules.items()
        )

    def __repr__(self) -> str:
        return f"Grammar({str(self)!r})"


class _Fault(Exception):
    """A line number, and what is wrong there."""


_Written = list[tuple[Token, list[list[Token]]]]
"""Each rule's head and the tokens of its choices, without the blanks around them."""


def _spell(production: Production) -> str:
    return "".join(repr(text) if terminal else f"<{text}>" for text, terminal in production) or "''"


@cache
def _parser(c_comments: bool) -> Lark:
    return Lark(_BNF + _C_COMMENTS * c_comments, parser="lalr", lexer="basic")


def _parse(text: str, spaces: str | None) -> _Written:
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    try:
        tree: Any = _parser(spaces == "ignore").parse(text)
    except UnexpectedInput as error:
        rest = text[error.pos_in_stream :].partition("\n")[0][:40]
        if rest.startswith(("'", '"')):
            cure = "this quote is never closed: close it, or put it inside the other kind"
        elif rest.startswith("::="):
            cure = "this must follow a <name>, with no space or quote in the name"
        elif rest.startswith(("//", "/*")):
            cure = "start a comment with #, or pass spaces='ignore' for a libgges grammar"
        else:
            cure = "start with a rule, such as <e> ::= x | y (Grammar.read(path) reads a file)"
        raise _Fault(error.line, f"at {rest!r}: {cure}") from None
    rules = [rule.children for rule in tree.find_data("rule")]
    if not rules:
        raise _Fault(1, "there are no rules: write one, such as <e> ::= x | y")
    return [(head, [*filter(None, (_trim(c.children) for c in rest))]) for head, *rest in rules]


def _trim(tokens: list[Token]) -> list[Token]:
    solid = [at for at, token in enumerate(tokens) if token.type not in ("SPACE", "COMMENT")]
    return tokens[solid[0] : solid[-1] + 1] if solid else []


def _infer_spaces(choices: list[list[Token]]) -> str:
    """Return the meaning of unquoted space, where the style of the grammar makes it plain."""
    all_quoted = not any(token.type == "TEXT" for choice in choices for token in choice)
    doubtful: list[Token] = []
    beside_quoted_space: list[Token] = []
    for choice in choices:
        kinds = {token.type for token in choice}
        if all_quoted or ("QUOTED" in kinds and "TEXT" not in kinds):
            doubtful += [token for token in choice if token.type == "SPACE" and token[-1] != "\n"]
        for at, token in enumerate(choice):
            if token.type == "QUOTED" and token[1] == " " and at:
                beside_quoted_space.append(choice[at - 1])
            if token.type == "QUOTED" and token[-2] == " ":
                beside_quoted_space += choice[at + 1 : at + 2]
    if not doubtful:
        return "keep"
    if all_quoted and {token.type for token in beside_quoted_space} == {"SPACE"}:
        return "ignore"
    raise _Fault(
        doubtful[0].line,
        "tools disagree on whether the unquoted space here is text: pass spaces='keep' to read it"
        " as PonyGE2 does, or spaces='ignore' to drop it as libgges does",
    )


def _build(
    written: _Written, spaces: str, ranges: Mapping[str, int]
) -> tuple[dict[str, tuple[Production, ...]], dict[str, int]]:
    rules: dict[str, tuple[Production, ...]] = {}
    lines: dict[str, Any] = {}
    for head, choices in written:
        name = head[1 : head.index(">")]
        if name in rules:
            cure = "join the two with |"
            raise _Fault(head.line, f"<{name}> is already defined on line {lines[name]}: {cure}")
        if not choices:
            raise _Fault(head.line, f"<{name}> has no choices: write '' for an empty one")
        rules[name] = tuple(p for choice in choices for p in _productions(choice, spaces, ranges))
        lines[name] = head.line
    for token in (token for _, choices in written for choice in choices for token in choice):
        if token.type == "NAME" and token[1:-1] not in rules:
            known = suggest(token.value, (f"<{name}>" for name in rules))
            raise _Fault(token.line, f"{token} is not defined: quote it if it is text, or {known}")
    return rules, lines


def _productions(choice: list[Token], spaces: str, ranges: Mapping[str, int]) -> list[Production]:
    if choice[0].startswith(("GE_RANGE:", "GE_GENERATE:")):
        count = _count("".join(choice), choice[0].line, ranges)
        return [(Symbol(str(number), True),) for number in range(count)]
    symbols: list[Symbol] = []
    for named, tokens in groupby(choice, lambda token: token.type == "NAME"):
        if named:
            symbols += [Symbol(token[1:-1], False) for token in tokens]
        elif text := "".join(_text(token, spaces) for token in tokens):
            symbols.append(Symbol(text, True))
    return [tuple(symbols)]


def _count(written: str, line: int | None, ranges: Mapping[str, int]) -> int:
    """Return how many choices a GE_RANGE stands for."""
    kind, _, count = (piece.strip() for piece in written.partition(":"))
    if kind == "GE_GENERATE":
        raise _Fault(line, f"PonyGE2 fills in {written} by running Python: list the choices")
    if count in ranges:
        return whole(f"ranges[{count!r}]", ranges[count], 1, LARGEST_RANGE)
    if count.isidentifier():
        cure = f"pass its value, as in ranges={{{count!r}: 5}}"
        raise _Fault(line, f"PonyGE2 fills in {count} from its data at run time: {cure}")
    if not re.fullmatch("[0-9]{1,9}", count) or not 1 <= int(count) <= LARGEST_RANGE:
        raise _Fault(line, f"{written} needs a name, or a number from 1 to {LARGEST_RANGE:,}")
    return int(count)


def _text(token: Token, spaces: str) -> str:
    """Return what a token adds to the phenotype."""
    if token.type in ("SPACE", "COMMENT") and spaces == "ignore":
        return ""
    if token.type == "COMMENT":  # PonyGE2 would start another choice here, and libgges would not
        raise _Fault(token.line, "a comment splits a choice: move it, or add the missing |")
    if token.type == "SPACE":
        return re.sub(" *\n *", "\n", token)
    if spaces == "ignore" and re.fullmatch("@.+@", token):
        raise _Fault(token.line, f"libgges fills in {token} at run time: list the choices")
    try:
        written = token[1:-1] if token.type == "QUOTED" else token
        text = _ESCAPE.sub(lambda escape: escape[0].encode().decode("unicode_escape"), written)
        return text.encode().decode()  # refuses half of a surrogate pair
    except UnicodeError:
        cure = "write \\\\ for a backslash, and put |, # or < in quotes"
        raise _Fault(token.line, f"{token} has a broken escape: {cure}") from None


def _least_heights(
    rules: dict[str, tuple[Production, ...]], lines: dict[str, int]
) -> dict[str, int]:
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
        raise _Fault(lines[name], f"<{name}> can never end: give it a choice that does not recur")
    return {name: heights[name] for name in rules}
