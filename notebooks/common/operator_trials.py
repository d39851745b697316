"""Trials of the library's compiled operators, one at a time and outside any search."""

from typing import Any

import numba
import numpy as np
import pandas as pd

import genopheno as gp
from genopheno.evolution.roulette import Wheel
from genopheno.evolution.scheme import Scheme
from genopheno.protocols import Stream
from genopheno.representations.base import mutants
from genopheno.runs import new_stream
from genopheno.stats.intervals import mean_interval


@numba.njit
def _count_choices(
    scheme: Scheme, wheel: Wheel, costs: np.ndarray, counts: np.ndarray, draws: int, stream: Stream
) -> None:
    slots = np.arange(len(costs))
    scheme.rank(slots, costs, stream)
    wheel.divide(slots, costs)
    for _ in range(draws):
        counts[
            slots[wheel.spin(stream)] if len(wheel.ends) else scheme.choose(slots, costs, stream)
        ] += 1


def choose(
    fitness: pd.Series, draws: int, selection: str, setting: float, power: int, seed: int
) -> pd.DataFrame:
    """Count how often each member is chosen, when fitness is raised to a power."""
    size, counts = len(fitness), np.zeros(len(fitness), int)
    if selection == "subset":  # a tournament in which no member can be drawn twice
        order = np.random.default_rng(seed).random((draws, size)).argsort()[:, : int(setting)]
        counts = (fitness.to_numpy()[order].max(axis=1)[:, None] == fitness.to_numpy()).sum(axis=0)
    else:
        is_tournament = selection == "tournament"
        rule = gp.Tournament(size, int(setting)) if is_tournament else gp.Comma(size, setting)
        wheel = Wheel(np.zeros(size * (selection == "roulette")), True)
        costs = -(fitness.to_numpy() ** power)
        _count_choices(rule.scheme(), wheel, costs, counts, draws, new_stream(seed))
    return pd.DataFrame({"member": fitness.index, "chosen": counts})


def _depths(trees: gp.TreeGP, tree: np.ndarray) -> np.ndarray:
    """Return the depth of the node at each place of a genotype, and 0 where there is none."""
    depths, waiting = np.zeros_like(tree), [0]
    for place, arity in enumerate(trees.space.arities[tree[1 : 1 + tree[0]]].tolist(), 1):
        depths[place] = depth = waiting.pop()
        waiting += [depth + 1] * arity
    return depths


def _graft(tree: np.ndarray, depths: np.ndarray, cut: int, shoot: np.ndarray) -> np.ndarray:
    """Return a tree with another in place of the subtree at a cut."""
    rest = cut + 1 + (depths[cut + 1 :] <= depths[cut]).argmax()
    symbols = [*tree[1:cut], *shoot[1 : 1 + shoot[0]], *tree[rest : 1 + tree[0]]]
    return np.array([len(symbols), *symbols] + [0] * (len(tree) - 1 - len(symbols)))


def impact(model: Any, trail: gp.SantaFe, grafts: bool, samples: int, seed: int) -> pd.DataFrame:
    """Change random ants once each, and return the mean change in fitness at each place.

    A place is a depth in a tree, and a fifth of any other genotype. If `grafts`, a tree gets a new
    subtree and not its usual mutation.
    """
    parents = gp.uniform_sample(model, samples, seed=seed)
    children: Any = mutants(model.space, parents, new_stream(seed))
    changed = (parents != children).argmax(axis=1)
    places = 5 * changed // parents.shape[1]
    if isinstance(model, gp.TreeGP):
        depths = np.array([_depths(model, tree) for tree in parents])
        if grafts:
            changed = 1 + np.random.default_rng(seed).integers(parents[:, 0])
            small = gp.TreeGP(trail.terminals, trail.functions, initial_depths=(0, 2))
            shoots = gp.uniform_sample(small, samples, seed=seed + 1)
            children = list(map(_graft, parents, depths, changed, shoots, strict=True))
        places = depths[range(samples), changed]
    moved = np.abs(trail.evaluate(model, parents) - trail.evaluate(model, children))
    groups = pd.Series(moved).groupby(places)
    rows = [(place, len(group), *mean_interval(group)) for place, group in groups]
    return pd.DataFrame(rows, columns=["place", "changes", "value", "low", "high"])


@numba.njit
def _cross(
    operators: Any, firsts: np.ndarray, seconds: np.ndarray, children: np.ndarray, stream: Stream
) -> None:
    for i in range(len(children)):
        operators.cross(firsts[i], seconds[i], children[i], stream)


def offspring(strings: gp.ActionString, ants: gp.TreeGP, samples: int, seed: int) -> dict:
    """Return the share of crossed strings, or of mutated trees, that have each property."""
    stream = new_stream(seed)
    a, b = np.split(gp.uniform_sample(strings, 2 * samples, seed=seed), 2)
    children, twins = np.zeros_like(a), np.zeros_like(a)
    _cross(strings.space.operators(), a, b, children, stream)
    _cross(strings.space.operators(), a, a, twins, stream)
    grown = mutants(ants.space, gp.uniform_sample(ants, samples, seed=seed), stream)
    arguments = [ants.space.arities[row[1 : 1 + row[0]]].sum() for row in grown]
    return {
        "respectful": ((children == a) | (a != b)).all(axis=1).mean(),
        "transmitting": ((children == a) | (children == b)).all(axis=1).mean(),
        "pure": (twins == a).all(axis=1).mean(),
        "whole trees": np.mean(arguments == grown[:, 0] - 1),
    }
