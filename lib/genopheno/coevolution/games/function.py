"""A game whose rule is a user's Python function."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from genopheno._jit import part
from genopheno._jit.callback import Callback, Draws, new_callback
from genopheno._kernels.rows import copy_words
from genopheno._kernels.streams import Stream, bits
from genopheno.coevolution.games.base import Rules, Sides, both_sides, new_outcomes
from genopheno.protocols import Individual
from genopheno.representations.base import Representation, pilots
from genopheno.runs import derive_seed

_PROBES = 6  # players a side, who meet twice


class Game(Rules):
    """A game of your own, from any Python function of two phenotypes.

    No function is called for an invalid phenotype, which loses by an infinity.

    Parameters
    ----------
    outcome : callable
        ``outcome(candidate, test)`` returns a number, which is high if the candidate wins. It must
        be the same each time, unless the game is declared `noisy`.
    objective : callable, optional
        ``objective(phenotype)`` returns a player's true quality. It measures progress, on both
        sides, and has no part in selection.
    noisy : bool
        If true, the function is called as ``outcome(candidate, test, rng)``, with a numpy
        Generator that follows the seed.

    Examples
    --------
    >>> longer = gp.Game(lambda candidate, test: len(candidate) > len(test))
    >>> longer.outcomes(["ab", "abc"], ["ab"]).tolist()
    [[0.0], [1.0]]
    """

    def __init__(
        self,
        outcome: Callable[..., float],
        objective: Callable[[Any], float] | None = None,
        *,
        noisy: bool = False,
    ) -> None:
        if not callable(outcome):
            raise TypeError(f"outcome must be a function of two phenotypes, not {outcome!r}")
        if not (objective is None or callable(objective)):
            raise TypeError(f"objective must be a function of a phenotype, not {objective!r}")
        self.outcome, self.objective, self.noisy = outcome, objective, bool(noisy)

    def outcomes(
        self,
        candidates: Any,
        tests: Any,
        representation: Sides | None = None,
        seed: int | None = None,
    ) -> np.ndarray:
        if representation is not None:
            first, second = both_sides(representation)
            candidates, tests = first.express_all(candidates), second.express_all(tests)
        self._require_steady(candidates, tests)
        return self._matrix(candidates, tests, np.random.default_rng(derive_seed(seed, "outcomes")))

    def require_steady(self, candidates: Representation, tests: Representation) -> None:
        first, second = (
            side.express_all(np.concatenate(pilots(side.space, 3))) for side in (candidates, tests)
        )
        self._require_steady(first[:3], second[::-1])

    def _require_steady(self, candidates: Sequence[Any], tests: Sequence[Any]) -> None:
        if not self.noisy:
            few = [*islice(candidates, _PROBES)], [*islice(tests, _PROBES)]
            if not np.allclose(self._matrix(*few), self._matrix(*few), rtol=1e-9, atol=0):
                raise ValueError(
                    "the same two players had different outcomes: a game of chance needs "
                    "Game(outcome, noisy=True), which calls outcome(candidate, test, rng)"
                )

    def _matrix(
        self, candidates: Sequence[Any], tests: Sequence[Any], rng: Any = None
    ) -> np.ndarray:
        inf, outcomes = math.inf, new_outcomes(candidates, tests)
        u: Any = (lambda c, t: self.outcome(c, t, rng)) if self.noisy else self.outcome
        for i, c in enumerate(candidates):
            row = np.array(
                [-inf if c is None else inf if t is None else u(c, t) for t in tests], float
            )
            if row.size != len(tests):
                raise TypeError("outcome must return one number, which the candidate wins")
            outcomes[i] = row.ravel()
        if np.isnan(outcomes).any():
            i, j = np.argwhere(np.isnan(outcomes))[0]
            raise ValueError(
                f"outcome({candidates[i]!r}, {tests[j]!r}) is None or NaN: return a number"
            )
        return outcomes

    def reader(self, representation: Representation) -> tuple[Any, np.ndarray]:
        """A player's traits are its genes, which Python then expresses."""
        return GenotypeReader(), np.zeros(representation.space.width, np.int32)

    def evaluator(self, candidates: Any, tests: Any) -> PythonGame:
        results, tray, draws = [np.zeros(0)], np.zeros(4096), Draws()
        first, second = self._team(candidates), self._team(tests)

        def settle(_: np.ndarray) -> float:
            rng = draws.restart() if self.noisy else None
            results[0] = self._matrix(first[0], second[0], rng).ravel()
            first[0].clear()
            second[0].clear()
            return 0.0

        def fetch(place: np.ndarray) -> float:
            piece = results[0][place[0] : place[0] + len(tray)]
            tray[: len(piece)] = piece
            return 0.0

        calls = new_callback(settle, 1), new_callback(fetch, 1)
        measures = self.objective is not None
        return PythonGame(first[1], second[1], *calls, measures, tray, self.noisy, draws.seed)

    def _team(self, representation: Representation) -> tuple[list[Any], Team]:
        """Return a list of one side's phenotypes, and the part that fills it."""
        express, objective = representation.expresser(), self.objective
        players: list[Any] = []

        @lru_cache(maxsize=4096)  # survivors and the archive play in every generation
        def phenotype(genes: bytes) -> Any:
            return express(np.frombuffer(genes, np.int64).copy())

        def enter(genotype: np.ndarray) -> float:
            players.append(phenotype(genotype.tobytes()))
            return 0.0

        def measure(genotype: np.ndarray) -> float:
            player = phenotype(genotype.tobytes())
            return math.nan if objective is None or player is None else objective(player)

        width = representation.space.width
        return players, Team(new_callback(enter, width), new_callback(measure, width))


class Team(NamedTuple):
    """The calls that hand one side's genotypes to Python."""

    enter: Callback
    measure: Callback


@part
class GenotypeReader(NamedTuple):
    unused: int = 0  # numba cannot pass an empty NamedTuple

    def read(self, mapper: Any, player: Individual, traits: np.ndarray) -> None:
        copy_words(player.genotype, traits, len(traits))


@part
class PythonGame(NamedTuple):
    """Enters the players, has Python play them all at once, and fetches the results by the tray."""

    candidates: Team
    tests: Team
    settle: Callback
    fetch: Callback
    measures: bool
    tray: np.ndarray
    noisy: bool
    seed: np.ndarray

    def play(
        self, candidates: np.ndarray, tests: np.ndarray, outcomes: np.ndarray, stream: Stream
    ) -> None:
        for i in range(len(candidates)):
            self.candidates.enter.call(candidates[i])
        for j in range(len(tests)):
            self.tests.enter.call(tests[j])
        if self.noisy:
            self.seed[0] = bits(stream)
        self.settle.call((0,))
        for k in range(len(candidates) * len(tests)):
            if k % len(self.tray) == 0:
                self.fetch.call((k,))
            outcomes[k // len(tests), k % len(tests)] = self.tray[k % len(self.tray)]

    def objective(self, traits: np.ndarray, is_test: bool) -> float:
        team = self.tests if is_test else self.candidates
        return team.measure.call(traits) if self.measures else math.nan
