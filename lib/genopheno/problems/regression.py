"""Symbolic regression (Seaton 2013, Eq. 3.9)."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.stats import qmc

from genopheno._jit import part
from genopheno._kernels.arithmetic import BLOCK, Interpreter, in_blocks
from genopheno._kernels.squares import norm, program_error
from genopheno.checks import fits, number, suggest, whole
from genopheno.columns import aligned, floats
from genopheno.problems.arithmetic import new_interpreter
from genopheno.problems.base import Objective, find_all_outputs
from genopheno.problems.formula import Formula
from genopheno.problems.texts import ArithmeticTexts
from genopheno.representations.base import Representation
from genopheno.representations.encoding import Encoding
from genopheno.representations.programs import require_programs
from genopheno.runs import spans

MOST_POINTS = 10_000_000


class Regression(Objective):
    """Symbolic regression: minimise the Euclidean distance from a program's outputs to the data.

    Fitness is sqrt(sum((output - y) ** 2)) over the points, which is Seaton's Eq. 3.9. `rmse` gives
    the same as a mean, and `predict` runs a program on new rows.

    Parameters
    ----------
    x : str or array_like
        A formula to sample, such as "x**2 + x". Or the inputs: a row a point, and a column a
        variable.
    y : array_like, optional
        With inputs, the wanted value at each point.
    variables : sequence of str, optional
        The columns' names. By default they are the formula's or a DataFrame's own, or "x" if there
        is one column. A terminal `x[0]` always names the first column.
    points : int
        How many points of a formula are learnt from. They are evenly spaced or, for several
        variables, a Halton sequence.
    interval : (float, float)
        The range of each of a formula's variables.
    unseen : int
        On how many other points of a formula a solution must be right as well.
    tolerance : float
        The largest error that counts as a solution.

    References
    ----------
    Seaton, T. (2013). PhD thesis, University of York, §3.6.

    Examples
    --------
    >>> trees = gp.TreeGP(["x", "1"], ["+", "*"])
    >>> problem = gp.Regression([1, 2, 3], [1, 4, 9])
    >>> problem.evaluate(trees, [trees.parse("*xx"), trees.parse("+xx")]).round(2).tolist()
    [0.0, 3.16]
    """

    maximise = False
    target: float
    _text = ""

    def __init__(
        self,
        x: str | ArrayLike,
        y: ArrayLike | None = None,
        *,
        variables: Sequence[str] | None = None,
        points: int = 20,
        interval: tuple[float, float] = (-2.0, 2.0),
        unseen: int = 100,
        tolerance: float = 1e-6,
    ) -> None:
        self.target = number("tolerance", tolerance, 0)
        if isinstance(x, str) != (y is None):
            raise TypeError("give Regression either a formula, or the arrays x and y")
        if isinstance(x, str):
            formula, self._text = Formula(x), x
            self.variables = _variables(variables, formula.variables or ["x"])
            self.seen = whole("points", points, 1, MOST_POINTS)
            low, high = (number("interval", end) for end in interval)
            whole("unseen", unseen, 0, MOST_POINTS)
            unit = _unit_points(points, unseen, len(self.variables))
            self.x = low + (high - low) * unit
            y = formula(dict(zip(self.variables, self.x.T, strict=True))) + np.zeros(len(unit))
        else:
            self.x = floats("x", x)
            self.x = self.x[:, None] if self.x.ndim == 1 else self.x
            default = ["x"] if self.x.shape[1:] == (1,) else []
            self.variables = _variables(variables, getattr(x, "columns", default))
            self.seen, y = len(self.x), aligned("y", y, "x", x)
        self.y = floats("y", y)
        self.y = self.y[:, 0] if self.y.shape[1:] == (1,) else self.y
        if self.x.ndim != 2 or not self.x.size or self.y.shape != self.x.shape[:1]:
            raise ValueError(
                f"x needs a row for each value of y, but they are {self.x.shape} and {self.y.shape}"
            )
        if len(self.variables) not in (0, self.x.shape[1]):
            raise ValueError(f"variables must name each of the {self.x.shape[1]} columns of x")
        undefined = ~np.isfinite(np.column_stack([self.x, self.y])).all(axis=1)
        if undefined.any():
            at = undefined.argmax()
            raise ValueError(
                f"point {at} (x = {self.x[at].tolist()}, y = {self.y[at]}) is not finite: "
                "leave it out, or choose another interval"
            )

    def __repr__(self) -> str:
        what = self._text or f"{self.x.shape[1]} variable(s)"
        return f"<Regression of {what}, on {self.seen:,} points>"

    def evaluator(self, representation: Representation) -> Any:
        if isinstance(representation.given, Encoding):
            texts = ArithmeticTexts(representation, self._names())
            return texts.evaluator(self.evaluator(texts))
        programs = require_programs("Regression", representation)
        primitives = programs.primitives
        table = np.column_stack([*map(self._column, primitives.terminals), self.y])
        seen, unseen = in_blocks(table[: self.seen]), in_blocks(table[self.seen :])
        counted = np.zeros(len(seen) + len(unseen))
        counted[: self.seen] = counted[len(seen) : len(seen) + len(self.y) - self.seen] = 1
        table = np.concatenate([seen, unseen])
        interpreter = new_interpreter(programs, table[:, :-1])
        wanted = table[:, -1].copy()
        return RegressionEvaluator(interpreter, wanted, counted, len(seen) // BLOCK, self.target)

    def by_case(self, representation: Representation) -> tuple[Any, int]:
        """A case is a point, and its error is absolute."""
        return self.evaluator(representation), self.seen

    def predict(
        self, representation: Representation, genotype: Any, x: ArrayLike | None = None
    ) -> np.ndarray:
        """Return one program's output on each of some rows.

        Parameters
        ----------
        representation : Representation
            The one that the genotype belongs to.
        genotype : array_like
            One genotype, such as a run's `best_genotype`.
        x : array_like, optional
            A row a point. A DataFrame's columns are matched by name, if the problem's were named.
            By default, the points that the problem learns from.

        Returns
        -------
        ndarray
            A value a row, which is NaN throughout if the genotype is invalid.

        Examples
        --------
        >>> trees = gp.TreeGP(["x", "1"], ["+", "*"])
        >>> gp.Regression("x**2").predict(trees, trees.parse("*xx"), [10, 20]).tolist()
        [100.0, 400.0]
        """
        problem = self if x is None else self._on(x, np.zeros(np.shape(x)[:1]))
        outputs = problem.outputs(representation, representation.batch_of(genotype))
        if len(outputs) != 1:
            raise ValueError(f"give one genotype, not {len(outputs)}: for many, use outputs")
        return outputs[0]

    def rmse(
        self,
        representation: Representation,
        genotype: Any,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
    ) -> float:
        """Return one program's root mean squared error, on new rows or on the problem's own.

        Parameters
        ----------
        representation : Representation
            The one that the genotype belongs to.
        genotype : array_like
            One genotype, such as a run's `best_genotype`.
        x, y : array_like, optional
            New rows, as for `predict`, and the wanted value for each.

        Returns
        -------
        float
            sqrt(mean((output - y) ** 2)), or infinity if the program fails on any row.

        Examples
        --------
        >>> trees = gp.TreeGP(["x", "1"], ["+", "*"])
        >>> gp.Regression("x").rmse(trees, trees.parse("+x1"), [10, 20], [10, 20])
        1.0
        """
        if (x is None) != (y is None):
            raise TypeError("give rmse both x and y, or neither")
        problem = self if x is None else self._on(x, y)
        gaps = problem.predict(representation, genotype) - problem.y[: problem.seen]
        error = math.hypot(*gaps) / math.sqrt(problem.seen)
        return math.inf if math.isnan(error) else error

    def _on(self, x: Any, y: Any) -> Regression:
        """Return the problem with the same variables on other rows."""
        names = {str(column): column for column in getattr(x, "columns", ())}
        is_default = self.variables in ([], ["x"]) and "x" not in names
        if names and not is_default and not all(map(str.isdigit, names)):
            for name in self.variables:
                if name not in names:
                    raise ValueError(f"x has no column {name!r}: {suggest(name, names)}")
            x = x[[names[name] for name in self.variables]]
        wanted = self.x.shape[1]
        if np.shape(x)[1:] != (wanted,) and (np.ndim(x), wanted) != (1, 1):
            raise ValueError(f"x needs a row a point and {wanted} column(s), not {np.shape(x)}")
        return Regression(x, y, variables=self.variables)

    def outputs(self, representation: Representation, genotypes: ArrayLike) -> np.ndarray:
        """Return each program's value at each point that the problem learns from.

        Parameters
        ----------
        representation : Representation
            The one that the genotypes belong to.
        genotypes : array_like
            One genotype, or many.

        Returns
        -------
        ndarray
            A row a genotype, which is NaN if it is invalid, and a column a point.

        Examples
        --------
        >>> trees = gp.TreeGP(["x", "1"], ["+", "*"])
        >>> gp.Regression([1, 2], [0, 0]).outputs(trees, trees.parse("+x1")).tolist()
        [[2.0, 3.0]]
        """
        representation = representation.in_rows()
        evaluator, rows = self.evaluator(representation), representation.to_rows(genotypes)
        fits("the outputs", 8 * len(rows) * self.seen, "give fewer genotypes at once")
        outputs = np.empty((len(rows), self.seen))
        phenotype = np.zeros(representation.phenotype_width, np.int32)
        mapper = representation.mapper()
        for batch in spans(len(rows), 8):
            find_all_outputs(mapper, evaluator, rows[batch], phenotype, outputs[batch])
        return outputs

    def _names(self) -> list[str]:
        """Return the names by which a text can call the columns."""
        indexed = [f"x[{every}{i}]" for i in range(self.x.shape[1]) for every in ("", ":,")]
        return [name for name in self.variables if name.isidentifier()] + indexed

    def _column(self, terminal: str) -> np.ndarray:
        """A numeral is a constant even if a column is so named, as a DataFrame's are by default."""
        if terminal in self.variables and not re.fullmatch(r"[-+]?[\d.]+", terminal):
            return self.x[:, self.variables.index(terminal)]
        indexed = re.fullmatch(r"x\[(?::, *)?(\d+)\]", terminal)
        if indexed and int(indexed[1]) < self.x.shape[1]:
            return self.x[:, int(indexed[1])]
        try:
            return np.full(len(self.x), float(terminal))
        except ValueError:
            known = self.variables or [f"x[{i}]" for i in range(self.x.shape[1])]
            raise ValueError(
                f"the terminal {terminal!r} is neither a number nor one of the problem's "
                f"variables: {suggest(terminal, known)}"
            ) from None


