"""Route finding on a torus, where an agent eats whatever is on each square that it enters."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import inline, part
from genopheno.checks import suggest, whole
from genopheno.problems.base import Objective, ProgramEvaluator
from genopheno.representations.actions import FORWARD, LEFT, RIGHT, ActionString, read_actions
from genopheno.representations.base import Representation
from genopheno.representations.programs import Primitives, Program, ProgramRepresentation

MOST_MOVES = 1_000_000
MOST_STEPS = 2**27
TERMINALS = {"move": FORWARD, "left": LEFT, "right": RIGHT, "F": FORWARD, "L": LEFT, "R": RIGHT}
SENSOR = "if-food-ahead"
TEST, UNREAD = 3, 4
WORDS = 4  # in a step of a flow chart
ROOT = WORDS  # where the step of the whole program is


class Foraging(Objective):
    """An agent starts at row 0 and column 0 of `food`, facing east, and has `moves` actions.

    A string of actions is followed once. A program is run over and over: its terminals are actions,
    `progn2`, `progn3` and so on run their arguments in order, and `if-food-ahead` costs no action.
    Fitness is the food eaten if it is maximised, and else the food left.
    """

    terminals = ("move", "left", "right")
    functions: tuple[tuple[str, int], ...]

    def __init__(self, food: np.ndarray, moves: int) -> None:
        self.food, self.moves = food, whole("moves", moves, 1, MOST_MOVES)
        self.target = float(food.sum() * self.maximise)

    def score(self, actions: str) -> float:
        """Return the fitness of a text of actions.

        Parameters
        ----------
        actions : str
            Such as "FFLR": forward, forward, left and right. It is followed once.

        Returns
        -------
        float

        Examples
        --------
        >>> gp.SantaFe().score("FFFRFF")
        5.0
        """
        genes = read_actions(actions or "L")
        return float(self.evaluate(ActionString(len(genes)), genes)[0])

    def route(self, representation: Representation, genotype: ArrayLike) -> np.ndarray:
        """Return the route that a genotype takes, for `draw_route`.

        Parameters
        ----------
        representation : Representation
            An `ActionString`, or programs in this problem's language.
        genotype : array_like
            One genotype.

        Returns
        -------
        ndarray
            The agent's row, column and heading, at the start and after each action. Headings count
            clockwise from east. The route ends when the moves or the food run out.

        Examples
        --------
        >>> gp.SantaFe().route(gp.ActionString(3), [0, 2, 0]).tolist()
        [[0, 0, 0], [0, 1, 0], [0, 1, 1], [1, 1, 1]]
        """
        states = np.full(1 + self.moves, -1, np.int32)
        states[0], evaluator = 0, self.evaluator(representation, states)
        (row,) = representation.space.validate(genotype)
        self.evaluate_with(evaluator, representation, row[None])
        return np.column_stack(np.unravel_index(states[states >= 0], (*self.food.shape, 4)))

    def evaluator(self, representation: Representation, states: np.ndarray | None = None) -> Any:
        laid = self.food.astype(np.uint8).ravel()
        torus = Torus(
            _successors(*self.food.shape),
            laid,
            laid.copy(),
            int(laid.sum()),
            self.moves,
            self.maximise,
            np.zeros(0, np.int32) if states is None else states,
        )
        if isinstance(representation, ActionString):
            return StringForager(torus)
        if not isinstance(representation, ProgramRepresentation) or representation.outputs != 1:
            raise TypeError(
                f"{type(self).__name__} needs an ActionString, or programs with one output such as "
                "TreeGP's; for any other text of actions use Problem(fitness=problem.score)"
            )
        primitives, instructions = representation.primitives, representation.most_instructions
        codes = np.append(_actions(primitives), UNREAD + np.arange(instructions))
        most = 1 + self.moves * instructions * len(primitives.slots)
        if most > MOST_STEPS:
            raise ValueError(
                f"{self.moves:,} moves of {instructions:,} instructions are too many: use programs "
                f"of at most {instructions * MOST_STEPS // most:,} nodes, or fewer moves"
            )
        forager = ProgramForager(
            torus,
            codes,
            _sequence_lengths(primitives),
            np.empty(WORDS * (most + 1), np.int32),
            np.zeros(4 * self.food.size, np.int64),
            np.zeros(1, np.int64),
        )
        return ProgramEvaluator(forager)


@lru_cache(maxsize=8)
def _successors(rows: int, columns: int) -> np.ndarray:
    """Return the state that follows each state and action, at 4 * state + action."""
    shape = rows, columns, 4
    row, column, heading = np.indices(shape)
    down, across = np.array([[0, 1, 0, -1], [1, 0, -1, 0]])[:, heading]
    table = np.zeros((*shape, 4), np.int32)
    for action, state in [
        (FORWARD, (row + down, column + across, heading)),
        (LEFT, (row, column, heading - 1)),
        (RIGHT, (row, column, heading + 1)),
    ]:
        table[..., action] = np.ravel_multi_index(state, shape, mode="wrap")
    return table.ravel()


def _actions(primitives: Primitives) -> list[int]:
    for name in primitives.terminals:
        if name not in TERMINALS:
            raise ValueError(f"the terminal {name!r} is not an action: {suggest(name, TERMINALS)}")
    return [TERMINALS[name] for name in primitives.terminals]


def _sequence_lengths(primitives: Primitives) -> np.ndarray:
    """Return how many arguments each function runs in order, which is none for the sensor."""
    functions = list(zip(primitives.functions, primitives.arities, strict=True))
    for name, arity in functions:
        if not arity or (name, arity) not in [(SENSOR, 2), (f"progn{arity}", arity)]:
            raise ValueError(
                f"the function {(name, arity)} does not steer an agent: "
                f"use {(SENSOR, 2)}, ('progn2', 2), ('progn3', 3) and so on"
            )
    return np.array([arity * (name != SENSOR) for name, arity in functions])


@part
class Torus(NamedTuple):
    """The agent's state is 4 * square + heading."""

    successors: np.ndarray
    laid: np.ndarray  # by square, the food at the start
    food: np.ndarray
    total: int
    moves: int
    counts_eaten: bool
    states: np.ndarray  # the route; empty unless asked for

    def reset(self) -> None:
        for square in range(len(self.food)):
            self.food[square] = self.laid[square]

    def after(self, state: int, action: int) -> int:
        return self.successors[4 * state + action]

    def eat(self, state: int, move: int) -> int:
        """Arrive in a state by a numbered move, and return the food eaten."""
        if len(self.states):
            self.states[move] = state
        if not self.food[state >> 2]:
            return 0
        self.food[state >> 2] = 0
        return 1

    def fitness(self, eaten: int) -> float:
        return float(eaten if self.counts_eaten else self.total - eaten)


