"""A notebook's parameters: its defaults, and a YAML file checked against them."""

import ast
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from genopheno.checks import suggest
from genopheno.study.project import StudyError


def read_defaults(notebook: Any, name: str) -> dict[str, Any]:
    """Return the assignments of the cell tagged `parameters`, without running it."""
    cells = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    if len(cells) != 1:
        raise StudyError(f"{name} must have one cell tagged 'parameters', and has {len(cells)}")
    try:
        statements: list[Any] = ast.parse(cells[0].source).body
        return {line.targets[0].id: ast.literal_eval(line.value) for line in statements}
    except SyntaxError, ValueError, AttributeError:
        raise StudyError(f"{name}: each parameter must be written as name = literal") from None


def read_parameters(path: Path, defaults: dict[str, Any]) -> dict[str, Any]:
    """Return the defaults, overridden by a file whose every name and type they must know."""
    if not path.exists():
        raise StudyError(f"{path} is missing: create it, empty if the defaults will do")
    try:
        # YAML 1.2, in which 1e-3 is a number, `no` is text and a repeated key is an error.
        given = YAML(typ="safe", pure=True).load(path.read_bytes())
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or "this is not text in UTF-8"
        raise StudyError(f"{path}{place}: {problem}") from None
    if not isinstance(given, dict | None):
        raise StudyError(f"{path} must be lines of `name: value`, with a space after each colon")
    parameters = dict(defaults)
    for name, value in (given or {}).items():
        if name == "profile":
            raise StudyError(f"{path}: the profile is set by the file's folder: delete this line")
        if name not in defaults:
            raise StudyError(f"{path}: unknown parameter {name!r}: {suggest(name, defaults)}")
        try:
            parameters[name] = _like(defaults[name], value)
        except TypeError as error:
            raise StudyError(
                f"{path}: {name} must be {error}, like {defaults[name]!r}, not {value!r}"
            ) from None
    return parameters


def _like(default: Any, value: Any) -> Any:
    """Return the value in the default's type, or raise TypeError with that type's description."""
    kinds = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
    if isinstance(default, list | tuple):
        if not isinstance(value, list):
            raise TypeError("a list")
        example = next((item for item in default if isinstance(item, float)), [*default, None][0])
        try:
            return [_like(example, item) for item in value]
        except TypeError as error:
            raise TypeError(f"a list, each item {error}") from None
    if default is None or type(value) is type(default):
        return value
    if type(default) is float and type(value) is int:
        return float(value)
    if type(default) is int and type(value) is float and value.is_integer():
        return int(value)
    raise TypeError(kinds.get(type(default), "a mapping"))
