"""Programs: the one form in which every program representation reaches every problem.

A program is a list of instructions over registers. The first registers hold the terminals, and
instruction i writes the next one after them, reading only earlier registers. A mapper writes one,
and a problem reads it, through the methods of `Program`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Sized
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import kernel
from genopheno._kernels.programs import PrefixWriter, new_prefix_writer
from genopheno._kernels.programs import Program as Program
from genopheno._kernels.rows import copy_words
from genopheno.checks import one_of, suggest, whole
from genopheno.metrics.symbols import Split, known_symbols
from genopheno.representations.base import Representation
from genopheno.representations.formulas import write_formula

_BINARY = "min", "max", "aq"
_UNARY = "neg", "abs", "inv", "sqrt", "log", "exp", "sin", "cos", "tan", "tanh"
ARITIES = {
    **dict.fromkeys(["+", "-", "*", "/", "%", *_BINARY], 2),
    **dict.fromkeys([*_UNARY, "plog"], 1),
    **dict.fromkeys(["and", "or", "nand", "nor", "xor", "xnor"], 2),
    "+1": 1,
    "not": 1,
    "if": 3,
}
"""The functions whose name is enough. Any other is given as (name, arity)."""

SPELLINGS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "pdiv": "/"} | {
    prefix + name: name
    for name in _BINARY + _UNARY
    for prefix in ("p", "np.")
    if prefix + name not in ARITIES
}
"""Other names for arithmetic, as grammars write them. A program's text keeps the name given."""

CONSTANT = "<constant>"

Functions = Sequence[str | tuple[str, int]]


class Primitives(NamedTuple):
    """The names of a language's terminals and functions. A problem gives them their meaning."""

    terminals: tuple[str, ...]
    functions: tuple[str, ...]
    arities: tuple[int, ...]

    @property
    def slots(self) -> tuple[int, ...]:
        """One item an operand. A tuple's length is known when compiling, so its loops unroll."""
        return (0,) * max(2, *self.arities)

    @property
    def meanings(self) -> tuple[str, ...]:
        """The functions, each under its usual name."""
        return tuple(SPELLINGS.get(name, name) for name in self.functions)

    def opcodes(self, what: str, known: Mapping[str, int]) -> np.ndarray:
        """Return each function's place among the known ones, whose arity it must have."""
        for name, arity in zip(self.meanings, self.arities, strict=True):
            if arity != known[one_of(what, name, known)]:
                raise ValueError(f"the {what} {name!r} takes {known[name]} arguments, not {arity}")
        return np.array([list(known).index(name) for name in self.meanings])


def read_primitives(terminals: Sequence[str | float], functions: Functions) -> Primitives:
    """Check the primitives that a user names."""
    for what, given in {"terminals": terminals, "functions": functions}.items():
        if isinstance(given, set | frozenset):
            raise TypeError(
                f"{what} must be a list, since genes number them and a set's order differs from "
                f"one process to the next: write {sorted(given, key=str)}"
            )
        if isinstance(given, str | Mapping) or not isinstance(given, Sized) or not len(given):
            raise ValueError(f"{what} must be a list of one or more names, not {given!r}")
    names, arities = [], []
    for function in functions:
        name, arity = _name_and_arity(function)
        names.append(str(name))
        arities.append(whole(f"the arity of {name!r}", arity, 0, 64))
    return Primitives(tuple(map(str, terminals)), tuple(names), tuple(arities))


def _name_and_arity(function: Any) -> tuple[str, int]:
    if not isinstance(function, str):
        if not isinstance(function, tuple | list) or len(function) != 2:
            raise TypeError(
                f"each of functions must be a name such as '+', or a name with its arity such as "
                f"('f', 2), not {function!r}"
            )
        return function[0], function[1]
    if (usual := SPELLINGS.get(function, function)) not in ARITIES:
        raise ValueError(
            f"the arity of {function!r} is unknown: write ({function!r}, 2), "
            f"or {suggest(function, ARITIES)}"
        )
    return function, ARITIES[usual]


