"""Read a formula such as `x**4 - 2*x**3`, without running it as Python."""

import ast
from collections.abc import Mapping
from typing import Any

import numpy as np

from genopheno.checks import one_of

_OPERATORS: dict[type, Any] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_FUNCTIONS = {n: getattr(np, n) for n in ["sin", "cos", "tan", "tanh", "exp", "log", "sqrt", "abs"]}
_CONSTANTS = {"pi": np.pi}


class Formula:
    """Arithmetic in Python's notation, with `^` as another way to write a power."""

    def __init__(self, text: str) -> None:
        self.text = text
        try:
            self._tree = ast.parse(text.strip().replace("^", "**"), mode="eval").body
        except (SyntaxError, ValueError, RecursionError) as error:
            raise ValueError(
                f"cannot read the formula {text!r}: write it like 'x**4 - 2*x**3'"
            ) from error
        nodes = list(ast.walk(self._tree))
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        names = {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}
        self.variables = sorted(names - set(_CONSTANTS))

    def __call__(self, values: Mapping[str, np.ndarray]) -> np.ndarray:
        """Return the formula's value at the variables' values."""
        try:
            with np.errstate(all="ignore"):
                return self._value(self._tree, {**_CONSTANTS, **values})
        except RecursionError:
            raise ValueError("the formula has too many terms: give the arrays x and y") from None

    def _value(self, node: ast.expr, values: Mapping[str, Any]) -> Any:
        match node:
            case ast.Constant(int() | float() as value):
                return float(value)
            case ast.Name(name):
                return values[one_of("variable", name, values)]
            case ast.UnaryOp(operator, operand) if type(operator) in _OPERATORS:
                return _OPERATORS[type(operator)](self._value(operand, values))
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                operands = self._value(left, values), self._value(right, values)
                return _OPERATORS[type(operator)](*operands)
            case ast.Call(ast.Name(name), [argument], []):
                function = _FUNCTIONS[one_of("function", name, _FUNCTIONS)]
                return function(self._value(argument, values))
        raise ValueError(f"{ast.unparse(node)!r} in the formula {self.text!r} is not arithmetic")
