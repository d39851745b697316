"""Result tables on disk: CSV at a fixed precision, with the columns' types in the manifest.

docs/formats.md lists the types. Each column takes the plainest one that gives its values back.
"""

import io
import json
import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

_PLAIN = {"b": "bool", "i": "int64", "f": "float64"}
_NUMERIC = {*_PLAIN.values(), "Int64", "boolean"}
_ESTIMATE, _POLYNOMIAL = r"[\d.]+(e[+-]\d+)?( \[[-+\d.e, ]+\])?", r"[-+*\d ]*x[-+*\dx ]*"
_FORMULA = re.compile(rf"[=+@\t]|-(?!({_ESTIMATE}|{_POLYNOMIAL})\Z)")
"""How a spreadsheet's formula begins. The theses' own negative texts are left as they are."""
_UNSAFE = re.compile("[\r\0\ufeff\ud800-\udfff]")
"""Characters that do not survive in a CSV file."""


def flat(table: pd.DataFrame, dropping: Iterable[str] = ()) -> pd.DataFrame:
    """Give each column one name, and make columns of the index, unless it only numbers the rows."""
    names = [
        " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)
        for name in table.columns
    ]
    table, index = table.set_axis(names, axis=1), table.index
    if index.names != [None] or index.inferred_type not in ("integer", "empty"):
        for level, name in reversed(list(enumerate(index.names))):
            if name is None:
                name = "index" if index.nlevels == 1 else f"level_{level}"
            column = index.get_level_values(level)
            is_copy = name in names and list(table[name]) == list(column)
            if name not in dropping and not is_copy:
                table.insert(0, str(name), column, allow_duplicates=True)
    for name, repeated in zip(table.columns, table.columns.duplicated(), strict=True):
        if repeated or _UNSAFE.search(name):
            raise ValueError(f"a column is named {name!r}: give each a plain name of its own")
    return table.reset_index(drop=True)


def join(pieces: list[pd.DataFrame]) -> pd.DataFrame:
    """Stack tables. Where their types differ, pandas would turn large integers into floats."""
    alike = all(piece.dtypes.equals(pieces[0].dtypes) for piece in pieces)
    return pd.concat([one if alike else one.astype(object) for one in pieces], ignore_index=True)


def for_reading(table: pd.DataFrame) -> pd.DataFrame:
    """Make text of each column that holds neither numbers nor arrays, as a printed table would."""
    table = flat(table)
    for name, column in table.items():
        with suppress(TypeError):
            if (kind := _kind(column)) in _NUMERIC or kind.endswith("[]"):
                continue
        table[name] = ["" if _is_gap(value) else str(value) for value in column]
    return table


def column_types(table: pd.DataFrame) -> dict[str, str]:
    """Name each column's type, or raise TypeError if its values could not be read back."""
    return {str(name): _kind(column) for name, column in table.items()}


def _kind(column: pd.Series) -> str:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in _PLAIN:
        return _PLAIN[column.dtype.kind]
    values = [_native(value) for value in column if not _is_gap(value)]
    kinds, gaps = set(map(type, values)), len(values) < len(column)
    largest = max((abs(value) for value in values if type(value) is int), default=0)
    if not len(column):
        return "str"
    if kinds == {bool}:
        return "boolean" if gaps else "bool"
    if kinds == {int} and largest < 2**63:
        if not gaps:
            return "int64"
        if largest > 2**53 or column.dtype.kind in "iu":
            return "Int64"
    if kinds <= {int, float} and largest <= 2**53:
        return "float64"
    if kinds == {str} and not any(map(_UNSAFE.search, values)):
        return "text" if gaps or any(map(_FORMULA.match, values)) else "str"
    if kinds == {np.ndarray} and all(value.dtype.kind in "biuf" for value in values):
        return f"{np.result_type(*{value.dtype for value in values}).name}[]"
    sequence = tuple if any(isinstance(value, tuple) for value in values) else list
    for value in values:
        _require_json(value, sequence, column.name)
    return "tuple" if sequence is tuple else "json"


