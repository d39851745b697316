"""One Tartarus board."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from genopheno._kernels.tartarus.grid import BLOCK, empty_grid
from genopheno._kernels.tartarus.solver import shortest_solution
from genopheno.checks import whole
from genopheno.problems.tartarus.rules import LARGEST, SMALLEST, new_scoring
from genopheno.representations.actions import ACTIONS

ARROWS = "^>v<"
Square = tuple[int, int]


@dataclass(frozen=True)
class Board:
    """One Tartarus board. Squares are (row, column), counted from 0 at the top left.

    Parameters
    ----------
    size : int
        The side, from 6 to 32.
    blocks : set of (int, int)
        The blocks' squares.
    agent : (int, int)
        The agent's square.
    heading : int, default 0
        The way that the agent faces: 0 to 3, clockwise from north.

    Examples
    --------
    >>> board = gp.Board(6, {(1, 1), (2, 3)}, agent=(4, 2), heading=1)
    >>> board == gp.Board.read("...... .#.... ...#.. ...... ..>... ......")
    True
    """

    size: int
    blocks: frozenset[Square]
    agent: Square
    heading: int = 0

    def __post_init__(self) -> None:
        whole("size", self.size, SMALLEST, LARGEST)
        whole("heading", self.heading, 0, 3)
        object.__setattr__(self, "blocks", frozenset(map(tuple, self.blocks)))
        object.__setattr__(self, "agent", tuple(self.agent))
        for row, column in [self.agent, *self.blocks]:
            if row not in range(self.size) or column not in range(self.size):
                raise ValueError(f"{row, column} is off the board: count from 0 to {self.size - 1}")
        if self.agent in self.blocks or not self.blocks:
            raise ValueError("a board needs at least one block, and none on the agent's square")

    @classmethod
    def read(cls, text: str) -> Board:
        """Read a board from its picture, which is what `print` gives.

        Parameters
        ----------
        text : str
            The rows, between spaces or lines. `#` is a block, and one of `^>v<` is the agent.

        Returns
        -------
        Board

        Examples
        --------
        >>> board = gp.Board.read("...... ...... .>#... ...... ..##.. ......")
        >>> board.agent, board.heading, sorted(board.blocks)
        ((2, 1), 1, [(2, 2), (4, 2), (4, 3)])
        """
        rows = text.split()
        for place, row in enumerate(rows):
            if len(row) != len(rows) or set(row) - set(".#" + ARROWS):
                raise ValueError(f"row {place} is {row!r}: it needs {len(rows)} of . # ^ > v <")
        marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
        agents = [square for square, mark in marks.items() if mark in ARROWS]
        if len(agents) != 1:
            raise ValueError(f"a board has one agent, written ^ > v or <, not {len(agents)}")
        blocks = frozenset(square for square, mark in marks.items() if mark == "#")
        return cls(len(rows), blocks, agents[0], ARROWS.index(marks[agents[0]]))

    @classmethod
    def from_grid(cls, size: int, grid: Any, square: int, heading: int) -> Board:
        """Return the board of a simulator's flat, walled grid."""
        flat = [square, *np.flatnonzero(np.equal(grid, BLOCK))]
        agent, *blocks = (divmod(int(place) - size - 3, size + 2) for place in flat)
        return cls(size, frozenset(blocks), agent, int(heading))

    def to_grid(self) -> tuple[np.ndarray, int, int]:
        """Return a simulator's flat, walled grid, and the agent's square and heading in it."""
        square, *blocks = (np.array([self.agent, *self.blocks]) + 1) @ [self.size + 2, 1]
        grid = empty_grid(self.size).copy()
        grid[blocks] = BLOCK
        return grid, int(square), self.heading

    def __str__(self) -> str:
        marks = dict.fromkeys(self.blocks, "#") | {self.agent: ARROWS[self.heading]}
        sides = range(self.size)
        return "\n".join("".join(marks.get((r, c), ".") for c in sides) for r in sides)

    def __repr__(self) -> str:
        return f"Board.read({' '.join(str(self).split())!r})"

    def score(self, scoring: str = "state value") -> float:
        """Return the board's score as it stands.

        Parameters
        ----------
        scoring : {"state value", "edge", "teller"}, default "state value"
            "state value" is 6 (1 - d / D), where d sums the blocks' distances from an edge and D is
            the most that it could be. "edge" counts the blocks at an edge. "teller" counts the
            walls that they touch, which is two in a corner.

        Returns
        -------
        float

        References
        ----------
        Griffiths (2019), Eq. 4.8.

        Examples
        --------
        >>> board = gp.Board.read("#..#.. ...... ..#... ...... .^.... ......")
        >>> board.score(), board.score("edge"), board.score("teller")
        (4.0, 2.0, 3.0)
        """
        rule = new_scoring(scoring, self.size, len(self.blocks))
        return rule.mean(int(rule.points @ self.to_grid()[0]), 1)

    @property
    def immovable(self) -> frozenset[Square]:
        """The blocks that a wall, or another such block, pins along both axes."""
        walls = {*product([-1, self.size], range(self.size))}
        walls |= {(c, r) for r, c in walls}
        stuck, before = self.blocks, None
        while stuck != before:
            before, fixed = stuck, stuck | walls
            stuck = frozenset(
                (r, c)
                for r, c in stuck
                if fixed & {(r - 1, c), (r + 1, c)} and fixed & {(r, c - 1), (r, c + 1)}
            )
        return stuck

    def solve(self) -> str | None:
        """Return the fewest actions that leave every block at an edge, found by A* search.

        The board must be 6 x 6, with up to 6 blocks.

        Returns
        -------
        str or None
            The actions, or None if none can do it.

        Examples
        --------
        >>> gp.Board.read("...... ...... .^#... ...... ...... ......").solve()
        'RFFF'
        """
        if self.size != 6 or len(self.blocks) > 6:
            raise ValueError("the solver takes a 6 x 6 board with up to 6 blocks")
        actions = shortest_solution(*self.to_grid())
        return None if actions is None else "".join(ACTIONS[action] for action in actions)
