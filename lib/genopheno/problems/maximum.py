"""MAX: compute the largest number from constants (Gathercole and Ross, 1996; Seaton 2013, §4.5)."""

import math
from typing import Any, NamedTuple

import numpy as np

from genopheno.checks import number
from genopheno.compiled import part
from genopheno.problems.arithmetic import Calculator, in_blocks, new_calculator
from genopheno.problems.base import Objective
from genopheno.representations.base import Representation
from genopheno.representations.programs import ProgramRepresentation


class Max(Objective):
    """Maximise the output of a program whose terminals are numbers.

    If the `optimum` is given, fitness is the output's share of it, and 1 solves the problem. With
    the one function "+1" this is the single-arity MAX of Seaton's Appendix A.
    """

    maximise = True

    def __init__(self, optimum: float | None = None) -> None:
        self.optimum = 1.0 if optimum is None else number("optimum", optimum, 0)
        if self.optimum == 0:
            raise ValueError("optimum must be above 0")
        self.target = None if optimum is None else 1.0

    def evaluator(self, representation: Representation) -> "MaxEvaluator":
        if not isinstance(representation, ProgramRepresentation) or representation.outputs != 1:
            raise TypeError("Max needs programs with one output, such as CGP's")
        primitives = representation.primitives
        try:
            constants = in_blocks(np.array([primitives.terminals], float))
        except ValueError:
            raise ValueError(
                f"the terminals of Max must all be numbers, not {list(primitives.terminals)}"
            ) from None
        calculator = new_calculator(primitives, representation.most_instructions, constants)
        return MaxEvaluator(calculator, self.optimum)


@part
class MaxEvaluator(NamedTuple):
    calculator: Calculator
    optimum: float

    def fitness(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, bound: float
    ) -> float:
        if not phenotype[0]:
            return math.nan
        output = self.calculator.values[self.calculator.run(mapper.program(phenotype), 0)]
        return output / self.optimum if math.isfinite(output) else math.nan

    def confirms(self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray) -> bool:
        return True
