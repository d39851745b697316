"""Action strings (Griffiths 2019, chapter 5): a fixed plan of moves for an agent on a grid."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import part
from genopheno._kernels.rows import LONGEST_TEXT
from genopheno._kernels.streams import Stream, below
from genopheno.checks import one_of, whole
from genopheno.representations.base import Representation, express_as_is
from genopheno.representations.genes import GeneOperators, GeneSpace

ACTIONS = "FLR"
FORWARD, LEFT, RIGHT = range(3)


class ActionString(Representation):
    """A fixed plan of actions for an agent on a grid, whose phenotype is a text such as "FFLR".

    Genes 0, 1 and 2 are forward, left and right. `SantaFe`, `Lawnmower` and `Tartarus` run it.

    Parameters
    ----------
    length : int
        The number of actions.
    mutation_rate : float or array_like, default 0.02
        The probability that a gene mutates: one for all genes, or one for each.
    mutation : {"uniform", "redraw", "point"}, default "uniform"
        A gene that mutates takes another value, or any value; or exactly one gene changes.
    founders : {"independent", "composition"}, default "independent"
        How a random string is drawn. "independent" draws each action by itself, so a long string
        has about a third of each. "composition" draws the number of forward moves evenly from 20%
        to 80% of the length, that of left turns evenly from the rest, and then their order.

    References
    ----------
    Griffiths (2019), chapter 5.

    Examples
    --------
    >>> gp.ActionString(4).express([0, 0, 1, 2])
    'FFLR'
    """

    space: GeneSpace

    def __init__(
        self,
        length: int,
        mutation_rate: ArrayLike = 0.02,
        mutation: str = "uniform",
        *,
        founders: str = "independent",
    ) -> None:
        self.length = whole("length", length, 1, LONGEST_TEXT - 1)
        self.space = ActionSpace(self.length, mutation_rate, mutation, founders)
        self.founders, self.phenotype_width = founders, 1 + self.length

    def mapper(self) -> ActionMapper:
        return ActionMapper(self.length, np.frombuffer(bytearray(ACTIONS, "ascii"), np.uint8))


def read_actions(text: str) -> np.ndarray:
    """Return the genes of a text such as "FFLR"."""
    genes = np.array([ACTIONS.find(letter) for letter in text], np.int32)
    if (genes < 0).any():
        place = int(genes.argmin())
        raise ValueError(f"action {place} is {text[place]!r}: write each as F, L or R")
    return genes


class ActionSpace(GeneSpace):
    """The gene space of action strings, which has two ways to draw one at random."""

    def __init__(self, length: int, rate: ArrayLike, mutation: str, founders: str) -> None:
        super().__init__([len(ACTIONS)] * length, rate, mutation)
        self.founders = one_of("founders", founders, ["independent", "composition"])

    def operators(self) -> Any:
        usual = super().operators()
        return CompositionOperators(*usual) if self.founders == "composition" else usual


@part
class CompositionOperators(GeneOperators):
    """The usual operators, but a new string's numbers of each action are drawn first."""

    def initialise(self, genotype: np.ndarray, stream: Stream) -> None:
        length = len(self.sizes)
        fewest = (length + 2) // 5  # a fifth, to the nearest
        forward = fewest + below(stream, length - 2 * fewest + 1)
        left = below(stream, length - forward + 1)
        for gene in range(length):  # deal the actions without replacement
            draw = below(stream, length - gene)
            action = FORWARD if draw < forward else LEFT if draw < forward + left else RIGHT
            genotype[gene] = action
            forward, left = forward - (action == FORWARD), left - (action == LEFT)


@part
class ActionMapper(NamedTuple):
    """After its first word, a phenotype is the actions themselves."""

    length: int
    letters: np.ndarray

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        express_as_is(genotype, phenotype)

    def to_text(self, phenotype: np.ndarray, text: np.ndarray) -> int:
        for i in range(self.length):
            text[i] = self.letters[phenotype[1 + i]]
        return self.length
