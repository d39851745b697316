"""Coevolve candidates and tests many times, and gather the runs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from genopheno._jit import bind
from genopheno.checks import fits, instance, one_of, whole
from genopheno.coevolution.archive import IPCA, ByRankOrArchive, Table
from genopheno.coevolution.games.base import Rules, Sides, both_sides, room
from genopheno.coevolution.loop import Contest, Records, Side, advance
from genopheno.coevolution.results import Archive, Coevolution
from genopheno.coevolution.semantics import game_mutator
from genopheno.evolution.batches import Progress, in_batches
from genopheno.evolution.breeding import Breeder
from genopheno.evolution.crossover import UsualCrossover
from genopheno.evolution.mutation import SigMutate
from genopheno.evolution.population import new_population
from genopheno.evolution.scheme import Scheme
from genopheno.evolution.selection import Comma, Tournament, Truncation
from genopheno.progress import progress
from genopheno.representations.base import Representation
from genopheno.runs import derive_seed, slices

_SMALLER = "use fewer members, or an archive of less capacity"


def coevolve(
    representation: Sides,
    game: Rules,
    *,
    selection: Truncation | Tournament | Comma | None = None,
    mutation: SigMutate | None = None,
    archive: IPCA | None = None,
    opponents: str = "all",
    generations: int = 100,
    runs: int = 1,
    snapshots: Iterable[int] = (),
    seed: int | None = None,
    workers: int | None = None,
) -> Coevolution:
    """Evolve a population of candidates against a population of tests.

    In each generation both sides breed by mutation, and then everyone plays afresh. A member's
    fitness is the sum of its outcomes. A run depends only on the seed and its own number.

    Parameters
    ----------
    representation : Representation, or a pair of them
        That of both sides, or the candidates' and then the tests'.
    game : Rules
        Such as `GreaterThan`, or a `Game` of your own.
    selection : Truncation, Tournament or Comma, optional
        For both sides. By default (5 + 15) truncation, with random ties.
    mutation : SigMutate, optional
        A bias of mutation, by the game's semantic distance unless it names its own.
    archive : IPCA, optional
        An archive of past players, who go on playing and may be parents.
    opponents : {"all", "parents"}
        Whether a member's fitness is earned against all of the other side, or its survivors.
    generations : int
        The last generation. The first is 0.
    runs : int
        The number of independent runs.
    snapshots : iterable of int
        The generations at which the champions' genotypes are kept, in order.
    seed : int, optional
        It fixes the result. With none, each call draws afresh.
    workers : int, optional
        By default every core, or one if the game calls your own Python.

    Returns
    -------
    Coevolution
        Each run's history, its last populations and its archives.

    References
    ----------
    Seaton, T. (2013). PhD thesis, University of York, chapters 5 to 7.

    Examples
    --------
    >>> code = gp.Code(gp.code_words("gray", 8))
    >>> runs = gp.coevolve(code, gp.GreaterThan(), generations=50, runs=3, seed=1)
    >>> runs.best[:, -1, 0].tolist()  # the arms race takes the candidates to the top
    [255.0, 255.0, 255.0]
    """
    selection = Truncation(5, 15, ties="random") if selection is None else selection
    sides = both_sides(representation)
    instance("game", game, Rules, "GreaterThan() or Game(my_function)")
    instance("selection", selection, Truncation | Tournament | Comma, "Truncation(5, 15)")
    instance("archive", archive, IPCA | None, "IPCA(), or None")
    instance("snapshots", snapshots, Iterable, "range(0, 101, 10)")
    scheme = selection.scheme()
    rivals = scheme.members
    if one_of("opponents", opponents, ["all", "parents"]) == "parents":
        rivals = whole("with opponents='parents', the number of survivors", scheme.kept, 1)
    runs, length = whole("runs", runs, 1), whole("generations", generations, 0) + 1
    fits("the histories", 64 * length, "use fewer generations")  # before snapshots are listed
    kept = [whole("each of snapshots", g, 0, generations) for g in snapshots]
    if kept != sorted(set(kept)):
        raise ValueError("snapshots must be in increasing order, with none repeated")
    root = derive_seed(seed, "coevolve")
    config = _Config(sides, game, scheme, mutation, archive, rivals, length, kept, root)

    each = 64 * length + 4 * sum(side.space.width for side in sides) * (len(kept) + scheme.members)
    with progress("Coevolving", runs * length, "generation") as tell:
        trial = config.contest(range(0))  # raises now if the parts do not fit together
        game.require_steady(*sides)
        finished = in_batches(config.run, trial, runs, length, each, workers, tell)
        gathered, archives = config.records(runs), []
        for batch, (found, left) in finished:
            archives += left
            for array, piece in zip(chain(*gathered), chain(*found), strict=True):
                array[batch.start : batch.stop] = piece
    first, second = gathered
    best, champion, archived, variance = np.moveaxis(
        _by_side(first.history, second.history, 2), 3, 0
    )
    champions = _by_side(first.champions, second.champions, 2)
    populations = _by_side(first.members, second.members, 1)
    return Coevolution(
        representation, game, best, champion, archived, variance, champions, populations, archives
    )


def _by_side(first: np.ndarray, second: np.ndarray, axis: int) -> np.ndarray:
    """Stack the two sides' arrays. If their shapes differ, what follows the axis is an object."""
    if first.shape == second.shape:
        return np.stack([first, second], axis)
    both = np.empty((*first.shape[:axis], 2), object)
    for place in np.ndindex(first.shape[:axis]):
        both[*place, 0], both[*place, 1] = first[place], second[place]
    return both


