"""Slow, obvious versions of what the kernels compute."""

import math

import genopheno as gp

ARITHMETIC = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: 1.0 if abs(b) <= 1e-9 else a / b,
    "min": min,
    "max": max,
    "aq": lambda a, b: a / math.sqrt(1 + b * b),
    "neg": lambda a: -a,
    "abs": abs,
    "inv": lambda a: 1.0 if abs(a) <= 1e-9 else 1 / a,
    "sqrt": lambda a: math.sqrt(abs(a)),
    "log": lambda a: 0.0 if abs(a) <= 1e-9 else math.log(abs(a)),
    "exp": math.exp,
    "sin": math.sin,
    "cos": math.cos,
    "tanh": math.tanh,
    "tan": math.tan,
    "plog": lambda a: math.log(1 + abs(a)),
}


def thesis_cgp(nodes=10, rate=0.15):
    return gp.CGP(nodes, ["x", "1"], ["+", "-", "*", "/"], rate)


def run_prefix(text, **variables):
    """Evaluate a prefix expression, spaced or not."""
    tokens = iter(text.split() if " " in text or len(text) == 0 else _split(text, variables))

    def value():
        token = next(tokens)
        if token not in ARITHMETIC:
            return variables[token] if token in variables else float(token)
        binary = token in ("+", "-", "*", "/", "min", "max", "aq")
        return ARITHMETIC[token](*[value() for _ in range(1 + binary)])

    return value()


def _split(text, variables):
    return [text] if text in variables else list(text)
