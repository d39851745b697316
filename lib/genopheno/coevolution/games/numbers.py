"""Number games, in which a player is a few numbers (Seaton 2013, §6.4, §7.3.1 and §7.3.2)."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from genopheno._jit import inline, kernel, part
from genopheno._kernels.arithmetic import Interpreter
from genopheno._kernels.streams import Stream, uniform
from genopheno.checks import number, one_of, whole
from genopheno.coevolution.games.base import Rules, require_alike
from genopheno.coevolution.semantics import SemanticDistance
from genopheno.problems.arithmetic import constant_interpreter
from genopheno.problems.logic import Logic, new_logic
from genopheno.protocols import Individual
from genopheno.representations.base import Representation
from genopheno.representations.codes import Code
from genopheno.representations.programs import (
    ProgramRepresentation,
    require_programs,
)


class NumberGame(Rules):
    """A game for a `Code`'s integers, or for the output of arithmetic programs on constants.

    A player's objective quality is the least of its numbers.
    """

    on_one = False
    period = math.inf

    def reader(self, representation: Representation) -> tuple[Any, np.ndarray]:
        if isinstance(representation, Code):
            return super().reader(representation)
        if not isinstance(representation, ProgramRepresentation) or representation.outputs != 1:
            raise TypeError(
                f"{type(self).__name__} needs a Code, or programs with one output: "
                "for other phenotypes, write the rule as a Game"
            )
        return OutputReader(constant_interpreter(representation)), np.zeros(1)

    def evaluator(self, candidates: Any, tests: Any) -> NumberEvaluator:
        if candidates is not tests:
            require_alike(len(self.reader(candidates)[1]), len(self.reader(tests)[1]))
        return NumberEvaluator(self.on_one, float(self.period))

    def semantics(self, representation: Representation) -> SemanticDistance:
        reader, row = self.reader(representation)
        return SemanticDistance(reader, row, row.copy(), float(self.period))

    def handicap(self, representation: Representation) -> Any:
        return Handicap(0.0, 0) if isinstance(representation, Code) else None


class CompareOnOne(NumberGame):
    """Compare-on-one: the candidate wins if it beats the test where the test is largest.

    A player is a `Code`'s integers, and its objective quality is the least of them. A test looks at
    only one, so candidates are tempted to neglect the others.

    References
    ----------
    Seaton, T. (2013). PhD thesis, University of York, Eq. 6.1.

    Examples
    --------
    >>> gp.CompareOnOne().outcomes([(9, 0)], [(5, 1), (1, 5)]).tolist()
    [[1.0, 0.0]]
    """

    on_one = True


class GreaterThan(NumberGame):
    """Greater-than: the greater sum wins, and a tie is worth a half.

    A player is a `Code`'s integers, or the output of an arithmetic program on constants. Its
    objective quality is the least of its numbers.

    Parameters
    ----------
    bias : float
        The probability that a test, before each generation plays, loses `penalty` from each of its
        integers. The loss stops at 0, and is written back to the genotype. It needs a `Code`.
    penalty : int
        The size of that loss.

    References
    ----------
    Seaton, T. (2013). PhD thesis, University of York, Eq. 6.2 and 7.1.

    Examples
    --------
    >>> gp.GreaterThan().outcomes([(1, 2)], [(0, 0), (2, 1), (2, 2)]).tolist()
    [[1.0, 0.5, 0.0]]
    """

    def __init__(self, bias: float = 0.0, penalty: int = 1000) -> None:
        self.bias, self.penalty = number("bias", bias, 0, 1), whole("penalty", penalty, 0, 2**31)

    def handicap(self, representation: Representation) -> Any:
        if isinstance(representation, Code):
            return Handicap(self.bias, self.penalty)
        if self.bias:
            raise TypeError("a bias needs a Code, in which a lowered test can be encoded again")
        return None


class SimpleCycler(NumberGame):
    """The simple cycler: the greater number wins, except that 1 beats 2**bits.

    A player is a Boolean program whose terminals are all true. Its number is 1 more than the one
    that its outputs give in binary, the first being the highest.

    Parameters
    ----------
    bits : int
        The number of the programs' outputs.

    References
    ----------
    Seaton, T. (2013). PhD thesis, University of York, Eq. 7.2.

    Examples
    --------
    >>> gp.SimpleCycler(2).outcomes([1], [2, 3, 4]).tolist()
    [[0.0, 0.0, 1.0]]
    """

    def __init__(self, bits: int = 4) -> None:
        self.bits = whole("bits", bits, 2, 50)
        self.period = 2**bits

    def reader(self, representation: Representation) -> tuple[Any, np.ndarray]:
        programs = require_programs("this SimpleCycler", representation, self.bits)
        logic = new_logic(programs)
        for name in programs.primitives.terminals:
            one_of("terminal", name.lower(), ["true", "1"])
        return BitsReader(logic), np.zeros(1)

    def traits(self, players: Any, representation: Representation | None) -> np.ndarray:
        numbers = super().traits(players, representation)
        inside = numbers.shape[1] == 1 and numbers.min() >= 1 and numbers.max() <= self.period
        if representation is None and not inside:
            raise ValueError(f"each player must be one number from 1 to {self.period}")
        return numbers


@part
class OutputReader(NamedTuple):
    interpreter: Interpreter

    def read(self, mapper: Any, player: Individual, traits: np.ndarray) -> None:
        traits[0] = -math.inf
        if player.phenotype[0]:
            output = self.interpreter.value(mapper.program(player.phenotype))
            if math.isfinite(output):
                traits[0] = output


@part
class BitsReader(NamedTuple):
    logic: Logic

    def read(self, mapper: Any, player: Individual, traits: np.ndarray) -> None:
        traits[0] = -math.inf
        if player.phenotype[0]:
            program, value = mapper.program(player.phenotype), 0
            self.logic.run(program)
            for k in range(program.outputs):
                value = 2 * value + (self.logic.registers[program.output(k)] & 1)
            traits[0] = 1 + value


@part
class Handicap(NamedTuple):
    probability: float
    penalty: int

    def apply(self, mapper: Any, test: Individual, stream: Stream) -> None:
        if self.probability and uniform(stream) < self.probability:
            for k in range(1, len(test.phenotype)):
                test.phenotype[k] = max(0, test.phenotype[k] - self.penalty)
            mapper.encode(test.phenotype, test.genotype)


@part
class NumberEvaluator(NamedTuple):
    on_one: bool
    period: float

    def play(
        self, candidates: np.ndarray, tests: np.ndarray, outcomes: np.ndarray, stream: Stream
    ) -> None:
        if self.on_one:
            _compare_on_one(candidates, tests, outcomes)
        else:
            _compare_sums(self.period, candidates, tests, outcomes)

    def objective(self, traits: np.ndarray, is_test: bool) -> float:
        least = traits[0]
        for k in range(1, len(traits)):
            least = min(least, traits[k])
        return least


@kernel
def _compare_on_one(candidates: np.ndarray, tests: np.ndarray, outcomes: np.ndarray) -> None:
    for j in range(len(tests)):
        test, largest = tests[j], 0
        for k in range(len(test)):
            largest = k if test[k] > test[largest] else largest
        for i in range(len(candidates)):
            outcomes[i][j] = 1.0 if candidates[i][largest] > test[largest] else 0.0


@kernel
def _compare_sums(
    period: float, candidates: np.ndarray, tests: np.ndarray, outcomes: np.ndarray
) -> None:
    """Let the greater sum win, except that 1 beats `period`."""
    theirs = outcomes[0]  # holds the tests' sums until its own turn, which comes last
    for j in range(len(tests)):
        theirs[j] = _sum(tests[j])
    for i in range(len(candidates) - 1, -1, -1):
        own, row, upset = _sum(candidates[i]), outcomes[i], math.nan
        if period < math.inf:
            upset = period if own == 1 else 1.0 if own == period else math.nan
        for j in range(len(tests)):
            outcome = 0.5 if own == theirs[j] else 1.0 if own > theirs[j] else 0.0
            row[j] = 1 - outcome if theirs[j] == upset else outcome


@inline
def _sum(numbers: np.ndarray) -> float:
    total = 0.0
    for k in range(len(numbers)):
        total += numbers[k]
    return total
