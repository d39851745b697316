"""Tartarus as a problem: a set of boards, a number of moves and a score."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from functools import cached_property
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import kernel
from genopheno._kernels.tartarus.grid import Starts
from genopheno._kernels.tartarus.strings import new_string_simulator, points_by_board, slice_boards
from genopheno.checks import one_of, whole
from genopheno.problems.base import Objective, ProgramEvaluator
from genopheno.problems.tartarus import rules
from genopheno.problems.tartarus.board import Board
from genopheno.problems.tartarus.boards import Boards, every_board, given_boards, random_boards
from genopheno.problems.tartarus.evaluators import (
    TESTS,
    StringEvaluator,
    TreeEvaluator,
    decision_table,
    machine_evaluator,
)
from genopheno.problems.tartarus.world import Controller, Sensors, play, views
from genopheno.representations.actions import ACTIONS, ActionString, read_actions
from genopheno.representations.base import Representation
from genopheno.representations.machines import StateMachine
from genopheno.representations.programs import Program, ProgramRepresentation, require_programs
from genopheno.runs import new_stream, spans

MOST_SQUARES = 100_000_000
"""The most squares, over all boards."""


class Tartarus(Objective):
    """Push blocks to the walls. Fitness is the mean score over a fixed set of boards.

    At each move the agent reads the eight squares around it, and then turns left, turns right, or
    steps forward, pushing one block if the square beyond is free. A board is scored by where its
    blocks are after the last move.

    It evaluates an `ActionString`; a `StateMachine` with 256 inputs, or 416 to tell walls from
    blocks; and a decision tree, such as `TreeGP(Tartarus.TERMINALS, Tartarus.FUNCTIONS)`. Those run
    on tuned simulators. `run`, and any Python controller, is played move by move by `world.play`.

    Parameters
    ----------
    size : int, optional
        The side of a board, from 6 (the default) to 32.
    boards : int, str or list of Board, default 1000
        How many to draw at random, or the boards themselves. At size 6, "all" is all 297,040, and
        "up to rotation" is the 74,760 whose layouts are not rotations of each other.
    seed : int, optional
        Fixes random boards.
    blocks, moves : int, optional
        The blocks on a board, and the agent's moves. By default they are the size's baselines,
        which are 6 and 80 at size 6.
    scoring : {"state value", "edge", "teller"}, default "state value"
        How a board is scored: see `Board.score`.
    clusters : bool, default False
        Whether a random board may have a 2 x 2 cluster of blocks, which can never move.

    Attributes
    ----------
    boards : sequence of Board
        The boards as they start.

    References
    ----------
    Teller (1994), in Advances in Genetic Programming, MIT Press. Griffiths (2019), chapter 4.

    Examples
    --------
    >>> tartarus = gp.Tartarus(size=6, boards=10, seed=1, scoring="edge")
    >>> tartarus.evaluate(gp.ActionString(80), [0, 0, 0, 1] * 20)
    array([1.1])
    """

    maximise = True
    TERMINALS = tuple(ACTIONS)
    FUNCTIONS = tuple((test, 2) for test in TESTS)
    """`if-k` takes its first branch if sensor k reads a block or a wall."""

    def __init__(
        self,
        size: int | None = None,
        boards: int | str | Sequence[Board] = 1000,
        seed: int | None = None,
        *,
        blocks: int | None = None,
        moves: int | None = None,
        scoring: str = "state value",
        clusters: bool = False,
    ) -> None:
        if isinstance(boards, str):
            self.boards = every_board(one_of("boards", boards, ["all", "up to rotation"]) != "all")
            if clusters:
                raise ValueError(f"boards={boards!r} has no clusters: give a number of boards")
        elif isinstance(boards, Number):
            n = whole("size", 6 if size is None else size, rules.SMALLEST, rules.LARGEST)
            each = rules.baseline_blocks(n) if blocks is None else blocks
            each = whole("blocks", each, 1, (n - 2) ** 2 - 1)
            count = whole("boards", boards, 1, MOST_SQUARES // n**2)
            self.boards = random_boards(n, each, count, clusters, new_stream(seed, "tartarus"))
        else:
            self.boards = given_boards([boards] if isinstance(boards, Board) else boards)  # type: ignore[arg-type]
        self.size, self.blocks = self.boards.size, self.boards.blocks
        if size not in (None, self.size) or blocks not in (None, self.blocks):
            raise ValueError(
                f"those boards have size {self.size} and {self.blocks} blocks: "
                "leave out size and blocks, or give a number of boards"
            )
        moves = rules.baseline_moves(self.size) if moves is None else moves
        self.moves, self.scoring = whole("moves", moves, 1, 1_000_000), scoring
        self._rule = rules.new_scoring(scoring, self.size, self.blocks)
        # No controller can tell a board from its rotations, so a quarter have the same mean.
        is_all = isinstance(boards, str) and boards == "all"
        self._distinct = self.boards[::4] if is_all else self.boards

    def __repr__(self) -> str:
        settings = f"blocks={self.blocks}, moves={self.moves}, scoring={self.scoring!r}"
        return f"Tartarus(size={self.size}, boards=<{len(self.boards):,} boards>, {settings})"

    def difficulty(self, board: int = 0) -> float:
        """Return Eq. 4.7 for one of the boards, whose immovable blocks count against it.

        Parameters
        ----------
        board : int, default 0
            Its place in `boards`.

        Returns
        -------
        float
            1 at the baselines, and more if it is harder: see `rules.difficulty`.

        Examples
        --------
        >>> gp.Tartarus(6, 1, seed=1, moves=40).difficulty()
        1.5
        """
        immovable = len(self.boards[board].immovable)
        return rules.difficulty(self.size, self.moves, self.blocks, immovable)

    def evaluator(self, representation: Representation) -> Any:
        starts, rule = self._starts(self._distinct), self._rule
        if isinstance(representation, ActionString):
            length = whole("the number of actions", representation.length, 1, self.moves)
            return StringEvaluator(new_string_simulator(starts, self._sliced, length), rule)
        if isinstance(representation, StateMachine):
            whole("the machine's outputs", representation.outputs, 1, len(ACTIONS))
            return machine_evaluator(starts, rule, self.moves, representation.inputs)
        if isinstance(representation, ProgramRepresentation):
            machines = machine_evaluator(starts, rule, self.moves, 256)
            return ProgramEvaluator(TreeEvaluator(machines, decision_table(representation)))
        raise TypeError(
            "Tartarus evaluates an ActionString, a StateMachine or a decision tree: for another "
            "representation whose phenotypes are controllers, use Problem(tartarus.score)"
        )

    @cached_property
    def _sliced(self) -> np.ndarray:
        return slice_boards(self._starts(self._distinct))

    def _starts(self, boards: Boards) -> Starts:
        return Starts(self.size, boards.grids, boards.squares, boards.headings, self._rule.points)

    def score(self, controller: str | Controller) -> float:
        """Return a controller's mean score over the boards.

        Parameters
        ----------
        controller : str or callable
            A text of actions, such as "FFLR", or a function that returns "F", "L" or "R". That gets
            the eight sensors, clockwise from straight ahead, as 0 (empty), 1 (block) or 2 (wall).
            If it has a method `reset`, that is called before each board.

        Returns
        -------
        float

        Examples
        --------
        >>> tartarus = gp.Tartarus(size=6, boards=10, seed=1, scoring="edge")
        >>> tartarus.score("FFFL" * 20)
        1.1
        >>> tartarus.score(lambda sensors: "L")  # it only turns on the spot
        0.0
        """
        if isinstance(controller, str) and controller:
            strings = ActionString(len(controller))
            return float(self.evaluate(strings, read_actions(controller))[0])
        points = self._points(self._distinct, controller)
        return self._rule.mean(int(points.sum()), len(points))

    def scores(self, controller: str | Controller) -> np.ndarray:
        """Return a controller's score on each board.

        Parameters
        ----------
        controller : str or callable
            A text of actions or a function of the sensors, as for `score`.

        Returns
        -------
        ndarray
            A score for each of `boards`.

        Examples
        --------
        >>> board = gp.Board.read("...... ...... .>#... ...... ..##.. ......")
        >>> gp.Tartarus(boards=[board], scoring="edge").scores("FFF")
        array([1.])
        """
        return self._rule.mean(self._points(self.boards, controller), 1)

    def run(self, controller: str | Controller, board: int = 0) -> list[Board]:
        """Play one board, move by move.

        Parameters
        ----------
        controller : str or callable
            A text of actions or a function of the sensors, as for `score`.
        board : int, default 0
            Its place in `boards`.

        Returns
        -------
        list of Board
            The board as it starts, and after each move.

        Examples
        --------
        >>> board = gp.Board.read("...... ...... .>#... ...... ..##.. ......")
        >>> [step.agent for step in gp.Tartarus(boards=[board]).run("FRF")]
        [(2, 1), (2, 2), (2, 2), (3, 2)]
        """
        start = self.boards[board]
        grid, square, heading = start.to_grid()
        marks = grid.tolist()
        poses = play(self.size, marks, square, heading, *self._player(controller))
        return [start, *(Board.from_grid(self.size, marks, *pose) for pose in poses)]

    def controller(self, representation: Representation, genotype: ArrayLike) -> str | Controller:
        """Return a genotype as a controller for `score`, `scores` and `run`.

        Parameters
        ----------
        representation : Representation
            An `ActionString`, a `StateMachine` or decision trees.
        genotype : array_like
            One genotype.

        Returns
        -------
        str or callable
            An action string's text, or else a function of the sensors.

        Examples
        --------
        >>> trees = gp.TreeGP(gp.Tartarus.TERMINALS, gp.Tartarus.FUNCTIONS)
        >>> act = gp.Tartarus(6, 1, seed=1).controller(trees, trees.parse("(if-0 L F)"))
        >>> act((0, 0, 0, 0, 0, 0, 0, 0)), act((1, 0, 0, 0, 0, 0, 0, 0))
        ('F', 'L')
        """
        self.evaluator(representation)  # refuses what cannot play
        (genes,) = representation.space.validate(genotype)
        if isinstance(representation, ActionString):
            return representation.express(genes)
        if isinstance(representation, StateMachine):
            return _Machine(representation.express(genes), representation.inputs)
        trees = require_programs("Tartarus", representation)
        decisions, program = decision_table(trees), trees.program(genes)
        if program is None:
            raise ValueError("genotype is invalid, so it has no controller")
        _fill(decisions, program)
        return _Machine([(action, 0) for action in decisions.actions.tolist()], 256)

    def _player(self, controller: str | Controller) -> tuple[Controller, int]:
        if isinstance(controller, str):
            whole("the number of actions", len(controller), 0, self.moves)
            script = [(gene, i + 1) for i, gene in enumerate(read_actions(controller).tolist())]
            return _Machine(script, 1), len(script)
        if not callable(controller):
            raise TypeError(
                f"a controller is a text such as 'FFLR' or a function, not {controller!r}"
            )
        return controller, self.moves

    def _points(self, boards: Boards, controller: str | Controller) -> np.ndarray:
        player, points = self._player(controller), np.zeros(len(boards), np.int64)
        if isinstance(controller, str):
            actions = read_actions(controller)
            for batch in spans(len(boards), 1000):
                points[batch] = points_by_board(self._starts(boards[batch]), actions)
            return points
        for i, grid in enumerate(boards.grids):
            marks, pose = grid.tolist(), (int(boards.squares[i]), int(boards.headings[i]))
            deque(play(self.size, marks, *pose, *player), maxlen=0)
            points[i] = self._rule.points @ marks
        return points


class _Machine:
    """A table of (action, next state) as a Python controller. With one input it is blind."""

    def __init__(self, transitions: Sequence[tuple[int, int]], inputs: int) -> None:
        self.transitions, self.inputs, self.state = transitions, inputs, 0
        self.views = views(inputs) if inputs > 1 else dict.fromkeys(views(256), 0)

    def __repr__(self) -> str:
        return f"<a Tartarus controller of {len(self.transitions) // self.inputs:,} state(s)>"

    def reset(self) -> None:
        self.state = 0

    def __call__(self, sensors: Sensors) -> str:
        action, self.state = self.transitions[self.state * self.inputs + self.views[sensors]]
        return ACTIONS[action]


@kernel
def _fill(decisions: Any, program: Program) -> None:
    decisions.fill(program)