@part
class StringForager(NamedTuple):
    torus: Torus

    def fitness(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, bound: float
    ) -> float:
        torus, actions = self.torus, phenotype[1:]
        torus.reset()
        state, eaten = 0, 0
        for move in range(min(torus.moves, len(actions))):
            state = torus.after(state, actions[move])
            eaten += torus.eat(state, move + 1)
            if eaten == torus.total:
                break
        return torus.fitness(eaten)

    def confirms(self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray) -> bool:
        return True


@part
class ProgramForager(NamedTuple):
    """Runs a program again and again, until the moves or the food run out.

    The program is unfolded into a flow chart, only as far as the agent reaches. So no stack is
    needed, and a graph's shared nodes cannot blow up. A step of the chart is an action, a TEST for
    food, or an instruction that is still UNREAD. All tests between two actions see the same square,
    so an action remembers where they led. The plain twin, which is a recursion, is `plain_forage`
    in tests/problems/test_torus.py.
    """

    torus: Torus
    codes: np.ndarray  # by register: its action, or UNREAD plus its instruction
    lengths: np.ndarray  # by function
    steps: np.ndarray  # a code, the step to take next, and the next action's without and with food
    seen: np.ndarray  # by state, the `meals` at which a pass last ended there
    meals: np.ndarray  # one number, which rises with each program and each item eaten

    def fitness(self, program: Program, bound: float) -> float:
        torus, steps, seen = self.torus, self.steps, self.seen
        torus.reset()
        state, move, eaten, meals = 0, 0, 0, self.meals[0] + 1
        step, used = 0, _add_step(steps, 0, FORWARD, ROOT)  # which only leads to the root
        used = _add_step(steps, used, self.codes[program.output(0)], ROOT)
        while move < torus.moves and eaten < torus.total:
            if torus.food[torus.after(state, FORWARD) >> 2]:
                step, used = self.next_action(program, step, 1, used)
            else:
                step, used = self.next_action(program, step, 0, used)
            state, move = torus.after(state, steps[step]), move + 1
            eaten += torus.eat(state, move)
            if steps[step + 1] == ROOT and not len(torus.states):
                # If two passes end alike, with nothing eaten between, the agent is in a loop.
                if seen[state] == meals + eaten:
                    break
                seen[state] = meals + eaten
        self.meals[0] = meals + eaten
        return torus.fitness(eaten)

    def next_action(self, program: Program, last: int, food: int, used: int) -> tuple[int, int]:
        """Return the step of the next action, given the food ahead, and the words now in use."""
        steps = self.steps
        step = steps[last + 2 + food]
        if not step:
            step = steps[last + 1]
            while steps[step] >= TEST:
                if steps[step] == TEST:
                    step = steps[step + 1] + WORDS * food
                else:
                    used = self.unfold(program, steps[step] - UNREAD, step, used)
            steps[last + 2 + food] = step
        return step, used

    def unfold(self, program: Program, instruction: int, step: int, used: int) -> int:
        """Replace a step by its instruction's arguments, and return the words now in use."""
        steps, codes = self.steps, self.codes
        length, then = self.lengths[program.function(instruction)], steps[step + 1]
        if length == 0:
            _add_step(steps, step, TEST, used)
            used = _add_step(steps, used, codes[program.operand(instruction, 1)], then)
            return _add_step(steps, used, codes[program.operand(instruction, 0)], then)
        for k in range(length - 1, 0, -1):
            then, used = used, _add_step(steps, used, codes[program.operand(instruction, k)], then)
        _add_step(steps, step, codes[program.operand(instruction, 0)], then)
        return used


@inline
def _add_step(steps: np.ndarray, at: int, code: int, then: int) -> int:
    steps[at], steps[at + 1], steps[at + 2], steps[at + 3] = code, then, 0, 0
    return at + WORDS
