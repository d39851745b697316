"""The Game of Tag (Reynolds, 1994; Seaton 2013, §7.3.3 and §7.5)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genopheno._kernels.tag import playground, steering
from genopheno.checks import number, one_of, whole
from genopheno.coevolution.games.base import Rules, room
from genopheno.coevolution.games.tag_players import HeadingReader, Language
from genopheno.coevolution.semantics import SemanticDistance
from genopheno.representations.base import Representation
from genopheno.representations.cgp import CGP
from genopheno.representations.genes import GeneSpace
from genopheno.runs import new_stream, spans

UNITS = {"revolutions": 1.0, "radians": 1 / math.tau}
MOST_STEPS = 1_000_000


@dataclass(frozen=True)
class Tag(Rules):
    """The Game of Tag, in which two points chase and flee in turn.

    In a step each player sees where the other is and whether it is "it", turns, and moves. Then, if
    they are close enough, they exchange roles. An outcome is the candidate's mean number of steps
    as the evader (Eq. 7.3).

    A player is a genotype, a program's text such as "if-it % y x 0.4", or one of the strategies
    "pure pursuit", "proportional", "true proportional", "half random" and "random".

    Parameters
    ----------
    games : int
        The games that each pair plays. The candidate starts as the evader in the first half.
    steps : int
        The length of a game. One pair's games have at most a million steps in all.
    box : float
        The side of the square, centred on the candidate, in which the test starts.
    pursuer_speed, evader_speed : float
        The distance that each moves in a step.
    radius : float
        The distance within which a tag is made.
    headings : {"relative", "absolute"}
        Whether a program sees its opponent at x ahead and y to the left, and answers with a turn to
        the left; or both refer to fixed axes.
    angles : {"revolutions", "radians"}
        The unit of a program's answer.
    tag_backs : {"at once", "after parting", "never"}
        When a player who has been tagged may tag back. To part is to be further than `radius`.
    capture : {"end", "path"}
        Whether a tag is looked for at the end of each step, or all along it.

    References
    ----------
    Reynolds, C. W. (1994). Competition, coevolution and the game of tag. Artificial Life IV, 59-69.

    Seaton, T. (2013). PhD thesis, University of York, §7.3.3 and §7.5.

    Examples
    --------
    >>> tag = gp.Tag(games=100)
    >>> bool(tag.outcomes(["pure pursuit"], ["random"], seed=1)[0, 0] > tag.steps / 2)
    True
    """

    games: int = 5
    steps: int = 100
    box: float = 7.0
    pursuer_speed: float = 2.0
    evader_speed: float = 1.0
    radius: float = 1.0
    headings: str = "relative"
    angles: str = "revolutions"
    tag_backs: str = "at once"
    capture: str = "end"

    def __post_init__(self) -> None:
        whole("steps", self.steps, 1, MOST_STEPS)
        whole(f"games of {self.steps:,} steps", self.games, 1, MOST_STEPS // self.steps)
        for name in "box", "pursuer_speed", "evader_speed", "radius":
            number(name, getattr(self, name), 0, 10**9)
        one_of("headings", self.headings, ["relative", "absolute"])
        one_of("angles", self.angles, UNITS)
        one_of("tag_backs", self.tag_backs, playground.TAG_BACKS)
        one_of("capture", self.capture, ["end", "path"])

    @staticmethod
    def programs(nodes: int = 50, mutation_rate: float = 0.02) -> CGP:
        """Return CGP of so many `nodes` and that `mutation_rate`, with Reynolds's functions.

        The last node is always if-it.
        """
        terminals = [*steering.INPUTS, "0.2", "0.4", "0.6", "0.8", "1.0"]
        cgp = CGP(nodes, terminals, list(steering.FUNCTIONS.items()), mutation_rate)
        cgp.space = GeneSpace([*cgp.space.sizes[:-1], 1], mutation_rate)
        return cgp

    def scores(
        self, candidates: Any, tests: Any, representation: Any = None, seed: int | None = None
    ) -> np.ndarray:
        """Return the candidate's steps as the evader, by candidate, test and game.

        `candidates`, `tests`, `representation` and `seed` are as for `outcomes`.
        """
        return self._log(candidates, tests, representation, seed, "scores")

    def tracks(
        self, candidates: Any, tests: Any, representation: Any = None, seed: int | None = None
    ) -> np.ndarray:
        """Return the course of each game, by candidate, test, game, step and side.

        The last axis holds x, y, the heading's x and y, and 1 for the player who is "it".
        `candidates`, `tests`, `representation` and `seed` are as for `outcomes`.
        """
        return self._log(candidates, tests, representation, seed, "tracks", self.steps + 1, 2, 5)

    def field(
        self, player: Any, x: ArrayLike, y: ArrayLike, it: ArrayLike, representation: Any = None
    ) -> np.ndarray:
        """Return a `player`'s answer, from -1/2 to 1/2 of a revolution, to an opponent at `x`, `y`.

        `it` says whether the player is the pursuer. A genotype needs its `representation`, unless
        that is `Tag.programs()`.
        """
        x, y, it = np.broadcast_arrays(x, y, np.asarray(it, bool))
        (row,), language = self.traits([player], representation), self._language(representation)
        if row[0] < steering.PROPORTIONAL:
            raise ValueError(f"{player!r} has no field: it depends on chance or on the past")
        if row[0] < 0:
            aim = np.arctan2(y, x) / math.tau + ~it / 2
            return (aim * (1 if row[0] == steering.PURSUIT else 3) + 0.5) % 1 - 0.5
        angles, situations = np.zeros(x.size), steering.in_blocks(x.ravel(), y.ravel(), it.ravel())
        unit = UNITS[self.angles]
        steering.answer(row, language.registers(), language.results, unit, situations, angles)
        return angles.reshape(x.shape)

    def situations(self) -> tuple[np.ndarray, ...]:
        """Return the x, y and is-it of Eq. 7.7's samples: 8 x 8 over the box, in both roles."""
        side = np.linspace(-self.box / 2, self.box / 2, 8)
        return tuple(grid.ravel() for grid in np.meshgrid(side, side, [0.0, 1.0]))

    def distance(self, first: Any, second: Any, representation: Any = None) -> float:
        """Return the mean angle between the answers of `first` and `second`, in revolutions.

        That is Eq. 7.7. The players and their `representation` are as for `field`.
        """
        x, y, it = self.situations()
        a, b = (self.field(player, x, y, it, representation) for player in (first, second))
        return float(np.minimum(abs(a - b), 1 - abs(a - b)).mean())

    def traits(self, players: Any, representation: Representation | None) -> np.ndarray:
        if isinstance(players, str) or not len(players):
            raise TypeError(f"players must be a list of one or more, not {players!r}")
        if not any(isinstance(player, str) for player in players):
            return super().traits(players, representation or self.programs())
        parse = self._language(representation).parse
        rows = [
            parse(p) if isinstance(p, str) else self.traits([p], representation) for p in players
        ]
        return np.vstack(rows)

    def reader(self, representation: Representation) -> tuple[Any, np.ndarray]:
        language = Language(representation)
        return language.translator, language.row()

    def semantics(self, representation: Representation) -> SemanticDistance:
        language, situations = Language(representation), self.situations()
        reader = HeadingReader(
            language.translator,
            language.row(),
            language.registers(),
            language.results,
            UNITS[self.angles],
            steering.in_blocks(*situations),
        )
        angles = np.zeros(len(situations[0]))
        return SemanticDistance(reader, angles, angles.copy(), 1.0)

    def evaluator(self, candidates: Any, tests: Any) -> playground.TagEvaluator:
        first, second = self._language(candidates), self._language(tests)
        if first.terminals != second.terminals:
            raise ValueError("in Tag both sides' programs must have the same terminals, in order")
        language = first if first.instructions >= second.instructions else second
        return playground.TagEvaluator(
            int(self.games),
            int(self.steps),
            float(self.box),
            float(self.pursuer_speed),
            float(self.evader_speed),
            float(self.radius),
            self.headings == "relative",
            UNITS[self.angles],
            playground.TAG_BACKS.index(self.tag_backs),
            self.capture == "path",
            language.registers(),
            language.results,
            *playground.scratch(),
            np.zeros((0,) * 3),
            np.zeros((0,) * 6),
        )

    def _language(self, representation: Representation | None) -> Language:
        return Language(representation or self.programs())

    def _log(
        self, candidates: Any, tests: Any, representation: Any, seed: Any, log: str, *each: int
    ) -> np.ndarray:
        """Play the games of `outcomes`, and fill one of the evaluator's logs."""
        rows, columns, evaluator = self._line_up(candidates, tests, representation)
        shape = len(rows), len(columns), self.games, *each
        found = room(np.float64, f"the {log}", "play fewer games at once", *shape)
        outcomes, stream = np.zeros((1, len(columns))), new_stream(seed, "outcomes")
        for batch in spans(len(rows)):
            for i in range(len(rows))[batch]:
                piece: dict[str, Any] = {log: found[i : i + 1]}
                logger = evaluator._replace(**piece)
                playground.play(logger, rows[i : i + 1], columns, outcomes, stream)
        return found
