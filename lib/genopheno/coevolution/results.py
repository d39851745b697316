"""What `coevolve` returns, and the measures of progress that are taken from it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from genopheno.checks import number, whole
from genopheno.coevolution.games.base import Rules, Sides

Archive = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, repr=False)
class Coevolution:
    """The runs of `coevolve`. An axis of two is the side: 0 for candidates, and 1 for tests.

    The *champion* is the member that selection ranks first. *Quality* is the game's objective
    measure of a player, and is NaN where there is none.

    Attributes
    ----------
    representation, game
        As `coevolve` was given them.
    best, champion, archived : ndarray
        By run, generation and side: the best quality in the population, the champion's, and the
        best in the archive.
    variance : ndarray
        By run, generation and side: the variance of the members' fitness.
    champions : ndarray
        By run, snapshot and side: the champion's genotype.
    populations : ndarray
        By run and side: the genotypes of the last generation, the champion first. If the two
        sides' genotypes differ in length, this and `champions` are arrays of arrays.
    archives : list
        By run and side: the genotypes that are archived at the end, oldest first.

    Examples
    --------
    >>> code = gp.Code(gp.code_words("gray", 8))
    >>> gp.coevolve(code, gp.GreaterThan(), generations=20, runs=3, seed=1)
    <Coevolution: 3 runs of GreaterThan, to generation 20>
    """

    representation: Sides
    game: Rules
    best: np.ndarray
    champion: np.ndarray
    archived: np.ndarray
    variance: np.ndarray
    champions: np.ndarray
    populations: np.ndarray
    archives: list[Archive] = field(default_factory=list)

    def __repr__(self) -> str:
        runs, generations, _ = self.best.shape
        game = type(self.game).__name__
        return f"<Coevolution: {runs:,} runs of {game}, to generation {generations - 1:,}>"

    def disengaged(self, threshold: float = 0.0) -> np.ndarray:
        """Say, by run and generation, if the candidates' fitness varies by `threshold` at most.

        The tests then tell them apart no longer, and selection has nothing to go on.
        """
        return self.variance[:, :, 0] <= number("threshold", threshold, 0)

    def entries(self, state: float) -> np.ndarray:
        """Count, by run and side, how often the champion's quality changed to `state`."""
        inside = self.champion == number("state", state)
        return (inside[:, 1:] & ~inside[:, :-1]).sum(axis=1)

    def cycle_period(self, state: float) -> float:
        """Return the generations for each entry into `state`, pooled over runs and sides."""
        entries = self.entries(state)
        generations = entries.size * (self.champion.shape[1] - 1)
        return float(generations / entries.sum()) if entries.any() else math.inf

    def ciao(self, run: int = 0, seed: int | None = None) -> np.ndarray:
        """Play each snapshot's champion candidate in a `run` against each one's champion test.

        The lower triangle is the CIAO plot: current individual against ancestral opponents. `seed`
        is for a game of chance.
        """
        if not self.champions.shape[1]:
            raise ValueError("no champions were kept: give coevolve snapshots=range(...)")
        champions = self.champions[whole("run", run, 0, len(self.champions) - 1)]
        return self.game.outcomes(champions[:, 0], champions[:, 1], self.representation, seed)
