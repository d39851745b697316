"""Grammatical evolution (O'Neill and Ryan, 2003; Seaton 2013, §2.5.3)."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from genopheno._jit import part
from genopheno._kernels.derivation import Deriver, new_deriver, write_text
from genopheno._kernels.infix import Parser, new_parser
from genopheno._kernels.rows import LONGEST_TEXT
from genopheno.checks import one_of, whole
from genopheno.metrics.symbols import Split, known_symbols, names_and_signs
from genopheno.representations import infix
from genopheno.representations.ge.derivation import Derivation, Step
from genopheno.representations.ge.grammar import Grammar, examples
from genopheno.representations.ge.indentation import IndentingMapper
from genopheno.representations.ge.used_codons import UsedCodons
from genopheno.representations.genes import GeneSpace
from genopheno.representations.programs import Primitives, Program, ProgramRepresentation


class GE(ProgramRepresentation):
    """Grammatical evolution: codons that choose a grammar's productions, and so derive a text.

    Starting from the first rule, the leftmost rule in the text is replaced by its choice number
    ``codon % choices``, where each replacement reads the next codon. The phenotype is the text once
    no rule is left. If that is arithmetic, the problems for programs can run it. `derive` takes
    these steps in plain Python, and everything else uses a tuned kernel that gets the same text.

    Each convention on which tools disagree is an option. By default a genotype maps as it does in
    PonyGE2 with no limit of depth.

    Parameters
    ----------
    grammar : Grammar
        The rules.
    length : int, default 100
        The number of codons.
    codon_size : int, default 256
        The number of a codon's values, which must reach every choice of every rule.
    wraps : int, default 0
        How often reading may start again at the first codon.
    mutation_rate : float or array_like, default 0.1
        The probability that a codon mutates: one for all codons, or one for each.
    mutation : {"redraw", "uniform", "point"}, default "redraw"
        A codon that mutates takes any value, or another value; or exactly one codon changes.
    single_choice_consumes : bool, default True
        Whether a rule with one choice reads a codon.
    max_depth : int, optional
        The most rules on a path down the derivation tree, the start rule included.
    at_limit : {"invalid", "terminals"}, default "invalid"
        A derivation that would pass `max_depth`, or run out of codons, has no phenotype; or it is
        finished by each rule's shallowest choices, among which the codons go on choosing.
    precedence : bool, default True
        Whether arithmetic is read by the usual rules, and not grouped as it was derived.
    depth_counts_terminal : bool, default False
        Whether the terminal at a path's end counts towards `max_depth`, as in PonyGE2.
    within_used : bool, default False
        Whether mutation spares the codons that were not read, as in PonyGE2.

    References
    ----------
    O'Neill and Ryan (2003), Grammatical Evolution, Kluwer. Seaton (2013), §2.5.3.

    Examples
    --------
    >>> ge = gp.GE(gp.Grammar("<e> ::= (<e>+<e>) | x | 1"), length=3)
    >>> ge.express([30, 4, 8])
    '(x+1)'
    >>> ge.express([0, 0, 1]) is None  # the codons run out
    True
    """

    space: GeneSpace
    phenotype_width = LONGEST_TEXT // 4 + 16  # at a power of two, rows would share a cache set
    most_instructions = LONGEST_TEXT

    def __init__(
        self,
        grammar: Grammar,
        length: int = 100,
        codon_size: int = 256,
        wraps: int = 0,
        mutation_rate: ArrayLike = 0.1,
        *,
        mutation: str = "redraw",
        single_choice_consumes: bool = True,
        max_depth: int | None = None,
        at_limit: str = "invalid",
        precedence: bool = True,
        depth_counts_terminal: bool = False,
        within_used: bool = False,
    ) -> None:
        if not isinstance(grammar, Grammar):
            raise TypeError("grammar must be Grammar(text) or Grammar.read(path)")
        self.grammar, self.length = grammar, whole("length", length, 1, 10**6)
        self.wraps = whole("wraps", wraps, 0, 10**6)
        self.codon_size = whole("codon_size", codon_size, 1, 2**31 - 1)
        for name, productions in grammar.rules.items():
            if len(productions) > codon_size:
                raise ValueError(
                    f"<{name}> on line {grammar.lines[name]} has {len(productions)} choices, and "
                    f"codons can reach only {codon_size}: raise codon_size"
                )
        self.depth_counts_terminal = bool(depth_counts_terminal)
        least = grammar.heights[grammar.start] + self.depth_counts_terminal
        self.max_depth = max_depth if max_depth is None else whole("max_depth", max_depth, least)
        most_rules = self.max_depth and self.max_depth - self.depth_counts_terminal
        self.at_limit = one_of("at_limit", at_limit, ["invalid", "terminals"])
        self.single_choice_consumes = bool(single_choice_consumes)
        self.precedence, self.within_used = bool(precedence), bool(within_used)
        self._derivation = Derivation(
            grammar, self.wraps, most_rules, self.single_choice_consumes, at_limit == "terminals"
        )
        tables = self._derivation.tables(codon_size, self.precedence)
        self._deriver = partial(new_deriver, tables, self.length, self.wraps, most_rules)
        genes = [codon_size] * self.length, mutation_rate, mutation
        self.space = UsedCodons(*genes, self._deriver) if within_used else GeneSpace(*genes)
        names = (name for _, text in examples(grammar) for name in infix.variables_in(text))
        self._variables = tuple(dict.fromkeys(names)) or ("0",)
        self._names = infix.tabulate_names(self._variables)

    @property
    def fewest_codons(self) -> int:
        """The fewest codons that a derivation reads, of the length * (wraps + 1) that it may."""
        return self.grammar.fewest_codons(self.single_choice_consumes, self._derivation.max_depth)

    @property
    def primitives(self) -> Primitives:  # type: ignore[override]
        """The grammar's variables and the functions of arithmetic, if it has nothing else."""
        parse = infix.reader(new_parser(self._names))
        for rule, text in examples(self.grammar):
            if (fault := parse(text.encode()[: LONGEST_TEXT - 1])) is not None:
                raise ValueError(
                    f"<{rule}> on line {self.grammar.lines[rule]} can give {text!r}, which is not "
                    f"arithmetic as far as {fault!r}: use + - * /, decimals, variables and "
                    f"{infix.CALLS}, or give the text a fitness with Problem"
                )
        return infix.primitives(self._variables)

    def splitter(self) -> Split:
        """A text's symbols are the names and signs that the grammar's terminals are made of."""
        productions = (one for choices in self.grammar.rules.values() for one in choices)
        texts = {text for production in productions for text, terminal in production if terminal}
        return known_symbols(symbol for text in texts for symbol in names_and_signs(text))

    def mapper(self) -> GEMapper | IndentingMapper:
        mapper = GEMapper(self._deriver(), new_parser(self._names))
        if self.grammar.indent:
            return IndentingMapper(mapper, np.empty(LONGEST_TEXT + 2, np.uint8))
        return mapper

    def derive(self, genotype: ArrayLike) -> pd.DataFrame:
        """Return a genotype's derivation, step by step.

        Parameters
        ----------
        genotype : array_like
            One genotype.

        Returns
        -------
        DataFrame
            A row a step: the `depth` and name of the `rule` that is replaced, the `codon` read, if
            any, the number of the `choice`, its `production`, and the whole `text` after the step.
            An invalid derivation stops at its limit.

        Examples
        --------
        >>> gp.GE(gp.Grammar("<e> ::= (<e>+<e>) | x | 1"), length=3).derive([30, 4, 8])
           depth rule  codon  choice production       text
        0      1    e     30       0  (<e>+<e>)  (<e>+<e>)
        1      2    e      4       1          x    (x+<e>)
        2      2    e      8       2          1      (x+1)
        """
        (codons,) = self.space.validate(genotype)
        steps = self._derivation.steps(codons.tolist())
        return pd.DataFrame(steps, columns=Step._fields).astype({"codon": "Int64"})


@part
class GEMapper(NamedTuple):
    """The phenotype is the text. It is parsed only when a problem asks for a program."""

    deriver: Deriver
    parser: Parser

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        self.deriver.express(genotype, phenotype)

    def to_text(self, phenotype: np.ndarray, text: np.ndarray) -> int:
        return write_text(phenotype, text)

    def program(self, phenotype: np.ndarray) -> Program:
        if self.parser.parse_phenotype(phenotype) >= 0:
            raise ValueError("the grammar gave text that is not arithmetic: use Problem instead")
        return self.parser.program()
