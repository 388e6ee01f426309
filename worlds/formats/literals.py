"""Turns JSON, or data written in Python, into plain values. Nothing is ever run."""

import ast
import json
import re
import textwrap
import warnings
from typing import Any

from ..errors import InputError, shown

MAX_PYTHON = 2_000_000
"""Characters. A syntax tree takes hundreds of times the memory of its text."""
SLASH_COMMENT = re.compile(r"^[ \t]*+//.*", re.MULTILINE)
WRAPPERS = ("array", "asarray", "matrix", "tensor", "float", "int", "uint", "bool", "str")
CONSTANTS = {"true": True, "false": False, "null": None, "True_": True, "False_": False}
CONSTANTS |= {"nan": float("nan"), "inf": float("inf")}


def parse_literal(text: str) -> Any:  # noqa: ANN401
    """Several assignments, as in `P = ...` and `R = ...`, make a dictionary."""
    text = SLASH_COMMENT.sub("", text) if "//" in text else text
    try:
        try:
            return json.loads(text, object_pairs_hook=_dictionary)
        except json.JSONDecodeError as error:
            if len(text) > MAX_PYTHON:
                limit = "Python syntax is read only up to 2 MB"
                raise InputError(f"line {error.lineno}: not JSON ({error.msg}); {limit}") from None
        with warnings.catch_warnings(action="ignore"):
            return _module(ast.parse(textwrap.dedent(text).lstrip(" ")))
    except SyntaxError as error:
        raise InputError(f"line {error.lineno}: neither JSON nor Python: {error.msg}") from None
    except RecursionError, MemoryError:  # the parser's own stack overflows as a MemoryError
        raise InputError("the data nests too deeply") from None
    except InputError:
        raise
    except ValueError, OverflowError:
        raise InputError("a number has too many digits") from None


def _dictionary(pairs: list[tuple]) -> dict:
    made = {}
    for key, value in pairs:
        if isinstance(key, list | dict):
            raise InputError(f"{shown(key)} cannot be a key")
        if key in made:
            raise InputError(f"{shown(key)} is given twice")
        made[key] = value
    return made


def _module(module: ast.Module) -> object:
    pairs = []
    for statement in module.body:
        match statement:
            case ast.Import() | ast.ImportFrom():
                continue
            case (
                ast.Assign(targets=[name], value=value)
                | ast.AnnAssign(target=name, value=ast.expr() as value)
            ):
                pairs.append((ast.unparse(name).rpartition(".")[2], _value(value)))
            case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
                continue
            case ast.Expr(value=value):
                pairs.append(("", _value(value)))
            case _:
                raise _not_data(statement)
    return pairs[0][1] if len(pairs) == 1 else _dictionary(pairs)


def _value(node: ast.expr) -> Any:  # noqa: ANN401
    match node:
        case ast.Constant(value=str() | int() | float() | None as value):
            return value
        case ast.List(elts=items):
            return [_value(item) for item in items]
        case ast.Tuple(elts=items):
            return tuple(_value(item) for item in items)
        case ast.Dict(keys=keys, values=values) if None not in keys:
            pairs = zip(filter(None, keys), values, strict=True)
            return _dictionary([(_key(key), _value(value)) for key, value in pairs])
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return _number(operand) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left=left, op=ast.Div(), right=right) if divisor := _number(right):
            return _number(left) / divisor
        case ast.Name(id=name) | ast.Attribute(attr=name) if name in CONSTANTS:
            return CONSTANTS[name]
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[inner, *_]) if (
            name.rstrip("0123456789_") in WRAPPERS
        ):
            return _value(inner)
    raise _not_data(node)


def _key(node: ast.expr) -> object:
    key = _value(node)
    return ",".join(map(str, key)) if isinstance(key, tuple) else key


def _number(node: ast.expr) -> float:
    if not isinstance(value := _value(node), int | float):
        raise _not_data(node)
    return value


def _not_data(node: ast.expr | ast.stmt) -> InputError:
    fix = "code is never run, so print the value and give that"
    return InputError(f"line {node.lineno}: {shown(ast.unparse(node))} is not plain data; {fix}")