def _variables(given: Iterable[Any] | None, usual: Iterable[Any]) -> list[str]:
    if isinstance(given, set | frozenset):
        raise TypeError("variables must be in the order of the columns: give a list, not a set")
    names = [given] if isinstance(given, str) else [*map(str, usual if given is None else given)]
    if len(set(names)) < len(names):
        raise ValueError(f"each variable needs a name of its own, but they are {names}")
    return names


def _unit_points(seen: int, unseen: int, dimensions: int) -> np.ndarray:
    """Return the points to learn from, and then those to confirm on, in the unit cube."""
    if dimensions == 1:
        return np.append(np.linspace(0, 1, seen), (np.arange(unseen) + 0.5) / unseen)[:, None]
    return qmc.Halton(dimensions, scramble=False).random(seen + unseen)


@part
class RegressionEvaluator(NamedTuple):
    interpreter: Interpreter
    wanted: np.ndarray
    counted: np.ndarray  # 0 for the points that only fill a block
    seen_blocks: int
    tolerance: float

    def error(self, program: Any, first: int, last: int, bound: float) -> float:
        """Return the error over some blocks, or over enough of them to pass the bound."""
        interpreter, wanted, counted = self.interpreter, self.wanted, self.counted
        return program_error(interpreter, program, wanted, counted, first, last, bound)

    def fitness(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, bound: float
    ) -> float:
        if not phenotype[0]:
            return math.nan
        return self.error(mapper.program(phenotype), 0, self.seen_blocks, bound)

    def confirms(self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray) -> bool:
        program, blocks = mapper.program(phenotype), len(self.wanted) // BLOCK
        return self.error(program, self.seen_blocks, blocks, self.tolerance) <= self.tolerance

    def errors(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, errors: np.ndarray
    ) -> float:
        self.outputs(mapper, genotype, phenotype, errors)
        for point in range(len(errors)):
            errors[point] = abs(errors[point] - self.wanted[point])
        return norm(errors)

    def outputs(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, outputs: np.ndarray
    ) -> None:
        """Write the program's value at each point that it learns from, or NaN if it is invalid."""
        if not phenotype[0]:
            for point in range(len(outputs)):
                outputs[point] = math.nan
            return
        program = mapper.program(phenotype)
        for block in range(self.seen_blocks):
            start = self.interpreter.run(program, block)
            for j in range(min(BLOCK, len(outputs) - block * BLOCK)):
                outputs[block * BLOCK + j] = self.interpreter.values[start + j]
