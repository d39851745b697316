"""Finite-state machines: controllers with a memory of as many states as one cares to give them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from genopheno._jit import part
from genopheno._kernels.rows import OUTPUT_BITS
from genopheno.checks import whole
from genopheno.representations.base import Representation
from genopheno.representations.genes import GeneSpace

MOST_TRANSITIONS = 2**22


class StateMachine(Representation):
    """A Mealy machine, which starts in state 0.

    For each state in turn, and each input, two genes give the output and then the next state. The
    phenotype is the tuple of those pairs. `Tartarus` runs it.

    Parameters
    ----------
    states : int
        The number of states.
    inputs : int
        The number of different inputs: 256 or 416 for Tartarus. There may be 2**22 pairs of a state
        and an input.
    outputs : int, default 3
        The number of different outputs, up to 256.
    mutation_rate : float, optional
        The probability that a gene mutates. By default, four genes do on average.
    mutation : {"uniform", "redraw", "point"}, default "uniform"
        A gene that mutates takes another value, or any value; or exactly one gene changes.

    Examples
    --------
    This machine gives the parity of the 1s that it has read.

    >>> gp.StateMachine(states=2, inputs=2, outputs=2).express([0, 0, 1, 1, 1, 1, 0, 0])
    ((0, 0), (1, 1), (1, 1), (0, 0))
    """

    phenotype_distance = "hamming"
    space: GeneSpace

    def __init__(
        self,
        states: int,
        inputs: int,
        outputs: int = 3,
        mutation_rate: float | None = None,
        mutation: str = "uniform",
    ) -> None:
        self.states, self.inputs = whole("states", states, 1), whole("inputs", inputs, 1)
        self.outputs = whole("outputs", outputs, 1, 2**OUTPUT_BITS)
        transitions = whole("states * inputs", self.states * self.inputs, 1, MOST_TRANSITIONS)
        sizes = np.tile([self.outputs, self.states], transitions)
        rate = 4 / max(4, int(np.sum(sizes > 1))) if mutation_rate is None else mutation_rate
        self.space = GeneSpace(sizes, rate, mutation)
        self.phenotype_width = 1 + transitions

    def mapper(self) -> MachineMapper:
        return MachineMapper(self.states, self.inputs)

    def expresser(self) -> Callable[[np.ndarray], Any]:
        return lambda genes: tuple(zip(genes[::2].tolist(), genes[1::2].tolist(), strict=True))


@part
class MachineMapper(NamedTuple):
    """After its first word, a phenotype is the table of transitions: see OUTPUT_BITS."""

    states: int
    inputs: int

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        phenotype[0] = 1 + self.states * self.inputs
        for i in range(self.states * self.inputs):
            output, following = genotype[2 * i], genotype[2 * i + 1]
            phenotype[1 + i] = following * self.inputs << OUTPUT_BITS | output