class ProgramRepresentation(Representation):
    """A representation whose mapper has `program(phenotype)`, so that problems can run it.

    Attributes
    ----------
    primitives : Primitives
        The names of the terminals and the functions, and the functions' arities.
    outputs : int
        The number of a program's outputs.
    most_instructions : int
        The most instructions that a program can have.
    """

    primitives: Primitives
    outputs: int = 1
    most_instructions: int

    def program(self, genotype: ArrayLike) -> Program | None:
        """Return the list of instructions that problems run for a genotype.

        Parameters
        ----------
        genotype : array_like
            One genotype.

        Returns
        -------
        Program or None
            None if the genotype is invalid. Otherwise its methods `size()`, `function(i)`,
            `operand(i, k)` and `output(k)` give numbers of instructions, functions and registers.
            The registers are the terminals, and then one for each instruction.

        Examples
        --------
        >>> program = gp.CGP(2, ["x", "1"], ["+", "*"]).program([0, 1, 0, 0, 2, 1])
        >>> [int(program.operand(1, k)) for k in range(2)]  # x, and the result of instruction 0
        [0, 2]
        """
        (genes,), primitives = self.space.validate(genotype), self.primitives
        phenotype = np.zeros(self.phenotype_width, np.int32)
        words = np.zeros(program_width(primitives, self.outputs, self.most_instructions), np.int32)
        _copy_program(self.mapper(), genes, phenotype, words)
        return Program(words[: words[0]], self.outputs, primitives.slots) if phenotype[0] else None

    def formula(self, genotype: ArrayLike) -> str | None:
        """Return a genotype's program as infix text that SymPy reads, such as "x*(x + 1)".

        The text has no more brackets than it needs, and is not otherwise simplified.

        Parameters
        ----------
        genotype : array_like
            One genotype.

        Returns
        -------
        str or None
            The formula, or None if the genotype is invalid. Commas part several outputs.

        Raises
        ------
        ValueError
            If the formula reaches 16,384 characters, or a grammar's text is not arithmetic.

        Notes
        -----
        *Protected functions.* `sqrt` and `log` are written with the `abs` that protects them, and
        `inv`, `aq` and `plog` are written out. A division by a term that algebra makes zero, such
        as `x - x`, is written as its protected value, 1, and the logarithm of one as 0. So the
        formula has the program's value, but for rounding, except at points where another divisor,
        or the argument of `log`, is within 1e-9 of zero.

        *Boolean functions.* If every function is a gate, the formula has `&`, `|`, `~`, `Xor` and
        `ITE`, and the terminals 0 and 1 are `false` and `true`. Any other function is a call.

        *Names.* A name that is no Python identifier, or is one of SymPy's constants, Greek letters
        or shortest names, is quoted: `Symbol('x[0]')`, `Symbol('E')`, `Function('if-it')(a, b)`.
        SymPy refuses a variable named after one of its other functions, such as `degree`, until
        `sympify` is given `locals={"degree": Symbol("degree")}`.

        Examples
        --------
        >>> trees = gp.TreeGP(["x", "1"], ["+", "-", "*", "/"])
        >>> trees.formula(trees.parse("(* x (+ x 1))"))
        'x*(x + 1)'
        >>> trees.formula(trees.parse("(+ x (/ x (- x x)))"))
        'x + 1'
        >>> gp.CGP(2, ["a", "b"], ["nand", "or"]).formula([0, 1, 0, 2, 0, 1])
        '~(a & b) | a'
        """
        program, primitives = self.program(genotype), self.primitives
        if program is None:
            return None
        functions = [None if name == CONSTANT else name for name in primitives.meanings]
        return write_formula(program, primitives.terminals, functions, primitives.arities)

    def splitter(self) -> Split:
        names = self.primitives.functions + self.primitives.terminals
        return known_symbols(names, "(?![^ ;])" if _are_spaced(names) else "")


@kernel
def _copy_program(
    mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, words: np.ndarray
) -> None:
    mapper.express(genotype, phenotype)
    if phenotype[0]:
        program = mapper.program(phenotype)
        copy_words(program.words, words, program.start(program.size()))


def _are_spaced(names: Sequence[str]) -> bool:
    return any(len(name) != 1 for name in names)


def require_programs(user: str, given: object, outputs: int = 1) -> ProgramRepresentation:
    """Return a representation, which must be of programs with so many outputs."""
    if not isinstance(given, ProgramRepresentation):
        raise TypeError(f"{user} needs programs, such as CGP's, not {type(given).__name__}")
    if given.outputs != outputs:
        raise ValueError(
            f"{user} reads {outputs} output(s), but the programs have {given.outputs}: "
            f"give them outputs={outputs}"
        )
    return given


def program_width(primitives: Primitives, outputs: int, instructions: int) -> int:
    """Return the words that a program of so many instructions needs."""
    return 2 + outputs + instructions * (1 + len(primitives.slots))


def prefix_writer(primitives: Primitives, instructions: int) -> PrefixWriter:
    """Return a writer of programs' texts. Names are spaced, unless all are one character."""
    names = primitives.functions + primitives.terminals
    return new_prefix_writer(names, primitives.arities, instructions, _are_spaced(names))
