"""The Mantel statistic as a measure of a representation's locality (Seaton 2013, chapter 3)."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno.checks import whole
from genopheno.evolution.mutation import SigMutate
from genopheno.landscapes.neighbours import differ, neighbours_of
from genopheno.landscapes.sampling import (
    chain_referral_sample,
    distinct,
    offspring_of,
    uniform_sample,
)
from genopheno.locality.aggregative import aggregative_locality
from genopheno.locality.instrument import (
    BYTES_A_PAIR,
    Instrument,
    Sample,
    SampleResult,
    usable_sample,
)
from genopheno.locality.report import LocalityReport
from genopheno.locality.steps import Steps, step_columns
from genopheno.metrics.choice import check_metric, find_distance
from genopheno.metrics.distances import NAMED, Metric
from genopheno.metrics.identity import IncomparableError, kinds_of
from genopheno.problems.base import Objective
from genopheno.problems.function import Problem, require_steady
from genopheno.progress import progress
from genopheno.representations.base import Representation, mutants, require_representation
from genopheno.representations.encoding import Encoding
from genopheno.runs import derive_seed, new_stream, parallel_map
from genopheno.stats.classes import Breaks, shared_edges

MOST_DEPTH = 15  # 65,535 genotypes, which can be compared only if most are repeated or invalid
_STEPS = 100  # a sample's neighbours, and its independent parents
STEPS_A_SAMPLE = 2  # of a progress bar: it is drawn, and then measured

Advance = Callable[[], None]


def measure_locality(
    representation: Representation,
    *,
    samples: int = 20,
    depth: int = 8,
    mutation: SigMutate | None = None,
    sampler: Callable[..., ArrayLike] | None = None,
    phenotype_distance: Metric = None,
    synonyms: bool = False,
    problem: Objective | None = None,
    semantics: Callable[[Any], ArrayLike] | None = None,
    breaks: Breaks = 8,
    method: str = "pearson",
    permutations: int = 999,
    alternative: str = "greater",
    seed: int | None = None,
    workers: int | None = None,
) -> LocalityReport:
    """Measure how well the distance of two genotypes predicts the distance of their phenotypes.

    Several independent samples of genotypes are drawn, and their repeated and invalid genotypes are
    left out. Each sample gives a Mantel statistic, over its pairs i, j with different phenotypes::

        r = correlation(distance(genotype i, genotype j), distance(phenotype i, phenotype j))

    It is 1 for a map that is perfectly local, and about 0 for a random one. The report has its
    mean and interval, beside controls that show what high and low look like on the same samples.

    Parameters
    ----------
    representation : Representation
        A built-in one, such as `CGP`, or your own `Encoding`.
    samples : int, default 20
        How many independent samples to draw.
    depth : int, default 8
        A sample is a binary tree of mutants so many mutations deep, from a random root. It has
        ``2**(depth + 1) - 1`` genotypes. At most 15.
    mutation : SigMutate, optional
        A bias under which to grow those trees.
    sampler : callable, optional
        ``sampler(representation, seed=...)`` returns a sample's genotypes, in place of a tree.
    phenotype_distance : str or callable, optional
        "symbols", "euclidean", "hamming", "edit", "ncd", or a function of two phenotypes. By
        default it is the representation's own, or else one that suits the phenotypes.
    synonyms : bool, default False
        Whether r also counts the pairs that share a phenotype. Those raise r even for a random
        map.
    problem : Problem, optional
        Adds r for the distance in fitness and, for a `Regression`, in the programs' outputs. Both
        are by rank, because a few wild programs would otherwise decide them.
    semantics : callable, optional
        ``semantics(phenotype)`` returns what a phenotype does, as an array of numbers. Adds r, by
        rank, for the Euclidean distance of those.
    breaks : int or sequence of float, default 8
        The edges of the classes of genotype distance, in each of which r is found too, or a number
        of classes to fill about equally.
    method : {"pearson", "spearman"}, default "pearson"
        Whether to correlate the distances or their ranks.
    permutations : int, default 999
        How many orderings test each sample's r. With 0 there are no p-values.
    alternative : {"greater", "less", "two-sided"}, default "greater"
        Which r counts as extreme in that test.
    seed : int, optional
        Fixes the result. By default it is drawn afresh.
    workers : int, optional
        How many samples to measure at once, which never changes the result. The default is all
        cores, or one for work that runs your own Python functions.

    Returns
    -------
    LocalityReport
        Print it for a table, or read its `statistic`, `interval` and `summary`.

    See Also
    --------
    compare : Several representations, at equal amounts of mutation.
    locality_of : A sample that another tool made.

    Notes
    -----
    r depends on the mutation rate, on `depth` and on both distances, so quote the settings with it.
    Seaton's own measure is ``phenotype_distance="ncd", synonyms=True``.

    References
    ----------
    Seaton (2013), chapter 3.

    Examples
    --------
    A map that keeps every other gene is fairly local, and its control with no locality is near 0:

    >>> halves = gp.Encoding([4] * 20, lambda genes: tuple(genes[::2]))
    >>> report = gp.measure_locality(halves, samples=5, depth=5, seed=1)
    >>> round(report.statistic, 2)
    0.78
    >>> report.readable().loc[["Mantel r", "control: hash of phenotype"], "estimate"].tolist()
    ['0.778 [0.727, 0.829]', '-0.049 [-0.142, 0.044]']
    """
    work = Measurement(**locals())
    with progress("Measuring locality", STEPS_A_SAMPLE * samples) as advance:
        return work.report(advance)


class Pairs(NamedTuple):
    """The distances of all pairs of a sample's distinct, valid genotypes, in condensed order."""

    genotype: np.ndarray
    phenotype: np.ndarray
    phenotype_distance: str


