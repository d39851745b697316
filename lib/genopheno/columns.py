"""A user's columns of data, as they enter."""

from typing import Any

import numpy as np
import pandas as pd


def floats(name: str, values: Any) -> np.ndarray:
    """Return a copy in float64, in which whatever is missing or masked is NaN."""
    try:
        if isinstance(values, pd.Series | pd.DataFrame):
            return values.to_numpy(float, copy=True, na_value=np.nan)
        return np.ma.array(values, float, copy=True, subok=False).filled(np.nan)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must hold only numbers: {error}") from None


def aligned(name: str, column: Any, leader_name: str, leader: Any) -> Any:
    """Return a pandas column in the order of another's index. Any other goes by position."""
    if not all(isinstance(one, pd.Series | pd.DataFrame) for one in (column, leader)):
        return column
    if column.index.equals(leader.index):
        return column
    if not column.index.is_unique or not column.index.sort_values().equals(
        leader.index.sort_values()
    ):
        raise ValueError(
            f"{name} and {leader_name} have different indexes, so their rows cannot be matched: "
            f"give them the same labels, once each, or give {name}.to_numpy() to go by position"
        )
    return column.loc[leader.index]
