"""Tree-based genetic programming (Koza, 1992; Seaton 2013, §2.5.1; Griffiths 2019, §2.1.2.1)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genopheno._jit import part
from genopheno.representations.prefix import read_prefix
from genopheno.representations.programs import (
    Functions,
    PrefixWriter,
    Program,
    ProgramRepresentation,
    prefix_writer,
    program_width,
    read_primitives,
)
from genopheno.representations.trees import TreeSpace


class TreeGP(ProgramRepresentation):
    """A syntax tree, whose phenotype is its own prefix text.

    A genotype holds the number of nodes, their symbols in prefix order, and then zeros. Symbols
    number the terminals and then the functions. The root is at depth 0. First generations are
    ramped half-and-half, and crossover grafts a subtree.

    Parameters
    ----------
    terminals : list of str or float
        The names of the inputs, and any constants.
    functions : list of str or (str, int)
        Known names, such as "+" or "nand", or pairs of a name and an arity.
    mutation_rate : float, default 0.1
        The probability that a node mutates.
    mutation : {"subtree", "uniform", "point-subtree", "point"}, default "subtree"
        Under "subtree" a node that mutates gives way to a newly grown tree, and under "uniform" it
        takes another symbol of the same arity. The other two do the same to exactly one node.
    initial_depths : (int, int), default (1, 5)
        The least and the greatest depth of ramped half-and-half.
    mutation_depth : int, default 2
        The greatest depth of a subtree that mutation grows.
    max_depth : int, default 17
        A depth that no operator passes.
    max_nodes : int, default 255
        A size that no operator passes, up to 20,000.

    References
    ----------
    Koza (1992), Genetic Programming, MIT Press. Seaton (2013), §2.5.1.

    Examples
    --------
    >>> trees = gp.TreeGP(["x", "1"], ["+", "*"], max_nodes=7)
    >>> trees.express([5, 3, 0, 2, 0, 1, 0, 0])
    '*x+x1'
    """

    space: TreeSpace

    def __init__(
        self,
        terminals: Sequence[str | float],
        functions: Functions,
        mutation_rate: float = 0.1,
        *,
        mutation: str = "subtree",
        initial_depths: tuple[int, int] = (1, 5),
        mutation_depth: int = 2,
        max_depth: int = 17,
        max_nodes: int = 255,
    ) -> None:
        self.primitives = read_primitives(terminals, functions)
        self.terminals, self.functions = [*terminals], [*functions]
        self.symbols = self.primitives.terminals + self.primitives.functions
        arities = (0,) * len(terminals) + self.primitives.arities
        self.space = TreeSpace(
            arities, mutation_rate, mutation, initial_depths, mutation_depth, max_depth, max_nodes
        )
        self.initial_depths, self.mutation_depth = initial_depths, mutation_depth
        self.max_depth, self.max_nodes = max_depth, max_nodes
        self.most_instructions = self.space.max_nodes
        self.phenotype_width = program_width(self.primitives, 1, self.most_instructions)

    def parse(self, text: str) -> np.ndarray:
        """Return the genotype of a tree that is written in prefix notation.

        Parameters
        ----------
        text : str
            Such as "+x1", "(+ x 1)" or "+(x, 1)". Any brackets must fit the functions' arities.

        Returns
        -------
        ndarray
            The genotype.

        Examples
        --------
        >>> gp.TreeGP(["x", "1"], ["+", "*"], max_nodes=5).parse("(+ x 1)").tolist()
        [3, 2, 0, 1, 0, 0]
        """
        symbols = read_prefix(text, self.symbols, self.space.arities.tolist())
        if len(symbols) > self.space.max_nodes:
            raise ValueError(f"the text has {len(symbols):,} nodes: raise max_nodes to hold them")
        genotype = np.zeros(self.space.width, np.int32)
        genotype[: 1 + len(symbols)] = len(symbols), *symbols
        return genotype

    def mapper(self) -> TreeMapper:
        writer = prefix_writer(self.primitives, self.most_instructions)
        stack = np.zeros(self.space.width, np.int64)
        return TreeMapper(writer, self.primitives.slots, self.space.arities, stack)


@part
class TreeMapper(NamedTuple):
    writer: PrefixWriter
    slots: tuple[int, ...]
    arities: np.ndarray  # by symbol
    stack: np.ndarray  # the registers of the subtrees that await their parent

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        """Write an instruction for each function, from the last node to the first."""
        program, stack, terminals = self.program(phenotype), self.stack, self.writer.terminals
        size, top = 0, 0
        for node in range(genotype[0], 0, -1):
            symbol = genotype[node]
            arity = self.arities[symbol]
            register = symbol
            if symbol >= terminals:
                program.set_function(size, symbol - terminals)
                for k in range(len(self.slots)):
                    program.set_operand(size, k, stack[top - k] if k < arity else 0)
                register, size = terminals + size, size + 1
            top += 1 - arity
            stack[top] = register
        program.set_output(0, stack[top])
        program.set_size(size)

    def program(self, phenotype: np.ndarray) -> Program:
        return Program(phenotype, 1, self.slots)

    def to_text(self, phenotype: np.ndarray, text: np.ndarray) -> int:
        return self.writer.to_text(self.program(phenotype), text)
