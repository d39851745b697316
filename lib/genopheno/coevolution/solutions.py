"""The solution concepts of Seaton's Table 5.1, for any matrix of the candidates' outcomes."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import linprog

MOST_PLAYERS = 2000
"""On the smaller side. A linear program takes about its cube, and cannot be interrupted."""


class Equilibrium(NamedTuple):
    """How often each candidate and each test is played, and the candidates' expected outcome."""

    candidates: np.ndarray
    tests: np.ndarray
    value: float


def solution_concepts(outcomes: ArrayLike) -> pd.DataFrame:
    """Say which candidates (rows) solve a game against its tests (columns), under each concept.

    `nash` is a candidate's probability in one equilibrium of the constant-sum game, and the other
    columns are true or false. A DataFrame's row labels are kept.
    """
    u = _checked(outcomes)
    worst, mean = u.min(axis=1), u.mean(axis=1)
    distinct, firsts, kinds = np.unique(u, axis=0, return_index=True, return_inverse=True)
    undominated = _undominated(distinct)[kinds.ravel()]
    rounding = u.shape[1] * np.finfo(float).eps * np.abs(u).max()
    columns = {
        "best_worst_case": worst == worst.max(),
        "all_outcomes": (u == u.max(axis=0)).all(axis=1),
        "expected_utility": mean >= mean.max() - rounding,
        "nash": nash_equilibrium(u).candidates,
        "pareto_set": undominated,
        "pareto_minimal_set": undominated & np.isin(np.arange(len(u)), firsts),
    }
    return pd.DataFrame(columns, outcomes.index if isinstance(outcomes, pd.DataFrame) else None)


def nash_equilibrium(outcomes: ArrayLike) -> Equilibrium:
    """Solve a constant-sum game: find the mixture whose worst expected outcome is greatest.

    That is a linear program, and the tests' mixture is its dual. There may be other equilibria,
    but all have this value.
    """
    u = _checked(outcomes)
    low, span = u.min(), np.ptp(u) or 1.0  # the solver's tolerances are absolute
    rows, columns = u.shape
    found = linprog(
        c=[0] * rows + [-1],
        A_ub=np.column_stack([(low - u.T) / span, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
        method="highs-ipm" if min(u.shape) > 300 else "highs",  # whichever is quicker
    )
    candidates, tests = np.abs(found.x[:-1]), np.abs(found.ineqlin.marginals)
    return Equilibrium(candidates, tests, float(low + span * found.x[-1]))


def _undominated(rows: np.ndarray) -> np.ndarray:
    """Say which of distinct, sorted rows no other matches on every test. Only a later one can."""
    columns, undominated = np.ascontiguousarray(rows.T), np.zeros(len(rows), bool)
    for i in range(len(rows)):
        rivals = np.arange(i + 1, len(rows))
        for column in columns:
            rivals = rivals.compress(column.take(rivals) >= column[i])
            if not len(rivals):
                undominated[i] = True
                break
    return undominated


def _checked(outcomes: ArrayLike) -> np.ndarray:
    u = np.asarray(outcomes, float)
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
