"""Place a graph's vertices in the plane (Seaton 2013, §4.4.1)."""

from __future__ import annotations

import math
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import chain
from operator import attrgetter
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

import igraph
import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, eigsh
from threadpoolctl import threadpool_limits

from genopheno._kernels.barnes_hut import SHARE, Map
from genopheno.checks import number, one_of, whole
from genopheno.landscapes.forces import adjacency, forceatlas2, yifan_hu
from genopheno.progress import progress
from genopheno.runs import count_workers, derive_seed, interruptibly

METHODS = ("forceatlas2", "yifan-hu", "fruchterman-reingold", "drl", "spectral")
_WEIGHTED = ("forceatlas2", "drl", "spectral")
_HEAVY = 100.0  # from about this weight on, ForceAtlas2's steps overshoot


def layout(
    graph: igraph.Graph,
    method: str = "forceatlas2",
    *,
    iterations: int = 500,
    theta: float = 1.2,
    weight_influence: float = 1.0,
    scaling: float = 2.0,
    gravity: float = 1.0,
    start: ArrayLike | None = None,
    seed: int | None = None,
    workers: int | None = None,
) -> np.ndarray:
    """Place the vertices of any graph in the plane, taking its edges as undirected.

    Parameters
    ----------
    graph : igraph.Graph
        Such as one from `fitness_graph`.
    method : {"forceatlas2", "yifan-hu", "fruchterman-reingold", "drl", "spectral"}
        The first two suit the largest graphs. "spectral" needs a connected one.
    iterations : int
        The steps of a force layout. "drl" and "spectral" choose their own number.
    theta : float
        Trades accuracy for speed in "forceatlas2" and "yifan-hu", where 0 is exact.
    weight_influence : float
        The power (δ in Eq. 4.1) of the edges' attribute `weight`, if they have one. Only
        "forceatlas2", "drl" and "spectral" read weights.
    scaling, gravity : float
        In "forceatlas2", how strongly vertices repel each other, and are pulled to the origin.
    start : array_like, optional
        Where the vertices of a force layout begin: by default, at random.
    seed : int, optional
        The same seed gives the same layout on one platform.
    workers : int, optional
        The threads of "forceatlas2" and "yifan-hu", for more than 32,768 vertices: by default, one
        for each core. The layout does not depend on them.

    Returns
    -------
    ndarray
        A row of x and y for each vertex.

    References
    ----------
    Seaton (2013), §4.4.1. Jacomy, Venturini, Heymann and Bastian (2014), ForceAtlas2, PLoS ONE 9.
    Hu (2005), Efficient, high-quality force-directed graph drawing, Mathematica Journal 10.

    Examples
    --------
    >>> import igraph
    >>> xy = gp.layout(igraph.Graph.Ring(6), "spectral", seed=1)
    >>> np.hypot(*xy.T).round(3)  # a circle
    array([0.577, 0.577, 0.577, 0.577, 0.577, 0.577])
    """
    if not isinstance(graph, igraph.Graph):
        raise TypeError(
            f"graph must be an igraph.Graph, not a {type(graph).__name__}: "
            "make one with fitness_graph or igraph.Graph.from_networkx"
        )
    one_of("layout", method, METHODS)
    iterations, theta = whole("iterations", iterations, 0), number("theta", theta, 0)
    scaling, gravity = number("scaling", scaling, 0), number("gravity", gravity, 0)
    influence = number("weight_influence", weight_influence, 0)
    weights, workers = _weights(graph, method, influence), count_workers(workers)
    # Weights c times smaller, with gravity √c times smaller, give the same layout √c times larger.
    heaviest = weights.max(initial=0)
    zoom = math.sqrt(heaviest) if method == "forceatlas2" and heaviest > _HEAVY else 1.0
    count, seed = graph.vcount(), derive_seed(seed, "layout")
    generator = np.random.default_rng(seed)
    if start is None:
        start = math.sqrt(count) * (generator.random((count, 2)) - 0.5) / zoom
    xy = np.array(start, float)
    if xy.shape != (count, 2) or not np.isfinite(xy).all():
        raise ValueError(f"start must be a finite x and y for each of the {count:,} vertices")
    if count < 2:
        return xy
    if method == "drl":
        return _by_igraph(graph, "layout_drl", xy, seed, weights=weights.tolist())
    if method == "fruchterman-reingold":
        return _by_igraph(graph, "layout_fruchterman_reingold", xy, seed, niter=iterations)
    # get_edgelist would hold many times the memory.
    ends = chain.from_iterable(map(attrgetter("tuple"), graph.es))
    edges = np.fromiter(ends, np.int32, 2 * graph.ecount()).reshape(-1, 2)
    if method == "spectral":
        return _spectral(count, edges, weights, generator)
    xy = _apart(xy * zoom, generator).T.copy()
    # The jobs take milliseconds, which is too short for `parallel_map`.
    with ThreadPoolExecutor(workers) as pool, progress("layout", iterations) as advance:
        each: Map = pool.map if workers > 1 and count > SHARE else map
        if method == "yifan-hu":
            steps = yifan_hu(xy, edges, theta, each)
        else:
            steps = forceatlas2(xy, edges, weights / zoom**2, theta, scaling, gravity / zoom, each)
        for _ in interruptibly(range(iterations)):
            xy = next(steps)
            advance()
    if not np.isfinite(xy).all():
        raise ValueError(
            "the positions overflowed: use a smaller start, weight_influence, scaling or gravity"
        )
    return xy.T.copy() / zoom


