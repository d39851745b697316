"""The cycle of a generation: rank the members, keep the best, and replace the rest.

(mu + lambda), (mu, lambda) and tournaments are all this cycle, with other numbers.
"""

from typing import NamedTuple

import numpy as np

from genopheno._jit import part
from genopheno._kernels.ranking import sort_best
from genopheno._kernels.streams import Stream, below

TIES = ("parents", "offspring", "random")
PARENTS_WIN, OFFSPRING_WIN, RANDOM_WINS = range(3)


@part
class Scheme(NamedTuple):
    """The numbers of the cycle. It sees members as a list of slots, and their costs by slot."""

    members: int
    kept: int  # so many of the best survive
    breeders: int  # parents come from so many of the best
    contestants: int  # and each is the best of so many draws
    ties: int
    heap: bool | None = None  # True to rank by a heap, which gives the same order

    def ranked(self) -> int:
        """Return for how many of the best the rank matters."""
        return max(1, self.kept, self.breeders if self.breeders < self.members else 0)

    def rank(self, slots: np.ndarray, costs: np.ndarray, stream: Stream) -> None:
        """Bring to the front, in order of cost, the members whose rank matters.

        They arrive as the survivors and then their offspring, so a stable sort favours parents.
        """
        if self.ties == RANDOM_WINS:
            for i in range(1, self.members):
                j = below(stream, i + 1)
                slots[i], slots[j] = slots[j], slots[i]
        overtaking = self.kept if self.ties == OFFSPRING_WIN else self.members
        sort_best(slots, costs, self.members, self.ranked(), overtaking, self.heap)

    def choose(self, slots: np.ndarray, costs: np.ndarray, stream: Stream) -> int:
        """Return the slot of a parent: the winner of a tournament among the breeders."""
        best = slots[below(stream, self.breeders)]
        for _ in range(1, self.contestants):
            rival = slots[below(stream, self.breeders)]
            best = rival if costs[rival] < costs[best] else best
        return best

    def bound(self, slots: np.ndarray, costs: np.ndarray) -> float:
        """Return the cost above which an offspring can neither survive nor breed."""
        return costs[slots[self.kept - 1]] if self.breeders <= self.kept else np.inf

    def replace(self, slots: np.ndarray) -> None:
        """Give the offspring, who wait in the slots after the members', the places not kept."""
        born = self.members - self.kept
        for i in range(self.kept, self.members):
            slots[i], slots[i + born] = slots[i + born], slots[i]