def _require_json(value: Any, sequence: type[Any], name: Any) -> None:
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        value = sequence(value.values())
    if isinstance(value, sequence):
        for item in value:
            _require_json(_native(item), sequence, name)
    elif not isinstance(value, int | float | str | None):
        raise TypeError(
            f"column {name!r} holds a {type(value).__name__} that a table cannot store: give it "
            "numbers, text, arrays of numbers, or else only lists or only tuples"
        )


def _native(value: Any) -> Any:
    if isinstance(value, str):
        return str(value)
    return value.item() if isinstance(value, np.number | np.bool_) else value


def _is_gap(value: Any) -> bool:
    return bool(pd.api.types.is_scalar(value) and pd.isna(value))


def to_csv(table: pd.DataFrame) -> bytes:
    columns = {
        name: ["" if _is_gap(value) else _write(value, kind) for value in table[name].tolist()]
        for name, kind in column_types(table).items()
    }
    header = [_escape(name) if name else name for name in columns]
    return pd.DataFrame(columns).to_csv(index=False, header=header, lineterminator="\n").encode()


def _write(value: Any, kind: str) -> str:
    if kind == "float64":
        is_count = 1e7 <= abs(value) <= 2**53 and value == int(value)
        return str(int(value)) if is_count else f"{value:.7g}"
    if kind == "text":
        return _escape(value)
    if kind in _NUMERIC or kind == "str":
        return str(value)
    return json.dumps(value, default=lambda array: array.tolist())


def _escape(text: str) -> str:
    """Put first the apostrophe that tells a spreadsheet, and us, that the rest is text."""
    return f"'{text}" if text[:1] in ("", "'") or _FORMULA.match(text) else text


def from_csv(content: bytes, types: Mapping[str, str]) -> pd.DataFrame:
    """Read a table, in which text such as "010" or "NA" stays text."""
    direct = {name: kind for name, kind in types.items() if kind in {*_PLAIN.values(), "str"}}
    table = pd.read_csv(
        io.BytesIO(content),
        header=0,
        names=list(types),
        dtype=dict.fromkeys(types, "str") | direct,
        keep_default_na=False,
        na_values={name: [""] for name, kind in types.items() if kind == "float64"},
        skip_blank_lines=False,
    )
    for name, kind in types.items():
        if name not in direct:
            values = [_read(text, kind) if text else None for text in table[name]]
            table[name] = pd.Series(values, dtype=kind if kind in _NUMERIC else object)
    return table


def _read(text: str, kind: str) -> Any:
    if kind == "text":
        return text.removeprefix("'")
    if kind == "boolean":
        return text == "True"
    if kind.endswith("[]"):
        return np.array(json.loads(text), kind.removesuffix("[]"))
    return _as_tuples(json.loads(text)) if kind == "tuple" else json.loads(text)


def _as_tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_tuples(item) for key, item in value.items()}
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


def as_stored(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table as it reads back."""
    return from_csv(to_csv(table), column_types(table))


def disagreement(stored: pd.DataFrame, fresh: pd.DataFrame) -> str | None:
    """Describe the first difference, if any. Floats may differ as they do between platforms."""
    if list(stored.columns) != list(fresh.columns) or len(stored) != len(fresh):
        return (
            f"{len(stored)} rows of {list(stored.columns)} are stored, "
            f"but {len(fresh)} of {list(fresh.columns)} were computed"
        )
    for name in stored.columns:
        for old, new in zip(stored[name], fresh[name], strict=True):
            if not agree(old, new, 1e-5):
                return f"{name} is stored as {old}, but was computed as {new}"
    return None


def agree(old: Any, new: Any, tolerance: float = 0) -> bool:
    """Say whether two values of a table are the same, with a relative tolerance for floats."""
    old, new = (x.tolist() if isinstance(x, np.ndarray | np.generic) else x for x in (old, new))
    if _is_gap(old) or _is_gap(new):
        return _is_gap(old) and _is_gap(new)
    if isinstance(old, dict) and isinstance(new, dict):
        old, new = sorted(old.items()), sorted(new.items())
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return len(old) == len(new) and all(
            agree(*both, tolerance) for both in zip(old, new, strict=True)
        )
    if {type(old), type(new)} in ({float}, {int, float}):
        return math.isclose(old, new, rel_tol=tolerance, abs_tol=tolerance / 1e4)
    return bool(old == new)
