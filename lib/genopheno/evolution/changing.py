"""Problems that change during a run (Griffiths 2019, §6.5.4)."""

from collections.abc import Callable

from genopheno.checks import whole
from genopheno.problems.base import Objective


class Changing:
    """A new problem, `make(period, seed)`, in generation 0 and `every` so many after it.

    Periods count from 0. The seed depends only on the search's seed, the run and the period, so
    searches with one seed meet the same problems. All must agree on whether fitness is
    maximised. A run ends when it reaches the target of the problem that it has then.
    """

    def __init__(self, make: Callable[[int, int], Objective], every: int) -> None:
        if not callable(make):
            raise TypeError(f"make must be a function of a period and a seed, not {make!r}")
        self.make, self.every = make, whole("every", every, 1, 2**62)

    def problem(self, period: int, seed: int) -> Objective:
        problem = self.make(period, seed)
        if not isinstance(problem, Objective):
            raise TypeError(f"make must return a problem, such as Tartarus(...), not {problem!r}")
        return problem
