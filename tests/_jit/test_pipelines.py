"""The changes to numba's compiler leave a user's code as numba would have it."""

from collections import namedtuple
from typing import NamedTuple

import numba
import numpy as np

import genopheno as gp
from genopheno._jit import kernel


@gp.part
class Ends(NamedTuple):
    values: np.ndarray

    def last(self, back):
        return self.values[-back]

    def least(self):
        return min(self.last(1), self.values[0])

    def spread(self):
        def above_least(value):
            return value - self.least()

        return above_least(max(self.last(1), self.values[0]))


def test_a_users_part_may_have_a_closure_and_count_from_the_end():
    ends = Ends(np.array([7, 100, 3]))
    assert kernel(lambda ends: ends.spread())(ends) == ends.spread() == 4


def test_numbas_own_compiler_can_call_a_part_beside_a_plain_named_tuple():
    scale = namedtuple("Scale", "factor is_on")(2.5, True)
    both = numba.njit(lambda ends, scale: np.full(2, ends.spread() * scale.factor * scale.is_on))
    assert both(Ends(np.array([7, 100, 3])), scale).tolist() == [10, 10]
