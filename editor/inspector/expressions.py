"""Evaluates the arithmetic that users type into number fields, such as 1,5 or 2*3 or 360/8."""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any

_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def evaluate(text: str) -> float | None:
    """Returns the result, or None unless the text is plain arithmetic with a finite result."""
    source = text.strip().replace(",", ".").replace("−", "-")
    source = re.sub(r"(?<![\d.])0+(?=\d)", "", source)  # Python rejects leading zeros
    try:
        value = _evaluate_node(ast.parse(source, mode="eval").body) if len(source) < 200 else math.nan
    except (SyntaxError, ValueError, ArithmeticError):
        return None
    return value if math.isfinite(value) else None


def _evaluate_node(node: Any) -> float:
    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            return float(number)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_evaluate_node(left), _evaluate_node(right))
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_evaluate_node(operand))
    return math.nan
