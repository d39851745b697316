"""Boolean circuits from a truth table (Seaton 2013, §4.7), run on 64 of its rows at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import part
from genopheno._jit.intrinsics import count_ones
from genopheno.checks import suggest
from genopheno.problems.base import Objective
from genopheno.problems.logic import Logic, new_logic
from genopheno.representations.base import Representation
from genopheno.representations.programs import Program, require_programs


class Circuit(Objective):
    """Maximise how many of a truth table's output bits a program gets right.

    The functions are "and", "or", "xor", "nand", "nor", "xnor", "not" and "if". The terminals are
    the inputs' names, and the constants "0" and "1".

    Parameters
    ----------
    inputs, outputs : array_like
        A row of 0s and 1s for each case, and a column for each wire.
    variables : sequence of str, optional
        The inputs' names. By default a DataFrame's own, or x1, x2 and so on.

    References
    ----------
    Seaton, T. (2013). PhD thesis, University of York, §4.7.

    Examples
    --------
    >>> xor = gp.Circuit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    >>> trees = gp.TreeGP(["x1", "x2"], ["and", "or"])
    >>> xor.evaluate(trees, trees.parse("or x1 x2")).tolist()
    [3.0]
    """

    maximise = True
    target: float

    def __init__(
        self, inputs: ArrayLike, outputs: ArrayLike, *, variables: Sequence[str] | None = None
    ) -> None:
        self.inputs, self.outputs = _bits("inputs", inputs), _bits("outputs", outputs)
        cases, wires = self.inputs.shape
        if len(self.outputs) != cases:
            raise ValueError(f"inputs has {cases} rows, but outputs has {len(self.outputs)}")
        columns = list(getattr(inputs, "columns", [None]))
        named = all(isinstance(name, str) for name in columns)
        self.variables = list(
            variables or (columns if named else [f"x{i + 1}" for i in range(wires)])
        )
        if len(set(self.variables)) != wires or len(self.variables) != wires:
            raise ValueError(f"variables must give each of the {wires} inputs a name of its own")
        self.target = float(self.outputs.size)

    def evaluator(self, representation: Representation) -> CircuitEvaluator:
        cases, outputs = self.outputs.shape
        programs = require_programs("this Circuit", representation, outputs)
        logic, terminals = new_logic(programs), programs.primitives.terminals
        wires = {"0": np.zeros(cases, bool), "1": np.ones(cases, bool)}
        wires |= dict(zip(self.variables, self.inputs.T, strict=True))
        for name in terminals:
            if name not in wires:
                raise ValueError(f"the terminal {name!r} is not an input: {suggest(name, wires)}")
        return CircuitEvaluator(
            logic,
            _packed(np.column_stack([wires[name] for name in terminals])),
            _packed(self.outputs),
            _packed(np.ones((cases, 1), bool)).ravel(),
            self.target,
        )

    def by_case(self, representation: Representation) -> tuple[CircuitEvaluator, int]:
        """A case is a row of the truth table, and its error is the number of wrong outputs."""
        return self.evaluator(representation), len(self.outputs)

    def __repr__(self) -> str:
        cases, outputs = self.outputs.shape
        return f"<Circuit of {', '.join(self.variables)}: {outputs} output(s) on {cases:,} cases>"


def _bits(name: str, given: ArrayLike) -> np.ndarray:
    table = np.asarray(given)
    table = table[:, None] if table.ndim == 1 else table
    if table.ndim != 2 or not table.size:
        raise ValueError(f"{name} must have a row for each case, and a column for each wire")
    if (illegal := (table != 0) & (table != 1)).any():
        row, column = np.argwhere(illegal)[0]
        raise ValueError(f"{name}[{row}, {column}] is {table[row, column]}, and must be 0 or 1")
    return table.astype(bool)


def _packed(table: np.ndarray) -> np.ndarray:
    """Return a row for each 64 cases, with a word for each wire."""
    wires = np.pad(table, [(0, -len(table) % 64), (0, 0)]).T
    octets = np.packbits(wires, axis=1, bitorder="little")
    return np.ascontiguousarray(octets).view(np.int64).T.copy()


@part
class CircuitEvaluator(NamedTuple):
    logic: Logic
    inputs: np.ndarray
    wanted: np.ndarray
    counted: np.ndarray  # the bits that are cases, and do not only fill a word
    bits: float

    def run(self, program: Program, word: int) -> None:
        """Fill the registers, for the 64 cases of one word."""
        for k in range(self.logic.terminals):
            self.logic.registers[k] = self.inputs[word][k]
        self.logic.run(program)

    def wrong(self, program: Program, word: int, output: int) -> int:
        """Return a bit for each case of the word just run on which an output is wrong."""
        given = self.logic.registers[program.output(output)]
        return (given ^ self.wanted[word][output]) & self.counted[word]

    def fitness(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, bound: float
    ) -> float:
        if not phenotype[0]:
            return np.nan
        program, right = mapper.program(phenotype), self.bits
        for word in range(len(self.counted)):
            self.run(program, word)
            for k in range(program.outputs):
                right -= count_ones(self.wrong(program, word, k))
            if right < bound:
                break
        return right

    def confirms(self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray) -> bool:
        return True

    def errors(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, errors: np.ndarray
    ) -> float:
        if not phenotype[0]:
            return np.nan
        program, right = mapper.program(phenotype), self.bits
        for case in range(len(errors)):
            if case % 64 == 0:
                self.run(program, case // 64)
            errors[case] = 0
            for k in range(program.outputs):
                errors[case] += (self.wrong(program, case // 64, k) >> (case % 64)) & 1
            right -= errors[case]
        return right

    def outputs(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, outputs: np.ndarray
    ) -> None:
        """Write the program's truth table, case by case, or NaN if it is invalid."""
        if not phenotype[0]:
            for bit in range(len(outputs)):
                outputs[bit] = np.nan
            return
        program = mapper.program(phenotype)
        for case in range(len(outputs) // program.outputs):
            if case % 64 == 0:
                self.run(program, case // 64)
            for k in range(program.outputs):
                wire = self.logic.registers[program.output(k)]
                outputs[case * program.outputs + k] = (wire >> (case % 64)) & 1
