"""Formulas against SymPy's reading of them, and against the programs' own values."""

import ast
import builtins
import itertools

import numpy as np
import pytest
import sympy

import genopheno as gp

POINTS = np.array([[0.7312, -1.2345], [-0.4671, 1.9183], [1.3579, 0.2863]])
DATA = gp.Regression(POINTS, np.zeros(3), variables=["x", "y"])
SUMS = ["x", "y", "1", "-2.5"], ["+", "-", "*", "/", "neg"]
CALLS = ["x", "y", "3"], "- * % aq inv sqrt plog abs sin cos tanh min max +1 pdiv".split()  # noqa: SIM905
GATES = ["a", "b", "c", "0", "1"], ["and", "or", "xor", "nand", "nor", "xnor", "not", "if"]
GRAMMAR = gp.Grammar(
    """<e> ::= <e><op><e> | (<e><op><e>) | -<e> | pdiv(<e>, <e>) | np.sin(<e>) | x | y | 0.25
    <op> ::= + | - | * | %"""
)
PROGRAMS = {
    "trees": gp.TreeGP(*SUMS, initial_depths=(2, 4)),
    "trees with calls": gp.TreeGP(*CALLS, initial_depths=(1, 3)),
    "CGP": gp.CGP(8, SUMS[0], [*SUMS[1], ("-", 3)]),
    "linear": gp.LinearGP(8, *SUMS, registers=2, initial=[0, "y"]),
    "GE": gp.GE(GRAMMAR, 30, max_depth=4, at_limit="terminals"),
    "GE as derived": gp.GE(GRAMMAR, 30, max_depth=4, at_limit="terminals", precedence=False),
}


def formula_of(text, terminals=("x", "y", "1"), functions=(*SUMS[1], *CALLS[1][3:], "log")):
    trees = gp.TreeGP(terminals, functions)
    return trees.formula(trees.parse(text))


@pytest.mark.parametrize("name", PROGRAMS)
def test_sympy_finds_the_value_that_the_program_has(name):
    programs = PROGRAMS[name]
    genotypes = gp.uniform_sample(programs, 60, seed=1)
    for genotype, outputs in zip(genotypes, DATA.outputs(programs, genotypes), strict=True):
        read = sympy.sympify(programs.formula(genotype))
        values = [float(read.subs({"x": x, "y": y})) for x, y in POINTS]
        assert values == pytest.approx(outputs, rel=1e-9, abs=1e-9), programs.express(genotype)


def test_sympy_finds_the_truth_table_that_a_circuit_has():
    cgp, cases = gp.CGP(6, *GATES, outputs=2), [*itertools.product([False, True], repeat=3)]
    for genotype in gp.uniform_sample(cgp, 40, seed=1):
        read = sympy.sympify(cgp.formula(genotype))
        table = [[bool(one.subs(zip("abc", case, strict=True))) for one in read] for case in cases]
        assert gp.Circuit(cases, table, variables=[*"abc"]).evaluate(cgp, genotype) == [16]


@pytest.mark.parametrize(
    ("prefix", "infix"),
    [
        ("* x + x 1", "x*(x + 1)"),
        ("+ x - y 1", "x + y - 1"),
        ("- x - y 1", "x - (y - 1)"),
        ("- - x y 1", "x - y - 1"),
        ("* x / y x", "x*y/x"),
        ("/ x * y x", "x/(y*x)"),
        ("/ x neg y", "x/-y"),
        ("/ x neg * y y", "x/(-y*y)"),
        ("neg + x y", "-(x + y)"),
        ("aq x neg y", "x/sqrt(1 + (-y)**2)"),
        ("sqrt + x 1", "sqrt(abs(x + 1))"),
        ("log x", "log(abs(x))"),
    ],
)
def test_brackets_are_only_those_needed(prefix, infix):
    assert formula_of(prefix) == infix


@pytest.mark.parametrize("name", ["trees", "GE"])
def test_every_bracket_encloses_an_operator_that_binds_no_tighter_than_the_one_outside(name):
    binds = {ast.Add: 0, ast.Sub: 0, ast.Mult: 1, ast.Div: 1}
    for text in map(PROGRAMS[name].formula, gp.uniform_sample(PROGRAMS[name], 100, seed=2)):
        needed = 0
        for node in ast.walk(ast.parse(text)):
            match node:
                case ast.BinOp(left, operator, right):
                    level, strict = binds[type(operator)], isinstance(operator, ast.Sub | ast.Div)
                    operands = [(left, level), (right, level + strict)]
                case ast.UnaryOp(_, operand):
                    operands = [(operand, 1)]
                case _:
                    operands = []
            needed += isinstance(node, ast.Call)
            needed += sum(isinstance(o, ast.BinOp) and binds[type(o.op)] < k for o, k in operands)
        assert text.count("(") == needed, text


@pytest.mark.parametrize(
    ("prefix", "infix"),
    [
        ("/ y - x x", "1"),
        ("* y inv - * x + x 1 + * x x x", "y*1"),
        ("/ y sin - / x x 1", "1"),
        ("/ y - max sin x sin x sin x", "1"),
        ("log - y y", "0"),
        ("/ y - sin x sin y", "y/(sin(x) - sin(y))"),
        ("/ y - abs x x", "y/(abs(x) - x)"),
    ],
)
def test_a_protected_function_of_what_is_always_zero_is_its_protected_value(prefix, infix):
    assert formula_of(prefix) == infix


@pytest.mark.parametrize("name", ["E", "gamma", "lambda", "x[:, 0]", "it's a name", "sin", "nan"])
def test_a_name_that_sympy_would_misread_is_quoted(name):
    trees = gp.TreeGP([name], ["neg"], max_nodes=2)
    assert sympy.sympify(trees.formula([2, 1, 0])) == -sympy.Symbol(name)


def test_none_of_sympys_own_names_is_misread_in_silence():
    for name in [*sympy.__all__, *dir(builtins)]:
        try:
            read = sympy.sympify(gp.CGP(1, ["x", name], ["*"]).formula([0, 1, 0]))
        except TypeError, sympy.SympifyError:
            assert len(name) > 2
        else:
            assert read == sympy.Symbol("x") * sympy.Symbol(name)


def test_a_function_of_ones_own_is_a_call():
    text = formula_of("if-food-ahead move progn2 move move", ["move"], gp.SantaFe.functions)
    assert text == "Function('if-food-ahead')(move, progn2(move, move))"
    assert sympy.sympify(text).func.__name__ == "if-food-ahead"


def test_an_invalid_genotype_has_no_formula():
    assert gp.GE(GRAMMAR, 3).formula([0, 0, 0]) is None


def test_a_grammar_that_is_not_arithmetic_is_refused():
    with pytest.raises(ValueError, match="not arithmetic"):
        gp.GE(gp.Grammar("<e> ::= print x"), 1).formula([0])


def test_a_formula_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="limit of 16,384 characters"):
        gp.CGP(90, ["x"], ["+"]).formula([gene for node in range(90) for gene in (node, node, 0)])
