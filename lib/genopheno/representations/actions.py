"""Action strings (Griffiths 2019, chapter 5): a fixed plan of moves for an agent on a grid."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno.checks import whole
from genopheno.compiled import part, pointer
from genopheno.metrics.ncd import LONGEST_TEXT
from genopheno.representations.base import Representation, express_as_is
from genopheno.representations.genes import GeneSpace

ACTIONS = "FLR"
FORWARD, LEFT, RIGHT = range(3)


class ActionString(Representation):
    """`length` actions, taken in order: genes 0, 1 and 2 are forward, left and right."""

    space: GeneSpace

    def __init__(
        self, length: int, mutation_rate: ArrayLike = 0.02, mutation: str = "uniform"
    ) -> None:
        self.length = whole("length", length, 1, LONGEST_TEXT - 1)
        self.space = GeneSpace([len(ACTIONS)] * self.length, mutation_rate, mutation)
        self.phenotype_width = 1 + self.length

    def mapper(self) -> "ActionMapper":
        return ActionMapper(self.length, np.frombuffer(bytearray(ACTIONS, "ascii"), np.uint8))


def read_actions(text: str) -> np.ndarray:
    """Return the genes of a text such as "FFLR"."""
    genes = np.array([ACTIONS.find(letter) for letter in text], np.int32)
    if (genes < 0).any():
        place = int(genes.argmin())
        raise ValueError(f"action {place} is {text[place]!r}: write each as F, L or R")
    return genes


@part
class ActionMapper(NamedTuple):
    length: int
    letters: np.ndarray

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        express_as_is(genotype, phenotype)

    def actions(self, phenotype: np.ndarray) -> Any:
        """Return a pointer to the `length` actions."""
        return pointer(phenotype[1:])

    def spell(self, phenotype: np.ndarray, text: np.ndarray) -> int:
        actions = self.actions(phenotype)
        for i in range(self.length):
            text[i] = self.letters[actions[i]]
        return self.length
