"""What every game provides.

A game sees a player as a row of *traits*, which its *reader* takes from the phenotype. Its
*evaluator* turns the traits of candidates and tests into a matrix of the candidates' outcomes.
"""

from __future__ import annotations

import math
from collections.abc import Sized
from typing import Any, NamedTuple

import numpy as np

from genopheno._jit import kernel, part
from genopheno._kernels.streams import Stream
from genopheno.checks import fits
from genopheno.fixed import Fixed
from genopheno.protocols import Individual
from genopheno.representations.base import Representation, require_representation
from genopheno.runs import new_stream, spans

Sides = Representation | tuple[Representation, Representation]


def both_sides(given: Any) -> tuple[Representation, Representation]:
    """Return the representations of the candidates and of the tests, given one or both."""
    is_pair = isinstance(given, tuple | list) and len(given) == 2
    candidates, tests = given if is_pair else (given, given)
    require_representation(candidates)
    require_representation(tests)
    return candidates, tests


class Rules(Fixed):
    """The base of every game: a function u(candidate, test), which the candidate wants high.

    For a game in plain Python, use `Game`. To write one that is compiled, subclass this and define
    `evaluator`, as the manual's page on extending shows. The other methods have defaults.

    Examples
    --------
    >>> isinstance(gp.GreaterThan(), gp.Rules)
    True
    """

    def evaluator(self, candidates: Any, tests: Any) -> Any:
        """Return a `protocols.GameEvaluator` for the representations of `candidates` and `tests`.

        They are None if `outcomes` was given phenotypes.
        """
        raise NotImplementedError

    def reader(self, representation: Representation) -> tuple[Any, np.ndarray]:
        """Return a `protocols.Reader` for a `representation`, and a row of the kind that it fills.

        By default the traits are the words of the phenotype, after the first: a `Code`'s integers.
        """
        return WordReader(), np.zeros(representation.phenotype_width - 1)

    def semantics(self, representation: Representation) -> Any:
        """Return the game's own `protocols.StepDistance` for a `representation`, if it has one."""
        return None

    def handicap(self, representation: Representation) -> Any:
        """Return a part that alters each test of a `representation` before it plays, or None."""
        return None

    def require_steady(self, candidates: Representation, tests: Representation) -> None:
        """Raise if `candidates` and `tests` meet with random numbers that no seed decides."""

    def traits(self, players: Any, representation: Representation | None) -> np.ndarray:
        """Return a row for each of `players`: genotypes of a `representation`, or rows already."""
        if representation is None:
            numbers = np.array(players, float, order="C")
            if numbers.ndim not in (1, 2) or not numbers.size or np.isnan(numbers).any():
                raise ValueError(
                    "players must be a list of numbers, or of equally long rows of them"
                )
            return numbers.reshape(len(numbers), -1)
        genotypes = representation.space.validate(players)
        reader, row = self.reader(representation)
        traits = np.tile(row, (len(genotypes), 1))
        phenotype = np.zeros(representation.phenotype_width, np.int32)
        _read_all(reader, representation.mapper(), genotypes, phenotype, traits)
        return traits

    def outcomes(
        self,
        candidates: Any,
        tests: Any,
        representation: Sides | None = None,
        seed: int | None = None,
    ) -> np.ndarray:
        """Play every candidate against every test.

        Parameters
        ----------
        candidates, tests : sequence
            The players: phenotypes or, if their representation is given, genotypes.
        representation : Representation, or a pair of them, optional
            That of both sides, or the candidates' and then the tests'.
        seed : int, optional
            For a game of chance.

        Returns
        -------
        ndarray
            The candidates' outcomes: a row a candidate, and a column a test.

        Examples
        --------
        >>> gp.GreaterThan().outcomes([1, 5], [3, 5]).tolist()
        [[0.0, 0.0], [1.0, 0.5]]
        """
        rows, columns, evaluator = self._line_up(candidates, tests, representation)
        outcomes, stream = new_outcomes(rows, columns), new_stream(seed, "outcomes")
        for batch in spans(len(rows)):
            _play_rows(evaluator, rows[batch], columns, outcomes[batch], stream)
        return outcomes

    def _line_up(
        self, candidates: Any, tests: Any, representation: Sides | None
    ) -> tuple[np.ndarray, np.ndarray, Any]:
        """Return the traits of both sides, and an evaluator for them."""
        first, second = (None, None) if representation is None else both_sides(representation)
        rows, columns = self.traits(candidates, first), self.traits(tests, second)
        if representation is None:
            require_alike(rows.shape[1], columns.shape[1])
        return rows, columns, self.evaluator(first, second)


def require_alike(candidates: int, tests: int) -> None:
    """Raise unless the two sides have as many traits."""
    if candidates != tests:
        raise ValueError(
            f"candidates and tests must be alike, but have {candidates} and {tests} numbers each"
        )


def room(dtype: Any, what: str, cure: str, *shape: int) -> np.ndarray:
    """Return an array of zeros, or refuse if it would be too large."""
    fits(what, math.prod(shape) * np.dtype(dtype).itemsize, cure)
    return np.zeros(shape, dtype)


def new_outcomes(candidates: Sized, tests: Sized) -> np.ndarray:
    """Return room for the outcome of every pair."""
    return room(np.float64, "the outcomes", "play fewer at once", len(candidates), len(tests))


@kernel
def _read_all(
    reader: Any, mapper: Any, genotypes: np.ndarray, phenotype: np.ndarray, traits: np.ndarray
) -> None:
    for i in range(len(genotypes)):
        mapper.express(genotypes[i], phenotype)
        reader.read(mapper, Individual(genotypes[i], phenotype), traits[i])


@kernel
def _play_rows(
    evaluator: Any, candidates: np.ndarray, tests: np.ndarray, outcomes: np.ndarray, stream: Stream
) -> None:
    for i in range(len(candidates)):  # singly, so that no random draw depends on the slices
        evaluator.play(candidates[i : i + 1], tests, outcomes[i : i + 1], stream)


@part
class WordReader(NamedTuple):
    """An invalid player's traits are all minus infinity."""

    unused: int = 0  # numba cannot pass an empty NamedTuple

    def read(self, mapper: Any, player: Individual, traits: np.ndarray) -> None:
        used = player.phenotype[0]
        for k in range(len(traits)):
            traits[k] = player.phenotype[1 + k] if 1 + k < used else 0.0 if used else -math.inf
