"""Each parser accepts what it prints, and on anything else raises only an error of ours."""

import math
import traceback
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

import genopheno as gp
from genopheno.problems.formula import Formula
from plain import ARITHMETIC

TREES = gp.TreeGP(["x", "x[:, 0]", "2"], ["+", "neg", "if", ("stop", 0)])
LETTERS = gp.TreeGP(["x", "2"], ["+", ("n", 1), ("i", 3)])


@contextmanager
def only_our_errors():
    """Let pass a ValueError that a `raise` in the library made, but none from NumPy or Python."""
    try:
        yield
    except ValueError as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
        assert Path(last.filename).is_relative_to(Path(gp.__file__).parent), error
        assert last.line.startswith("raise "), error


def soup(*pieces):
    return st.lists(st.sampled_from(pieces) | st.characters(), max_size=12).map("".join)


def trees(arities):
    """Return nested tuples of a name and its arguments."""

    def branch(subtrees):
        return st.one_of(st.tuples(st.just(f), *[subtrees] * n) for f, n in arities.items() if n)

    leaves = st.sampled_from([(name,) for name, arity in arities.items() if not arity])
    return st.recursive(leaves, branch, max_leaves=12)


def written(tree, forms):
    """Return a tree's text, by a format for its name or else the one for every function."""
    name, *arguments = tree
    form, between = forms.get(name, forms[""])
    inside = between.join(written(argument, forms) for argument in arguments)
    return form.format(name, inside) if arguments else name


def value(tree, functions):
    name, *arguments = tree
    if not arguments:
        return 0.75 if name == "x" else float(name)
    return functions[name](*(value(argument, functions) for argument in arguments))


@given(st.lists(st.lists(st.text(max_size=4) | st.integers(0, 1), max_size=3), max_size=3))
def test_a_grammar_of_any_terminals_reads_back_from_its_text(choices):
    spelt = ["".join(f"<r{s}>" if s in (0, 1) else repr(s) for s in c) or "''" for c in choices]
    grammar = gp.Grammar(f"<r0> ::= {' | '.join([*spelt, '<r1>'])}\n<r1> ::= x")
    for choice, production in zip(choices, grammar.rules["r0"], strict=False):
        text = "".join(s.text if s.terminal else s.text[1:] for s in production)
        assert text == "".join(map(str, choice))
    assert gp.Grammar(str(grammar)) == grammar


@settings(max_examples=400)
@given(
    soup("<a>", "<b>", "\n<b> ::= ", "::=", ":=", "GE_RANGE:", "\\N{", "//", "/*", *"|'\"#\\ \nx3"),
    st.sampled_from([None, "keep", "ignore"]),
)
@example("\\N{}", None)
def test_any_text_is_a_grammar_or_our_error(text, spaces):
    grammar = None
    with only_our_errors():
        grammar = gp.Grammar(f"<a> ::= x | {text}", spaces=spaces)
    assert grammar is None or gp.Grammar(str(grammar)) == grammar


@given(st.data(), st.sampled_from([TREES, LETTERS]))
def test_a_tree_reads_back_from_each_notation(data, kind):
    tree = data.draw(trees(dict(zip(kind.symbols, kind.space.arities.tolist(), strict=True))))
    lisp, calls, bare = (
        written(tree, {"": form}) for form in [("({} {})", " "), ("{}({})", ", "), ("{} {}", " ")]
    )
    genotype = kind.parse(bare)
    assert kind.express(genotype) == (bare if kind is TREES else bare.replace(" ", ""))
    for text in lisp, calls, kind.express(genotype):
        assert np.array_equal(kind.parse(text), genotype)


@given(st.data())
def test_a_bracket_moved_past_a_symbol_is_refused(data):
    tree = data.draw(trees({"x": 0, "+": 2, "n": 1, "i": 3}))
    text = written(tree, {"": ("({}{})", "")})
    places = [at for at in range(len(text)) if text[at : at + 2] == ")x"]
    assume(places)
    at = data.draw(st.sampled_from(places))
    with pytest.raises(ValueError, match="brackets"):
        LETTERS.parse(f"{text[:at]}x){text[at + 2 :]}")


@settings(max_examples=400)
@given(soup("x", "x[:, 0]", "+", "neg", "stop", *"n(((,))) "), st.sampled_from([TREES, LETTERS]))
def test_any_text_is_a_tree_or_our_error(text, kind):
    genotype = None
    with only_our_errors():
        genotype = kind.parse(text)
    assert genotype is None or np.array_equal(kind.parse(kind.express(genotype)), genotype)


SUMS = {"x": 0, "2": 0, "0.25": 0, "+": 2, "-": 2, "*": 2, "neg": 1, "sin": 1, "abs": 1}
INFIX = {"": ("{}({})", ", "), "neg": ("(-{1})", "")} | {op: ("({1})", op) for op in "+-*/"}


def by_ge(text):
    ge = gp.GE(gp.Grammar(f"<e> ::= {text!r}"), 1)
    return gp.Regression([0.75], [-1e6]).evaluate(ge, [0])[0] - 1e6


@given(trees(SUMS | {"/": 2, "min": 2, "plog": 1}), st.booleans())
def test_a_grammars_arithmetic_has_the_value_of_its_tree(tree, as_calls):
    expected = value(tree, ARITHMETIC)
    assume(abs(expected) < 1e6)
    text = written(tree, {"": INFIX[""]} if as_calls else INFIX)
    assert by_ge(text) == pytest.approx(expected, abs=1e-6)


@settings(max_examples=400)
@given(soup("x", "x[0]", "sin", "min", *"12.+-*/((,)) ×[]"))
def test_any_text_is_arithmetic_or_our_error(text):
    with only_our_errors():
        assert not math.isnan(by_ge(text))


@given(trees(SUMS))
def test_a_formula_has_the_value_of_its_tree(tree):
    found = Formula(written(tree, INFIX))({"x": np.array([0.75])})
    assert found == pytest.approx(value(tree, ARITHMETIC), abs=1e-9)


@settings(max_examples=400)
@given(soup("x", "sin", "pi", "**", "1e9", "lambda", *"12.+-*/^((,)) []:'j"))
def test_any_text_is_a_formula_or_our_error(text):
    with only_our_errors():
        assert np.asarray(Formula(text)({"x": np.array([0.75])})).dtype == float