def pair_distances(
    representation: Representation, genotypes: ArrayLike, phenotype_distance: Metric = None
) -> Pairs:
    """Return the two sets of distances that the Mantel statistic correlates."""
    sample = _usable(representation, genotypes, bytes_a_pair=24).sample
    metric = phenotype_distance or representation.phenotype_distance
    distance = find_distance(metric, sample.phenotypes, representation.splitter())
    y = distance.condensed(sample.phenotypes) if sample.phenotypes else np.empty(0)
    return Pairs(
        representation.space.distances(sample.genotypes), distance.finite(y), distance.name
    )


class _Drawn(NamedTuple):
    """A sample, with what a whole report needs besides."""

    sample: Sample
    pilot: np.ndarray  # its first genotypes as they were drawn, to choose classes of distance by
    steps: Steps = Steps((), (), (), ())


def _usable(
    representation: Representation, genotypes: ArrayLike, bytes_a_pair: int = BYTES_A_PAIR
) -> _Drawn:
    drawn = representation.space.validate(genotypes)
    if not len(drawn):
        raise ValueError("the sample is empty: it needs three genotypes or more")
    rows = drawn[distinct(drawn)]
    sample = usable_sample(len(drawn), rows, representation.express_all(rows), bytes_a_pair)
    return _Drawn(sample, drawn[:2000])


def _require_same_again(phenotypes: list[Any], again: list[Any]) -> None:
    for first, second in zip(phenotypes, again, strict=True):
        with suppress(IncomparableError):  # the choice of a distance will refuse those
            if kinds_of([first, second]).any() and repr(first) != repr(second):  # NaNs print alike
                raise ValueError(
                    f"express gave {first!r:.60} and then {second!r:.60} for one genotype: "
                    "locality needs a map that gives the same phenotype each time"
                )


