"""Cartesian genetic programming (Miller, 2011; Seaton 2013, §2.5.2)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import part
from genopheno._kernels.active_nodes import scan
from genopheno._kernels.bitsets import add, new_set, pop_largest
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

MOST_NODES = 20_000


class CGP(ProgramRepresentation):
    """A feed-forward grid of nodes, whose phenotype is the prefix text of its active part.

    A node has a gene for each connection and then one for its function. A connection's values are
    the terminals, followed by the nodes of the `levels_back` columns before its own (by default,
    all of them). The outputs are the last nodes or, with `output_genes`, are chosen by one more
    gene each among all terminals and nodes.

    Parameters
    ----------
    nodes : int
        The number of nodes, up to 20,000.
    terminals : list of str or float
        The names of the inputs, and any constants.
    functions : list of str or (str, int)
        Known names, such as "+" or "nand", or pairs of a name and an arity.
    mutation_rate : float or array_like, default 0.1
        The probability that a gene mutates: one for all genes, or one for each.
    mutation : {"uniform", "redraw", "point"}, default "uniform"
        A gene that mutates takes another value, or any value; or exactly one gene changes.
    rows : int, default 1
        The nodes in a column. It must divide `nodes`.
    levels_back : int, optional
        How many columns back a node can reach. It can always reach the terminals.
    outputs : int, default 1
        The number of outputs, whose texts are parted by ";".
    output_genes : bool, default False
        Whether a gene chooses each output.

    References
    ----------
    Miller (2011), Cartesian Genetic Programming, Springer. Seaton (2013), §2.5.2.

    Examples
    --------
    Addresses 0 and 1 are the terminals. Node 2 adds them, and node 3 multiplies x by node 2.

    >>> cgp = gp.CGP(2, ["x", "1"], ["+", "*"])
    >>> cgp.space.sizes.tolist()
    [2, 2, 2, 3, 3, 2]
    >>> cgp.express([0, 1, 0, 0, 2, 1])
    '*x+x1'
    >>> cgp.formula([0, 1, 0, 0, 2, 1])
    'x*(x + 1)'
    """

    space: GeneSpace

    def __init__(
        self,
        nodes: int,
        terminals: Sequence[str | float],
        functions: Functions,
        mutation_rate: ArrayLike = 0.1,
        *,
        mutation: str = "uniform",
        rows: int = 1,
        levels_back: int | None = None,
        outputs: int = 1,
        output_genes: bool = False,
    ) -> None:
        self.nodes = self.most_instructions = whole("nodes", nodes, 1, MOST_NODES)
        self.rows = whole("rows", rows, 1, nodes)
        if nodes % rows:
            raise ValueError(f"rows ({rows}) must divide nodes ({nodes}), to fill every column")
        self.levels_back = nodes if levels_back is None else whole("levels_back", levels_back, 1)
        self.outputs = whole("outputs", outputs, 1, MOST_NODES if output_genes else nodes)
        self.output_genes = bool(output_genes)
        self.primitives = read_primitives(terminals, functions)
        self.terminals, self.functions = [*terminals], [*functions]
        self.arity = max(self.primitives.arities)
        column = np.arange(nodes) // rows
        self._out_of_reach = rows * np.maximum(column - self.levels_back, 0)
        sources = len(terminals) + rows * column - self._out_of_reach
        genes = np.column_stack([*[sources] * self.arity, np.full(nodes, len(functions))])
        sizes = [*genes.ravel(), *[len(terminals) + nodes] * (outputs * self.output_genes)]
        self.space = GeneSpace(sizes, mutation_rate, mutation)
        self.phenotype_width = program_width(self.primitives, outputs, nodes)

    def mapper(self) -> CGPMapper:
        terminals = len(self.primitives.terminals)
        return CGPMapper(
            prefix_writer(self.primitives, self.nodes),
            self.primitives.slots,
            self.arity,
            self.outputs,
            self.output_genes,
            min(self.primitives.arities) == self.arity > 1 and not self._out_of_reach.any(),
            self._out_of_reach,
            new_set(terminals + self.nodes),
            np.zeros(self.nodes + 1, np.int64),
            np.arange(terminals + self.nodes),
        )


@part
class CGPMapper(NamedTuple):
    """Addresses number the terminals and then the nodes; registers skip the inactive nodes."""

    writer: PrefixWriter
    slots: tuple[int, ...]
    arity: int
    outputs: int
    output_genes: bool
    is_simple: bool  # every connection gene is read, and is an address as it stands
    out_of_reach: np.ndarray  # for each node, the nodes that are too many levels back
    wanted: np.ndarray  # the set of addresses that an output or an active node reads
    active: np.ndarray  # the active nodes, last first
    registers: np.ndarray  # by address

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        """Write the nodes that the outputs depend on as a program."""
        program, registers = self.program(phenotype), self.registers
        terminals, size = self.writer.terminals, self.find_active(genotype)
        for i in range(size):
            node = self.active[size - 1 - i]
            registers[terminals + node] = terminals + i
            program.set_function(i, self.function(genotype, node))
            for k in range(len(self.slots)):
                program.set_operand(i, k, registers[self.source(genotype, node, k)])
        for k in range(self.outputs):
            program.set_output(k, registers[self.output(genotype, k)])
        program.set_size(size)

    def find_active(self, genotype: np.ndarray) -> int:
        """List and count the active nodes, working back from the outputs."""
        terminals, size = self.writer.terminals, 0
        for k in range(self.outputs):
            add(self.wanted, self.output(genotype, k))
        if self.is_simple and len(self.wanted) == 1:  # the same list, sooner
            return scan(genotype, self.slots, terminals, self.wanted, self.active)
        address = pop_largest(self.wanted, len(self.registers) - 1)
        while address >= terminals:  # terminals may stay in the set, where they do no harm
            self.active[size] = address - terminals
            size += 1
            for k in range(len(self.slots)):
                add(self.wanted, self.source(genotype, address - terminals, k))
            address = pop_largest(self.wanted, address)
        return size

    def function(self, genotype: np.ndarray, node: int) -> int:
        return genotype[node * (self.arity + 1) + self.arity]

    def source(self, genotype: np.ndarray, node: int, which: int) -> int:
        """Return the address of a node's operand, or 0 if its function has no such operand."""
        start = node * (self.arity + 1)
        if self.is_simple:
            return genotype[start + which]
        if which >= self.writer.arities[self.function(genotype, node)]:
            return 0
        gene = genotype[start + which]
        return gene + (gene >= self.writer.terminals) * self.out_of_reach[node]

    def output(self, genotype: np.ndarray, which: int) -> int:
        """Return the address of an output."""
        if self.output_genes:
            return genotype[len(self.out_of_reach) * (self.arity + 1) + which]
        return len(self.registers) - self.outputs + which

    def program(self, phenotype: np.ndarray) -> Program:
        return Program(phenotype, self.outputs, self.slots)

    def to_text(self, phenotype: np.ndarray, text: np.ndarray) -> int:
        return self.writer.to_text(self.program(phenotype), text)
