"""One genotype as a networkx graph, laid out as its representation is usually drawn."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from genopheno.representations.base import Representation
from genopheno.representations.cgp import CGP
from genopheno.representations.ge.representation import GE
from genopheno.representations.linear_gp import LinearGP
from genopheno.representations.tree_gp import TreeGP


def program_graph(representation: Representation, genotype: ArrayLike) -> nx.MultiDiGraph:
    """Return a genotype as a graph, laid out as it is usually drawn, for `draw_program`.

    Parameters
    ----------
    representation : TreeGP, CGP, LinearGP or GE
        The graph is then a tree, a grid of nodes, a list of instructions or a derivation tree.
    genotype : array_like
        One genotype.

    Returns
    -------
    networkx.MultiDiGraph
        An edge runs from a value to its reader, and its key is the argument's place. A node has a
        `label`, a `note`, a `role` (terminal, function or output), its `x` and `y`, and whether it
        is `active`. The graph's `shape` is "tree", "grid" or "list".

    Examples
    --------
    >>> graph = gp.program_graph(gp.CGP(2, ["x", "1"], ["+", "*"]), [0, 1, 0, 0, 0, 1])
    >>> [node["label"] for node in graph.nodes.values() if node["active"]]
    ['x', '*', 'output']
    """
    for kind, build in [(TreeGP, _tree), (CGP, _grid), (LinearGP, _list), (GE, _derivation)]:
        if isinstance(representation, kind):
            (genes,) = representation.space.validate(genotype)
            return build(representation, genes)
    raise TypeError(f"representation must be a TreeGP, CGP, LinearGP or GE, not {representation!r}")


def _tree(trees: Any, genes: np.ndarray) -> nx.MultiDiGraph:
    symbols = genes[1 : 1 + genes[0]]
    return _from_prefix((trees.symbols[s], "", int(trees.space.arities[s])) for s in symbols)


def _derivation(ge: Any, genes: np.ndarray) -> nx.MultiDiGraph:
    steps = ge.derive(genes).itertuples()
    nodes, pending = [], [(ge.grammar.start, False)]
    while pending:
        text, is_terminal = pending.pop()
        if is_terminal or (step := next(steps, None)) is None:  # an invalid derivation stops short
            nodes.append((text.strip() if is_terminal else f"<{text}>", "", 0))
            continue
        choices = ge.grammar.rules[text]
        body = [symbol for symbol in choices[step.choice] if symbol.text.strip()]
        is_read = isinstance(step.codon, int | np.integer)
        note = f"{step.codon} % {len(choices)} = {step.choice}" if is_read else ""
        nodes.append((f"<{text}>", note, len(body)))
        pending += reversed(body)
    return _from_prefix(nodes)


def _from_prefix(nodes: Iterable[tuple[str, str, int]]) -> nx.MultiDiGraph:
    """Build a tree from each node's label, note and arity. A parent is centred on its children."""
    graph, leaves = nx.MultiDiGraph(shape="tree"), 0
    places: list[tuple[int, int]] = []
    for node, (label, note, arity) in enumerate(nodes):
        role = "function" if arity else "terminal"
        graph.add_node(node, label=label, note=note, role=role, active=True, x=leaves, y=0)
        if places:
            parent, which = places.pop()
            graph.add_edge(node, parent, which)
            graph.nodes[node]["y"] = graph.nodes[parent]["y"] - 1
        places += [(node, which) for which in reversed(range(arity))]
        leaves += not arity
    for node in reversed(list(graph)):
        if below := [graph.nodes[child]["x"] for child in graph.predecessors(node)]:
            graph.nodes[node]["x"] = (min(below) + max(below)) / 2
    return graph


def _grid(cgp: Any, genes: np.ndarray) -> nx.MultiDiGraph:
    terminals, functions, arities = cgp.primitives
    graph, first, skipped = nx.MultiDiGraph(shape="grid"), len(terminals), cgp.mapper().out_of_reach
    for i, name in enumerate(terminals):
        y = (first - 1) / 2 - i
        graph.add_node(i, label=name, note=f"input {i}", role="terminal", x=0, y=y)
    node_genes, output_genes = np.split(genes, [cgp.nodes * (cgp.arity + 1)])
    for i, (*sources, function) in enumerate(node_genes.reshape(cgp.nodes, -1).tolist()):
        note = f"{first + i}: " + " ".join(map(str, [*sources, function]))
        x, y = 1 + i // cgp.rows, (cgp.rows - 1) / 2 - i % cgp.rows
        graph.add_node(first + i, label=functions[function], note=note, role="function", x=x, y=y)
        for which, gene in enumerate(sources[: arities[function]]):
            graph.add_edge(gene + (gene >= first) * int(skipped[i]), first + i, which)
    end = first + cgp.nodes
    for k, source in enumerate(output_genes.tolist() or range(end - cgp.outputs, end)):
        x, y = 1 + cgp.nodes // cgp.rows, (cgp.outputs - 1) / 2 - k
        graph.add_node(end + k, label="output", note="", role="output", x=x, y=y)
        graph.add_edge(source, end + k, 0)
    return _mark_active(graph)


def _list(linear: Any, genes: np.ndarray) -> nx.MultiDiGraph:
    terminals, functions, arities = linear.primitives
    first = len(linear.terminals)
    names = [*terminals[:first], *(f"r{i}" for i in range(linear.registers))]
    graph = nx.MultiDiGraph(shape="list")
    writers: dict[int, int] = {}

    def add(label: str, role: str, reads: list[int], note: str = "") -> int:
        for address in reads:
            if address >= first and address not in writers:  # still as it started
                start = f"{names[address]} = {terminals[linear.starts[address - first]]}"
                writers[address] = add(start, "terminal", [], "at the start")
        node = len(graph)
        graph.add_node(node, label=label, note=note, role=role, x=0, y=-node)
        graph.add_edges_from((writers[a], node, k, {}) for k, a in enumerate(reads) if a >= first)
        return node

    for instruction in genes.reshape(linear.most_instructions, -1).tolist():
        target, function, *operands = instruction
        name, reads = functions[function], operands[: arities[function]]
        read = [names[address] for address in reads]
        is_infix = len(read) == 2 and not name[0].isalnum()
        value = f" {name} ".join(read) if is_infix else f"{name}({', '.join(read)})"
        note = " ".join(map(str, instruction))
        writers[first + target] = add(f"r{target} = {value}", "function", reads, note)
    for k in range(linear.outputs):
        add(f"output r{k}", "output", [first + k])
    return _mark_active(graph)


def _mark_active(graph: nx.MultiDiGraph) -> nx.MultiDiGraph:
    outputs = {node for node, role in graph.nodes(data="role") if role == "output"}
    active = outputs.union(*(nx.ancestors(graph, node) for node in outputs))
    nx.set_node_attributes(graph, {node: node in active for node in graph}, "active")
    return graph