def _weights(graph: igraph.Graph, method: str, influence: float) -> np.ndarray:
    if method not in _WEIGHTED or "weight" not in graph.edge_attributes():
        return np.ones(graph.ecount())
    weights = np.array(graph.es["weight"], float)
    with np.errstate(over="ignore", invalid="ignore"):
        raised = weights**influence
    if not (legal := (weights >= 0) & np.isfinite(raised)).all():
        edge = legal.argmin()
        raise ValueError(
            f"edge {edge} has the weight {weights[edge]}: a weight must be at least 0, "
            "and finite when raised to weight_influence"
        )
    if method == "drl" and not raised.all():
        edge = raised.argmin()
        raise ValueError(
            f"edge {edge} has the weight {weights[edge]}, which is 0 when raised to "
            "weight_influence, and 'drl' needs more: delete the edge, or use 'forceatlas2'"
        )
    return raised


def _apart(xy: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """Nudge vertices that start in one place, since no force could tell them apart."""
    shared = np.ones(len(xy), bool)
    shared[np.unique(xy.astype(np.float32, order="C").view(np.int64), return_index=True)[1]] = False
    xy[shared] += 1e-4 * (np.abs(xy).max() or 1) * generator.normal(size=(shared.sum(), 2))
    return xy


def _by_igraph(
    graph: igraph.Graph, method: str, start: np.ndarray, seed: int, **options: Any
) -> np.ndarray:
    """Call a method of the graph in another process. The script says why."""
    bare = {"n": graph.vcount(), "edges": graph.get_edgelist(), "directed": graph.is_directed()}
    request = pickle.dumps((sys.path, seed, bare, method, options | {"seed": start.tolist()}))
    command = [sys.executable, "-P", str(Path(__file__).with_name("igraph_layout.py"))]
    with (
        Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE) as process,
        ThreadPoolExecutor(1) as pool,
        progress("layout", 1) as advance,
    ):
        reply = pool.submit(process.communicate, request)
        try:
            while not reply.done():
                advance(0)  # only the time can be shown
                wait([reply], timeout=0.2)
        finally:
            process.kill()  # in case of an interrupt
    positions, errors = reply.result()
    if process.returncode:
        reason = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise ValueError(
            f"igraph could not place the graph ({reason}): give a smaller start or none, "
            "or use 'forceatlas2'"
        )
    return np.array(pickle.loads(positions))


def _spectral(
    count: int, edges: np.ndarray, weights: np.ndarray, generator: np.random.Generator
) -> np.ndarray:
    """Return the two slowest modes of a random walk (Koren, 2005), each of unit length."""
    matrix = adjacency(count, edges, weights)
    if count < 3 or connected_components(matrix, directed=False)[0] > 1:
        raise ValueError(
            "a spectral layout needs a connected graph of 3 or more vertices: use 'forceatlas2'"
        )
    root = np.sqrt(matrix.sum(axis=1))
    found = [root / np.linalg.norm(root)]

    def walk(vector: np.ndarray) -> np.ndarray:
        advance(0)
        return matrix @ (vector / root) / root + 2 * vector - 3 * (found @ vector) @ found

    # One at a time: a search space's symmetry repeats eigenvalues, and Lanczos can miss a repeat.
    operator = LinearOperator(matrix.shape, walk, dtype=float)
    # Here BLAS's threads would only wait for each other.
    with threadpool_limits(1), progress("layout", 2, "axis") as advance:
        for _ in range(2):
            _, vector = eigsh(operator, 1, which="LA", v0=generator.normal(size=count), tol=1e-8)
            found.append(vector[:, 0])
            advance()
    modes = np.transpose(found[1:] / root)
    return modes / np.linalg.norm(modes, axis=0)
