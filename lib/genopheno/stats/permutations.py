"""Permutation tests: how often does a reordering of the items give an r as extreme as theirs?"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from genopheno._jit import kernel
from genopheno._kernels.mantel.null import Null
from genopheno._kernels.streams import Stream, below, start_run
from genopheno.checks import one_of, whole
from genopheno.progress import progress
from genopheno.runs import count_workers, derive_seed, parallel_map, slices

TIE = 1e-12  # correlations this close differ only by float64 rounding
_BATCH = 1024
_TAILS: dict[str, tuple[np.ufunc, list[int]]] = {  # how extreme an r is, and the tails' signs
    "greater": (np.positive, [1]),
    "less": (np.negative, [-1]),
    "two-sided": (np.abs, [1, -1]),
}


class PermutationTest(NamedTuple):
    """How a p-value is to be found."""

    permutations: int
    alternative: str
    seed: int
    workers: int

    @classmethod
    def checked(
        cls, permutations: int, alternative: str, seed: int | None, workers: int | None
    ) -> PermutationTest:
        """Return the test for a user's arguments."""
        return cls(
            whole("permutations", permutations, 0, 10**9),
            one_of("alternative", alternative, _TAILS),
            derive_seed(seed, "mantel"),
            count_workers(workers),
        )

    def orderings(self, items: int) -> tuple[int, bool]:
        """Return how many orderings are tried, and whether those are all that there are."""
        every = math.factorial(min(items, 20))
        return min(every, self.permutations), every <= self.permutations

    def pvalues(
        self, null: Callable[[], Null], observed: np.ndarray, items: int, tie: float = TIE
    ) -> np.ndarray:
        """Return the p-value of each observed r; `null` is built only if it is needed.

        An ordering is a hit if its r is as far into a tail as the observed r, or within `tie`.
        """
        count, exhaustive = self.orderings(items)
        undefined = np.isnan(observed)
        if not count or undefined.all():
            return np.full(len(observed), np.nan)
        extremity, signs = _TAILS[self.alternative]
        critical = extremity(observed) - tie
        # Starting threads takes longer than a small test.
        workers = self.workers if count * items**2 > 10**8 else 1
        batch = min(_BATCH, -(-count // workers))

        def count_hits(first: int) -> np.ndarray:
            orders, going_on = np.empty((min(batch, count - first), items), np.uint16), slices()
            shuffle(orders, first, exhaustive, self.seed, np.empty(1, np.uint64))

            def done(orderings: int) -> None:
                next(going_on)  # which raises after Ctrl-C
                advance(orderings)

            r = distribution.statistics(orders, [sign * critical for sign in signs], done)
            return (extremity(r) >= critical).sum(axis=0)

        with progress("Mantel test", count, "ordering") as advance:
            distribution = null()
            hits = sum(parallel_map(count_hits, range(0, count, batch), workers))
        itself = 0 if exhaustive else 1  # the items' own order, which is always a hit
        return np.where(undefined, np.nan, (hits + itself) / (count + itself))


@kernel
def shuffle(orders: np.ndarray, first: int, exhaustive: bool, seed: int, stream: Stream) -> None:
    """Fill in the orderings numbered from `first`, by Fisher and Yates's shuffle.

    Its choices are drawn at random, or else are the digits of the ordering's number.
    """
    for row in range(len(orders)):
        order, digits = orders[row], first + row
        start_run(stream, seed, digits)
        for item in range(len(order)):
            if exhaustive:
                digits, place = digits // (item + 1), digits % (item + 1)
            else:
                place = below(stream, item + 1)
            order[item] = order[place]
            order[place] = item
