"""Linear genetic programming (Brameier and Banzhaf, 2007; Griffiths 2019, §2.1.2.2)."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import part
from genopheno.checks import whole
from genopheno.representations.genes import GeneSpace
from genopheno.representations.programs import (
    Functions,
    PrefixWriter,
    Program,
    ProgramRepresentation,
    prefix_writer,
    program_width,
    read_primitives,
)

MOST_INSTRUCTIONS = 20_000


class LinearGP(ProgramRepresentation):
    """A fixed number of register instructions, whose phenotype is the prefix text of the result.

    An instruction's genes are the register that it writes, its function, and its operands. An
    operand's values are the terminals, which are read-only, and then the registers. Instructions
    run in order, and the first `outputs` registers then hold the result. Every genotype is valid.

    Parameters
    ----------
    instructions : int
        The length of a program, up to 20,000.
    terminals : list of str or float
        The names of the inputs, and any constants.
    functions : list of str or (str, int)
        Known names, such as "+" or "nand", or pairs of a name and an arity.
    mutation_rate : float or array_like, default 0.1
        The probability that a gene mutates: one for all genes, or one for each.
    mutation : {"uniform", "redraw", "point"}, default "uniform"
        A gene that mutates takes another value, or any value; or exactly one gene changes.
    registers : int, default 4
        The number of calculation registers.
    outputs : int, default 1
        The number of registers that hold the result.
    initial : str, float, bool or list of these, optional
        What the registers hold at the start: one value for all, or one for each. A value is a
        terminal or any other constant, and False and True are "0" and "1". By default the
        registers are copies of the terminals, taken in rotation.

    References
    ----------
    Brameier and Banzhaf (2007), Linear Genetic Programming, Springer. Hu, Payne, Banzhaf and Moore
    (2012), Genetic Programming and Evolvable Machines 13. Griffiths (2019), §2.1.2.2.

    Examples
    --------
    Here r1 = x + 1, and then r0 = x * r1.

    >>> linear = gp.LinearGP(2, ["x", "1"], ["+", "*"], registers=2)
    >>> linear.express([1, 0, 0, 1, 0, 1, 0, 3])
    '*x+x1'

    The Boolean programs of Hu and others have two registers, which start false.

    >>> gates = ["and", "or", "nand", "nor"]
    >>> boolean = gp.LinearGP(4, ["x1", "x2"], gates, registers=2, initial=False, mutation="point")
    >>> boolean.space.size == 2**28
    True
    >>> boolean.express([1, 0, 0, 0] * 4)  # nothing writes r0
    '0'
    """

    space: GeneSpace
    starts: list[int]
    """The terminal that each register starts with, by its place in `primitives`."""

    def __init__(
        self,
        instructions: int,
        terminals: Sequence[str | float],
        functions: Functions,
        mutation_rate: ArrayLike = 0.1,
        *,
        mutation: str = "uniform",
        registers: int = 4,
        outputs: int = 1,
        initial: str | float | Sequence[str | float] | None = None,
    ) -> None:
        self.instructions = whole("instructions", instructions, 1, MOST_INSTRUCTIONS)
        self.registers = whole("registers", registers, 1, MOST_INSTRUCTIONS)
        self.outputs = whole("outputs", outputs, 1, self.registers)
        given = read_primitives(terminals, functions)
        self.terminals, self.functions, self.initial = [*terminals], [*functions], initial
        names = given.terminals
        if initial is None:
            self.starts = [i % len(names) for i in range(registers)]
        else:  # any other first value is one more terminal, which no gene can name
            values = _first_values(initial, registers)
            names += tuple(dict.fromkeys(value for value in values if value not in names))
            self.starts = [names.index(value) for value in values]
        self.primitives, self.most_instructions = given._replace(terminals=names), instructions
        self.arity = max(self.primitives.arities)
        genes = [registers, len(functions), *[len(terminals) + registers] * self.arity]
        self.space = GeneSpace(genes * instructions, mutation_rate, mutation)
        self.phenotype_width = program_width(self.primitives, outputs, instructions)

    def mapper(self) -> LinearMapper:
        inputs = len(self.terminals)
        return LinearMapper(
            prefix_writer(self.primitives, self.most_instructions),
            self.primitives.slots,
            2 + self.arity,
            inputs,
            self.outputs,
            np.array([*range(inputs), *self.starts]),
            np.zeros(inputs + self.registers, np.int64),
            np.zeros(inputs + self.registers, bool),
            np.zeros(self.instructions, np.int64),
        )


def _first_values(initial: object, registers: int) -> list[str]:
    """Return the name of what each register holds at the start."""
    given = np.array(initial, object)
    values = [*given] if given.ndim else [initial] * registers
    if len(values) != registers or not all(isinstance(v, str | Real | np.bool_) for v in values):
        raise ValueError(
            f"initial must be a name or a number, or a list of {registers}: one for each "
            f"register. It is {initial!r}"
        )
    return [str(int(v) if isinstance(v, bool | np.bool_) else v) for v in values]


@part
class LinearMapper(NamedTuple):
    """Addresses number the inputs and then the machine's registers, as operand genes do."""

    writer: PrefixWriter
    slots: tuple[int, ...]
    genes: int  # of one instruction
    inputs: int
    outputs: int
    initial: np.ndarray  # by address, the terminal that it starts with
    held: np.ndarray  # by address, the register of the program that is now in it
    wanted: np.ndarray  # by address, whether an effective instruction has yet to read it
    effective: np.ndarray  # the instructions that the outputs depend on, last first

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        """Write the effective instructions as a program, in which each has its own register."""
        program, held, size = self.program(phenotype), self.held, self.find_effective(genotype)
        for address in range(len(held)):
            held[address] = self.initial[address]
        for i in range(size):
            start = self.effective[size - 1 - i] * self.genes
            target, function = genotype[start], genotype[start + 1]
            program.set_function(i, function)
            for k in range(len(self.slots)):
                is_read = k < self.writer.arities[function]
                program.set_operand(i, k, held[genotype[start + 2 + k]] if is_read else 0)
            held[self.inputs + target] = self.writer.terminals + i
        for k in range(self.outputs):
            program.set_output(k, held[self.inputs + k])
        program.set_size(size)

    def find_effective(self, genotype: np.ndarray) -> int:
        """List and count the effective instructions, working back from the outputs."""
        wanted, size = self.wanted, 0
        for address in range(len(wanted)):
            wanted[address] = address < self.inputs + self.outputs
        for instruction in range(len(self.effective) - 1, -1, -1):
            start = instruction * self.genes
            target, function = self.inputs + genotype[start], genotype[start + 1]
            if wanted[target]:
                wanted[target] = False
                for k in range(self.writer.arities[function]):
                    wanted[genotype[start + 2 + k]] = True
                self.effective[size] = instruction
                size += 1
        return size

    def program(self, phenotype: np.ndarray) -> Program:
        return Program(phenotype, self.outputs, self.slots)

    def to_text(self, phenotype: np.ndarray, text: np.ndarray) -> int:
        return self.writer.to_text(self.program(phenotype), text)
