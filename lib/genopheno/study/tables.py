"""Result tables on disk: CSV at a fixed precision, with the columns' types in the manifest."""

import io

import numpy as np
import pandas as pd


def to_csv(table: pd.DataFrame) -> bytes:
    return table.to_csv(index=False, float_format="%.7g", lineterminator="\n").encode()


def column_types(table: pd.DataFrame) -> dict[str, str]:
    names = {"b": "bool", "i": "int64", "u": "int64", "f": "float64"}
    return {str(name): names.get(kind.kind, "str") for name, kind in table.dtypes.items()}


def from_csv(content: bytes, types: dict[str, str]) -> pd.DataFrame:
    """Read a table, in which text such as "010" or "NA" stays text."""
    gaps = {name: [""] for name, kind in types.items() if kind == "float64"}
    return pd.read_csv(
        io.BytesIO(content),
        dtype=types,
        keep_default_na=False,
        na_values=gaps,
        skip_blank_lines=False,
    )


def as_stored(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table as it reads back, so that a redrawn figure is the same as the first."""
    return from_csv(to_csv(table), column_types(table))


def disagreement(stored: pd.DataFrame, fresh: pd.DataFrame) -> str | None:
    """Describe the first difference, if any. Floats may differ as they do between platforms."""
    if list(stored.columns) != list(fresh.columns) or len(stored) != len(fresh):
        return (
            f"{len(stored)} rows of {list(stored.columns)} are stored, "
            f"but {len(fresh)} of {list(fresh.columns)} were computed"
        )
    for name in stored.columns:
        old, new = stored[name].to_numpy(), fresh[name].to_numpy()
        floats = old.dtype.kind == new.dtype.kind == "f"
        same = np.isclose(old, new, rtol=1e-5, atol=1e-9, equal_nan=True) if floats else old == new
        if not same.all():
            row = same.argmin()
            return f"{name} is stored as {old[row]}, but was computed as {new[row]}"
    return None