@dataclass(frozen=True)
class _Config:
    """The arguments of `coevolve`, checked."""

    sides: tuple[Representation, Representation]
    game: Rules
    scheme: Scheme
    mutation: SigMutate | None
    archive: IPCA | None
    opponents: int
    length: int  # of a run, with generation 0
    snapshots: list[int]
    seed: int

    def records(self, runs: int) -> list[Records]:
        return [
            Records(
                np.zeros((runs, self.length, 4)),
                np.zeros((runs, len(self.snapshots), side.space.width), np.int32),
                np.zeros((runs, self.scheme.members, side.space.width), np.int32),
            )
            for side in self.sides
        ]

    def side(self, is_test: bool, records: Records) -> Side:
        representation, members = self.sides[is_test], self.scheme.members
        mutator = game_mutator(representation, self.game, self.mutation)
        population = new_population(representation, self.scheme, mutator)
        reader, row = self.game.reader(representation)
        rows = members + (self.archive.capacity if self.archive else 0)
        table = Table(
            members,
            np.zeros(1, np.int64),
            room(np.int32, "the players", _SMALLER, rows, representation.space.width),
            room(row.dtype, "the players", _SMALLER, rows, len(row)),
            np.zeros(rows, np.int64),
        )
        feedback = float(self.archive.feedback) if self.archive else 0.0
        selector = ByRankOrArchive(table, feedback, np.zeros(1))
        breeder = Breeder(selector, UsualCrossover(), 0.0, 1.0, False)
        places = np.zeros_like(population.slots)
        return Side(is_test, population, breeder, reader, table, np.zeros(members), places, records)

    def contest(self, runs: range) -> Contest:
        candidates, tests = map(self.side, (False, True), self.records(len(runs)), strict=True)
        places, rows = np.full(self.length, -1), len(tests.table.traits)
        places[self.snapshots] = range(len(self.snapshots))
        return Contest(
            candidates,
            tests,
            self.game.evaluator(*self.sides),
            self.game.handicap(self.sides[1]),
            room(np.float64, "the outcomes", _SMALLER, rows, rows),
            self.opponents,
            places,
            self.seed,
            runs.start,
            np.zeros(1, np.uint64),
            np.zeros(2, np.int64),
        )

    def run(self, runs: range, count: Progress) -> tuple[list[Records], list[Archive]]:
        contest, amount, amounts = self.contest(runs), np.zeros(1, np.int64), slices()
        step, clock, archives = bind(advance, contest, amount), contest.clock, []
        while clock[0] < len(runs):
            amount[0] = next(amounts)
            while amount[0] and clock[0] < len(runs):
                step()
                if clock[1] == 0 and self.archive:
                    archives.append((_archived(contest.candidates), _archived(contest.tests)))
            count(*clock.tolist())
        return [contest.candidates.records, contest.tests.records], archives


def _archived(side: Side) -> np.ndarray:
    return side.table.genotypes[side.table.members : side.table.size[0]].copy()
