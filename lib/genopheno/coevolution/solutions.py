"""The solution concepts of Seaton's Table 5.1, for any matrix of the candidates' outcomes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import linprog

MOST_PLAYERS = 2000
"""On the smaller side. A linear program takes about its cube, and cannot be interrupted."""

_FEW_PAIRS = 2**17  # of candidates, which are quicker to compare than to divide


class Equilibrium(NamedTuple):
    """A Nash equilibrium of a constant-sum game.

    Attributes
    ----------
    candidates, tests : ndarray
        The probability with which each is played.
    value : float
        The candidates' expected outcome.
    """

    candidates: np.ndarray
    tests: np.ndarray
    value: float


def solution_concepts(outcomes: ArrayLike) -> pd.DataFrame:
    """Say which candidates solve a game against its tests, under each solution concept.

    Parameters
    ----------
    outcomes : array_like
        The candidates' outcomes: a row a candidate, and a column a test. The smaller side has at
        most 2,000 players. A DataFrame's row labels are kept.

    Returns
    -------
    DataFrame
        A row a candidate, with these columns.

        - `best_worst_case`: whether no other has a better worst outcome.
        - `all_outcomes`: whether it is as good as any on every test at once.
        - `expected_utility`: whether no other has a better mean outcome.
        - `nash`: its probability in one equilibrium of the constant-sum game.
        - `pareto_set`: whether no other is as good on every test and better on one.
        - `pareto_minimal_set`: the same, keeping only the first of those with equal outcomes.

    References
    ----------
    Seaton, T. (2013). PhD thesis, University of York, Table 5.1.

    Examples
    --------
    >>> found = gp.solution_concepts([[3, 0], [1, 1], [0, 1]])
    >>> found["best_worst_case"].tolist(), found["pareto_set"].tolist()
    ([False, True, False], [True, True, False])
    """
    u = _checked(outcomes)
    worst, mean = u.min(axis=1), u.mean(axis=1)
    distinct, firsts, kinds = np.unique(u, axis=0, return_index=True, return_inverse=True)
    undominated = _undominated(distinct)[kinds.ravel()]
    rounding = np.finfo(float).eps * np.abs(u).sum(axis=1) / 2
    columns = {
        "best_worst_case": worst == worst.max(),
        "all_outcomes": (u == u.max(axis=0)).all(axis=1),
        "expected_utility": mean + rounding >= (mean - rounding).max(),
        "nash": nash_equilibrium(u).candidates,
        "pareto_set": undominated,
        "pareto_minimal_set": undominated & np.isin(np.arange(len(u)), firsts),
    }
    return pd.DataFrame(columns, outcomes.index if isinstance(outcomes, pd.DataFrame) else None)


def nash_equilibrium(outcomes: ArrayLike) -> Equilibrium:
    """Solve a constant-sum game: find the mixture whose worst expected outcome is greatest.

    That is a linear program, and the tests' mixture is its dual. There may be other equilibria,
    but all have this value.

    Parameters
    ----------
    outcomes : array_like
        The candidates' outcomes: a row a candidate, and a column a test. The smaller side has at
        most 2,000 players.

    Returns
    -------
    Equilibrium
        Both sides' mixtures, as `candidates` and `tests`, and the game's `value`.

    Examples
    --------
    >>> rock_paper_scissors = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]
    >>> gp.nash_equilibrium(rock_paper_scissors).candidates.round(2).tolist()
    [0.33, 0.33, 0.33]
    """
    u = _checked(outcomes)
    # The solver's tolerances are absolute, so a huge penalty can hide the differences that matter.
    # Each answer is therefore checked, and if it fails, is sought again at the next finer scale.
    origin, scale, assured = u.min(), np.ptp(u) or 1.0, u.min(axis=1).max()
    sizes = np.unique(np.abs(u - assured))
    while scale:
        with np.errstate(over="ignore"):
            found = _solve(np.clip((u - origin) / scale, -1e12, 1e12))
        if found and _is_equilibrium(u, *found):
            return Equilibrium(*found, float(found[0] @ u @ found[1]))
        origin, scale = assured, sizes[sizes < scale / 100].max(initial=0)
    raise ValueError(
        f"the outcomes, from {u.min():g} to {u.max():g}, differ on too many scales for an "
        "equilibrium to be found accurately: make the extreme ones less so"
    )


def _solve(u: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    rows, columns = u.shape
    found = linprog(
        c=[0] * rows + [-1],
        A_ub=np.column_stack([-u.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
        method="highs-ipm" if min(u.shape) > 300 else "highs",  # whichever is quicker
    )
    return (np.abs(found.x[:-1]), np.abs(found.ineqlin.marginals)) if found.success else None


def _is_equilibrium(u: np.ndarray, candidates: np.ndarray, tests: np.ndarray) -> bool:
    """Say whether no reply gains more than a millionth of what is at stake when it is played."""
    candidates, tests = candidates / candidates.sum(), tests / tests.sum()
    value = candidates @ u @ tests
    gains, least = u - value, np.diff(np.unique(u)).min(initial=np.ptp(u))
    slack = 1e-6 * (np.abs(gains) + least) + 1e-14 * abs(value)
    return ((gains - slack) @ tests).max() <= 0 <= (candidates @ (gains + slack)).min()


def _undominated(rows: np.ndarray) -> np.ndarray:
    """Say which of distinct, sorted rows no other matches on every test. Only a later one can.

    Rows and their rivals are halved by one column at a time (Bentley, 1980). A high rival matches a
    low row in that column, and a low rival cannot match a high row.
    """
    places, undominated = np.arange(len(rows)), np.ones(len(rows), bool)
    own, theirs = (np.vstack([order, rows.T]) for order in (places, places - 1))
    waiting = [(places, places, 0)]
    while waiting:
        some, rivals, first = waiting.pop()
        some, rivals = some[undominated[some]], rivals[undominated[rivals]]
        if first == len(own):
            undominated[some] = not len(rivals)
        elif len(some) * len(rivals) <= _FEW_PAIRS:
            matched = np.ones((len(some), len(rivals)), bool)
            for column in range(first, len(own)):
                matched &= own[column, some, None] <= theirs[column, rivals]
                if not matched.any():
                    break
            undominated[some] = ~matched.any(axis=1)
        else:
            order = np.r_[own[first, some], theirs[first, rivals]].argsort(kind="stable")
            high = np.zeros(len(order), bool)
            high[order[len(order) // 2 :]] = True
            is_high, rival_is_high = high[: len(some)], high[len(some) :]
            waiting += [
                (some[~is_high], rivals[~rival_is_high], first),
                (some[~is_high], rivals[rival_is_high], first + 1),
                (some[is_high], rivals[rival_is_high], first),
            ]
    return undominated


def _checked(outcomes: ArrayLike) -> np.ndarray:
    u: np.ndarray = np.asarray(np.ma.filled(np.ma.asarray(outcomes, float), np.nan))
    if u.ndim != 2 or not u.size:
        raise ValueError(f"outcomes needs a row a candidate and a column a test, not {u.shape}")
    if min(u.shape) > MOST_PLAYERS:
        raise ValueError(
            f"outcomes is {u.shape}, but one side must have at most {MOST_PLAYERS:,} players: "
            "take a sample of the candidates or of the tests"
        )
    if not np.isfinite(u).all():
        i, j = np.argwhere(~np.isfinite(u))[0]
        raise ValueError(f"the outcome of candidate {i} on test {j} is {u[i, j]}: give a number")
    return u