@dataclass(frozen=True)
class Measurement:
    """The work of `measure_locality`: draw every sample, choose one distance, then measure each."""

    representation: Representation
    samples: int
    depth: int
    mutation: SigMutate | None
    sampler: Callable[..., ArrayLike] | None
    phenotype_distance: Metric
    synonyms: bool
    problem: Objective | None
    semantics: Callable[[Any], ArrayLike] | None
    breaks: Breaks
    method: str
    permutations: int
    alternative: str
    seed: int | None
    workers: int | None

    def __post_init__(self) -> None:
        require_representation(self.representation)
        check_metric("phenotype distance", self.phenotype_distance)
        whole("samples", self.samples, 1)
        if self.sampler is None:
            whole("depth", self.depth, 0, MOST_DEPTH)
        elif self.mutation is not None:
            raise ValueError(
                "a sampler chooses its own mutation: give sampler or mutation, not both"
            )
        if self.problem is not None:
            require_steady(self.problem, self.representation)

    def statistics(self, advance: Advance) -> list[float]:
        """Return each sample's r, and nothing more."""
        drawn = self._map(self._draw, self._seeds, advance)
        instrument, distances = self._instrument(drawn), self.representation.space.distances

        def statistic(sample: Sample) -> float:
            return instrument.statistic(distances(sample.genotypes), sample.phenotypes)

        return self._map(statistic, [one.sample for one in drawn], advance, expresses=False)

    def report(self, advance: Advance) -> LocalityReport:
        """Return each sample's r, with all that is needed to judge it."""
        space = self.representation.space
        drawn = self._map(self._draw_with_steps, self._seeds, advance)
        instrument = self._instrument(drawn)
        breaks = shared_edges(self.breaks, (space.distances(one.pilot) for one in drawn[:4]))
        measure = partial(self._measure, instrument, breaks)
        jobs = zip(drawn, self._seeds, strict=True)
        found, steps = zip(*self._map(measure, jobs, advance, expresses=False), strict=True)
        made_by = f"chain referral, depth {self.depth}"
        settings = {
            "genotype distance": space.distance_name,
            "changes a mutation": round(space.expected_changes, 3),
            "mutation": str(self.mutation or "unbiased"),
            "sampler": getattr(self.sampler, "__name__", "custom") if self.sampler else made_by,
        }
        report = instrument.report([*found], settings, self.seed)
        aggregate = partial(
            aggregative_locality,
            self.representation,
            phenotype_distance=self._metric,
            seed=self._root,
        )
        samples = report.samples.join(step_columns([*steps]))
        return replace(report, samples=samples, seeds=self._seeds, aggregate=aggregate)

    @cached_property
    def _root(self) -> int:
        return derive_seed(self.seed)

    @property
    def _seeds(self) -> list[int]:
        return [derive_seed(self._root, "sample", i) for i in range(self.samples)]

    @property
    def _metric(self) -> Metric:
        return self.phenotype_distance or self.representation.phenotype_distance

    @property
    def _bias(self) -> SigMutate | None:
        """The mutation, with a "semantic" distance made from `semantics` if there is one."""
        mutation, meaning = self.mutation, self.semantics
        if mutation is None or meaning is None or getattr(mutation, "distance", "") != "semantic":
            return mutation
        return replace(
            mutation, distance=lambda a, b: NAMED["euclidean"].pair(meaning(a), meaning(b))
        )

    def _map(
        self,
        function: Callable[..., Any],
        items: Iterable[Any],
        advance: Advance,
        expresses: bool = True,
    ) -> Any:
        """Share out the samples, among threads unless the work runs a user's Python."""
        own = [
            self._metric,
            self.semantics,
            getattr(self.representation, "genotype_distance", None),
        ]
        expresses = expresses or self.problem is not None
        in_python = any(map(callable, own)) or isinstance(self.problem, Problem)
        in_python = in_python or (expresses and isinstance(self.representation, Encoding))
        results = []
        for result in parallel_map(function, items, self.workers, processes=in_python):
            results.append(result)
            advance()
        return results

    def _draw(self, seed: int) -> _Drawn:
        grow = partial(
            chain_referral_sample, depth=self.depth, mutation=self._bias, problem=self.problem
        )
        return _usable(self.representation, (self.sampler or grow)(self.representation, seed=seed))

    def _draw_with_steps(self, seed: int) -> _Drawn:
        (sample, pilot, _), representation = self._draw(seed), self.representation
        space, express = representation.space, representation.express_all

        def pairs(some: slice, children: np.ndarray) -> list[tuple[Any, Any]]:
            changed, parents = differ(sample.genotypes[some], children), sample.phenotypes[some]
            theirs = zip(np.flatnonzero(changed), express(children[changed]), strict=True)
            return [(parents[i], phenotype) for i, phenotype in theirs]

        if not callable(self._metric):  # a user's distance may overlook what varies
            _require_same_again(sample.phenotypes[:3], express(sample.genotypes[:3]))
        few = slice(None, None, 1 + len(sample.genotypes) // _STEPS)
        founders, others = (self._founders(derive_seed(seed, which)) for which in range(2))
        stream, parents = new_stream(seed, "steps"), express(founders)
        children = offspring_of(representation, founders, self._bias, self.problem, stream)
        steps = Steps(
            pairs(slice(None), mutants(space, sample.genotypes, new_stream(seed, "neutral"))),
            pairs(few, neighbours_of(space, sample.genotypes[few], stream)),
            [*zip(parents, express(children), strict=True)],
            [*zip(parents, express(others), strict=True)],
        )
        return _Drawn(sample, pilot, steps)

    def _founders(self, seed: int) -> np.ndarray:
        """Draw from the population that the samples grow from, or that the sampler reaches."""
        if self.sampler is None:
            return uniform_sample(self.representation, _STEPS, seed=seed)
        drawn = self.representation.space.validate(self.sampler(self.representation, seed=seed))
        return drawn[np.random.default_rng(seed).integers(len(drawn), size=_STEPS)]

    def _instrument(self, drawn: list[_Drawn]) -> Instrument:
        met = [p for one in drawn for p in (*one.sample.phenotypes, *one.steps.phenotypes())]
        distance = find_distance(self._metric, met, self.representation.splitter())
        settings = self.method, self.permutations, self.alternative
        return Instrument(distance, bool(self.synonyms), *settings)

    def _measure(
        self, instrument: Instrument, breaks: Breaks, job: tuple[_Drawn, int]
    ) -> tuple[SampleResult, Steps]:
        ((sample, _, steps), seed), representation, problem = job, self.representation, self.problem
        space, rows = representation.space, sample.genotypes
        x = space.distances(rows)
        result = instrument.measure(x, space.symbols(rows), sample, breaks, seed)
        outputs: Any = getattr(problem, "outputs", None)
        if len(x) and self.semantics:
            meanings = [self.semantics(phenotype) for phenotype in sample.phenotypes]
            result.row["semantic"] = instrument.rank_statistic(x, meanings)
        elif len(x) and outputs:
            result.row["semantic"] = instrument.rank_statistic(x, outputs(representation, rows))
        if len(x) and problem:
            fitness = problem.evaluate(representation, rows)
            result.row["fitness"] = instrument.rank_statistic(x, fitness)
        return result, steps.measured(instrument.distance)
