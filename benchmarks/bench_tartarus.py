"""Tartarus, against a plain compiled simulator that plays one board at a time."""

from collections.abc import Iterator
from functools import partial

import numba
import numpy as np

import genopheno as gp
from genopheno._kernels.tartarus.grid import ring
from genopheno.problems.tartarus.world import views
from genopheno.representations.base import Representation, random_genotypes
from genopheno.runs import new_stream
from timing import Row, cpu_seconds


@numba.njit(error_model="numpy")
def plain(
    boards: tuple[np.ndarray, ...],
    around: np.ndarray,
    table: np.ndarray,
    inputs: np.ndarray,
    moves: int,
) -> float:
    """Return the mean count of blocks at an edge. A string is a table of one input a state."""
    grids, squares, headings = boards
    grid, row, total = grids[0].copy(), around[4], 0
    for board in range(len(grids)):
        for square in range(len(grid)):
            grid[square] = grids[board, square]
        square, heading, state = squares[board], headings[board], 0
        for move in range(moves):
            if len(inputs):
                key = 0
                for k in range(8):
                    key += grid[square + around[2 * heading + k]] << 2 * k
                action, state = table[state, inputs[key], 0], table[state, inputs[key], 1]
            else:
                action = table[move, 0, 0]
            if action:
                heading = (heading + (3 if action == 1 else 1)) & 3
                continue
            ahead = square + around[2 * heading]
            beyond = ahead + around[2 * heading]
            if grid[ahead] == 0:
                square = ahead
            elif grid[ahead] == 1 and grid[beyond] == 0:
                grid[ahead], grid[beyond], square = 0, 1, ahead
        for i in range(1, row - 2):
            total += grid[row + i] + grid[i * row + row - 2]
            total += grid[(row - 2) * row + i + 1] + grid[(i + 1) * row + 1]
    return total / len(grids)


def compare(work: str, model: Representation, size: int, boards: int, target: float) -> Row:
    problem = gp.Tartarus(size, boards, seed=1, scoring="edge")
    genotypes = random_genotypes(model.space, max(10, 600_000 // (boards * size**2)), new_stream(1))
    inputs = np.zeros(0 if isinstance(model, gp.ActionString) else 4**8, np.int16)
    if len(inputs):
        numbers = views(getattr(model, "inputs", 256))
        inputs[np.array(list(numbers)) @ 4 ** np.arange(8)] = list(numbers.values())
        machines = [problem.controller(model, genes) for genes in genotypes]
        tables = [np.reshape(m.transitions, (-1, m.inputs, 2)) for m in machines]
    else:
        tables = list(genotypes.astype(np.int64)[:, :, None, None])
    arrays = problem.boards.grids, problem.boards.squares, problem.boards.headings

    def theirs() -> list[float]:
        return [plain(arrays, ring(size), table, inputs, problem.moves) for table in tables]

    ours = partial(problem.evaluate, model, genotypes)
    assert ours().tolist() == theirs()
    seconds = cpu_seconds(ours, 0.3)
    shape, played = f"{size} x {size}, {boards:,} boards", boards * len(genotypes)
    ratio = cpu_seconds(theirs, 0.3) / seconds
    return Row(work, shape, "a plain compiled simulator", ratio, target, seconds / played)


def rows() -> Iterator[Row]:
    for size, boards, target in (
        (6, 1000, 15),
        (8, 100, 1),
        (8, 1000, 1),
        (16, 1000, 1),
        (32, 250, 1),
    ):
        strings = gp.ActionString(gp.Tartarus(size, 1).moves)
        yield compare("Tartarus action strings", strings, size, boards, target)
    trees = gp.TreeGP(gp.Tartarus.TERMINALS, gp.Tartarus.FUNCTIONS, initial_depths=(3, 6))
    for size, boards in (6, 1000), (8, 1000), (32, 50):
        yield compare("Tartarus decision trees", trees, size, boards, 1)
        yield compare("Tartarus machines, 8 states", gp.StateMachine(8, 416), size, boards, 1)
    yield compare("Tartarus machines, 128 states", gp.StateMachine(128, 416), 6, 10_000, 1)
