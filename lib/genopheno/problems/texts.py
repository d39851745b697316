"""Run an `Encoding` whose phenotype is the text of some arithmetic, as a grammar's would be."""

import ast
import re
from typing import Any, NamedTuple

import numpy as np

from genopheno._jit import part
from genopheno._jit.callback import Callback, new_callback
from genopheno._kernels.infix import Parser, new_parser
from genopheno._kernels.rows import LONGEST_TEXT
from genopheno.problems.formula import syntax_tree
from genopheno.representations import infix
from genopheno.representations.base import TOO_LONG, Representation
from genopheno.representations.programs import Program, ProgramRepresentation

_SCIENTIFIC = re.compile(r"(?<![\w.])\d+\.?\d*[eE][-+]?\d+")
MOST_POWER = 64


class ArithmeticTexts(ProgramRepresentation):
    """Another representation's genotypes, with its texts read as programs."""

    phenotype_width = 1
    most_instructions = LONGEST_TEXT

    def __init__(self, source: Representation, variables: list[str]) -> None:
        self.source, self.space = source, source.space
        self.primitives = infix.primitives(variables)

    def mapper(self) -> TextMapper:
        express, variables = self.source.expresser(), self.primitives.terminals
        parser = new_parser(infix.tabulate_names(variables))
        parse = infix.reader(parser)

        def read(genotype: np.ndarray) -> bool:
            text = express(genotype)
            if text is None:
                return False
            if not isinstance(text, str):
                raise TypeError(
                    f"Regression needs arithmetic such as 'x*(x + 1)', and express gave {text!r}: "
                    "return its text, or give it a fitness with Problem"
                )
            plain = _plain(text).encode()
            if len(plain) >= LONGEST_TEXT:
                raise ValueError(TOO_LONG)
            if (fault := parse(plain)) is not None:
                raise ValueError(
                    f"express gave {text!r}, which is not arithmetic as far as {fault!r}: write it "
                    f"like 'x*(x + 1)', with numbers, whole powers, {infix.CALLS}, and the "
                    f"problem's variables ({', '.join(variables[:6])})"
                )
            return True

        return TextMapper(new_callback(read, self.space.width), parser)

    def evaluator(self, of_programs: Any) -> TextEvaluator:
        """Return an evaluator for the source, from one for these programs."""
        return TextEvaluator(of_programs, self.mapper(), np.zeros(1, np.int32))


def _plain(text: str) -> str:
    """Write out what Python writes and grammars do not: 1e-05, and powers."""
    if "**" in text or "^" in text:
        try:
            text = ast.unparse(_Products().visit(syntax_tree(text)))
        except ValueError, RecursionError:
            return text  # the parser will say where
    return _SCIENTIFIC.sub(lambda found: np.format_float_positional(float(found[0])), text)


class _Products(ast.NodeTransformer):
    """Turns whole powers into products, and leaves any other for the parser to refuse."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.BinOp(base, ast.Pow(), ast.Constant(int(power))) if power <= MOST_POWER:
                factor = f"({ast.unparse(base)})"[:LONGEST_TEXT]
                return ast.Name(f"({'*'.join([factor] * power) or 1})")
        return node


@part
class TextMapper(NamedTuple):
    """Python leaves the program in the parser, so a phenotype says only whether there is one."""

    read: Callback
    parser: Parser

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        phenotype[0] = self.read.call(genotype)

    def program(self, phenotype: np.ndarray) -> Program:
        return self.parser.program()


@part
class TextEvaluator(NamedTuple):
    """Stands in for an evaluator of programs, in a loop whose own mapper sees only genes."""

    of_programs: Any
    texts: TextMapper
    valid: np.ndarray

    def fitness(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, bound: float
    ) -> float:
        self.texts.express(genotype, self.valid)
        return self.of_programs.fitness(self.texts, genotype, self.valid, bound)

    def confirms(self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray) -> bool:
        self.texts.express(genotype, self.valid)
        return self.of_programs.confirms(self.texts, genotype, self.valid)

    def errors(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, errors: np.ndarray
    ) -> float:
        self.texts.express(genotype, self.valid)
        return self.of_programs.errors(self.texts, genotype, self.valid, errors)

    def outputs(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, outputs: np.ndarray
    ) -> None:
        self.texts.express(genotype, self.valid)
        self.of_programs.outputs(self.texts, genotype, self.valid, outputs)
