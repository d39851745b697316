"""Print DEAP's random ant programs, their fitnesses, and its CPU seconds to evaluate them all.

Usage: santa_fe.py TRAIL MOVES SHALLOWEST DEEPEST [PROGRAM ...], where programs given replace the
random ones.
"""

import json
import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from deap import gp

SECONDS = 1.0
Step = Callable[[], None]


def main(trail: str, moves: int, depths: tuple[int, int], texts: list[str]) -> dict[str, Any]:
    rows = trail.split()
    height, width, squares = len(rows), len(rows[0]), "".join(rows)
    # A state is 4 * square + heading, and headings run clockwise from east.
    ahead = [
        4 * ((row + down) % height * width + (column + across) % width) + heading
        for row in range(height)
        for column in range(width)
        for heading, (down, across) in enumerate([(0, 1), (1, 0), (0, -1), (-1, 0)])
    ]
    left, right = ([s - s % 4 + (s + t) % 4 for s in range(len(ahead))] for t in (3, 1))
    laid = [square == "#" for square in squares]
    food, state, actions = laid.copy(), 0, 0

    def action(successor: list[int]) -> Step:
        def step() -> None:
            nonlocal state, actions
            state = successor[state]
            food[state // 4] = False
            actions += 1
            if actions == moves:
                raise StopIteration

        return step

    def if_food_ahead(yes: Step, no: Step) -> Step:
        return lambda: yes() if food[ahead[state] // 4] else no()

    primitives = gp.PrimitiveSet("ant", 0)
    primitives.addPrimitive(if_food_ahead, 2)
    primitives.addPrimitive(lambda a, b: lambda: a() or b(), 2, "progn2")
    primitives.addPrimitive(lambda a, b, c: lambda: a() or b() or c(), 3, "progn3")
    for name, successor in {"move": ahead, "left": left, "right": right}.items():
        primitives.addTerminal(action(successor), name)
    trees = [gp.PrimitiveTree.from_string(text.replace("-", "_"), primitives) for text in texts]
    trees = trees or [gp.PrimitiveTree(gp.genHalfAndHalf(primitives, *depths)) for _ in range(300)]

    def evaluate(tree: Any) -> int:
        nonlocal food, state, actions
        food, state, actions = laid.copy(), 0, 0
        program = gp.compile(tree, primitives)
        with suppress(StopIteration):
            while True:
                program()
        return laid.count(True) - food.count(True)

    times: list[float] = []
    while sum(times) < SECONDS:
        start = time.process_time()
        eaten = [evaluate(tree) for tree in trees]
        times.append(time.process_time() - start)
    texts = [str(tree).replace("_", "-") for tree in trees]
    return {"programs": texts, "eaten": eaten, "seconds": min(times)}


if __name__ == "__main__":
    random.seed(1)
    moves, shallowest, deepest = map(int, sys.argv[2:5])
    print(json.dumps(main(sys.argv[1], moves, (shallowest, deepest), sys.argv[5:])))
