"""Read a distance matrix as R, pandas, NumPy, scikit-bio or a spreadsheet saves it.

Labels may look like numbers, so a layout is known by where it puts the diagonal. Each possible one
is tried, and a file that fits two is refused.
"""

import csv
import io
import re
from itertools import product, takewhile
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from genopheno.checks import one_of, require_memory
from genopheno.stats.matrices import count_items, upper_triangle

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "-"}


class _Misfit(ValueError):
    """Why a file does not have some layout. The later it fails, the likelier that layout is."""

    def __init__(self, stage: int, message: str) -> None:
        super().__init__(message)
        self.stage = stage


class _Row(NamedTuple):
    line: int
    cells: list[str]  # without the empty ones at its end
    plain: np.ndarray  # the last cells as numbers, read once for all layouts; or else empty


def read_distances(path: str | PathLike[str], *, decimal: str | None = None) -> pd.DataFrame:
    """Return a file's matrix as a square DataFrame, labelled as the file is.

    The file is .npy, or UTF-8 text parted by commas, semicolons, tabs or spaces. It may hold the
    whole matrix, one triangle, or one condensed row or column. `decimal` is "." or ",", and is
    needed only where a number such as 1,234 could be read either way.
    """
    if decimal is not None:
        one_of("decimal", decimal, [".", ","])
    binary = Path(path).suffix.lower() == ".npy"
    cure = "save a sample of the items" + ("" if binary else ", or the matrix as .npy")
    require_memory(Path(path).stat().st_size * (2 if binary else 14), f"reading {path}", cure)
    try:
        if binary:
            table = _unlabelled(np.load(path, allow_pickle=False))
        else:
            table = _read_text(Path(path).read_text(encoding="utf-8-sig"), decimal)
        upper_triangle("the matrix", table.to_numpy(), table.index.tolist())
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text: save it as CSV UTF-8") from None
    except (ValueError, EOFError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
    return table


def _unlabelled(array: np.ndarray) -> pd.DataFrame:
    items = count_items(array.size) if array.ndim == 1 else len(np.atleast_1d(array))
    shapes = [(items, items), (items * (items - 1) // 2,)]
    if array.shape not in shapes or items < 2 or array.dtype.kind not in "biuf":
        raise _Misfit(0, f"{array.shape} values are neither a square of numbers nor its triangle")
    return pd.DataFrame(array if array.ndim == 2 else squareform(array), dtype=float)


def _read_text(text: str, decimal: str | None) -> pd.DataFrame:
    misfits = [_Misfit(-1, "there is no matrix in this file")]
    for delimiter in [mark for mark in "\t;," if mark in text] + [" "]:
        rows = _split(text, delimiter)
        titles = len([*takewhile(lambda row: _may_be_title(row.cells), rows[:5])])
        for skipped in range(min(titles + 1, len(rows))):
            found = []
            for header, labelled in product([False, True], repeat=2):
                try:
                    found.append(_lay_out(rows[skipped:], header, labelled, delimiter, decimal))
                except _Misfit as misfit:
                    misfits.append(misfit)
            if len(found) > 1:
                raise ValueError(
                    f"from line {rows[skipped].line} on, the first row or column could be labels "
                    "or distances: save the whole matrix, with zeros on its diagonal"
                )
            if found:
                return found[0]
    raise max(misfits, key=lambda misfit: misfit.stage)


def _split(text: str, delimiter: str) -> list[_Row]:
    lines = io.StringIO(text if delimiter != " " else re.sub(r"(?m)^ +", "", text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = []
    for cells in reader:
        cells = list(map(str.strip, cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append((reader.line_num, cells))
    margin = min((len([*takewhile(lambda cell: not cell, cells)]) for _, cells in rows), default=0)
    return [_Row(line, cells[margin:], _plain(cells[margin + 1 :])) for line, cells in rows]


def _plain(cells: list[str]) -> np.ndarray:
    try:
        return np.fromiter(map(float, cells), float)
    except ValueError:
        return np.empty(0)


def _may_be_title(cells: list[str]) -> bool:
    return cells[0].startswith(("#", "sep=")) or (len(cells) == 1 and not _is_number(cells[0]))


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[\d.,]*\d[.,]?([eE][-+]?\d+)?", cell))


def _lay_out(
    rows: list[_Row], header: bool, labelled: bool, delimiter: str, decimal: str | None
) -> pd.DataFrame:
    """Return the matrix if the rows have this layout: a line of labels, and a column of them."""
    body = [row._replace(cells=row.cells[labelled:]) for row in rows[header:]]
    items, widths = len(body), {len(row.cells) for row in body}
    if not header and not labelled and (items == 1 or (widths == {1} and items > 2)):
        if not _is_number(body[0].cells[0]):
            raise _Misfit(-1, "this is not a list of distances")
        return _unlabelled(_numbers(body, max(widths), delimiter, decimal).ravel())
    columns = rows[0].cells if header else []
    corner = columns[0] if labelled and len(columns) == items + 1 else None
    columns = columns[corner is not None :]
    names = [row.cells[0] for row in rows[header:]] if labelled else []
    if items < 2 or max(widths) not in (items, items - 1) or (header and len(columns) != items):
        widest = max(body, key=lambda row: len(row.cells), default=rows[0])
        raise _Misfit(
            0 if items > 1 and max(widths) > 1 else -1,
            f"there are {items} rows, but line {widest.line} has {len(widest.cells)} values: "
            "a distance matrix is square, or one triangle of a square",
        )
    for labels in names, columns:
        numbers = [label for label in labels if _is_number(label)]
        if len(numbers) == len(labels) and not all(number.isdecimal() for number in numbers):
            raise _Misfit(-1, "these are distances, not labels")
    if (
        not header
        and sum(not _is_number(c) and c.lower() not in _MISSING for c in body[0].cells) > 1
    ):
        raise _Misfit(-1, "these are labels, not distances")
    if corner is not None and _is_number(corner):
        raise _Misfit(-1, "a corner is not a number")
    if not labelled and not any(
        _is_number(row.cells[0]) or row.cells[0].lower() in _MISSING for row in body
    ):
        raise _Misfit(-1, "these are labels, not distances")
    values = _numbers(body, items, delimiter, decimal)
    index, across = names or columns, columns or names
    for labels in names, columns:
        if len(set(labels)) < len(labels) or "" in labels:
            odd = "" if "" in labels else labels[pd.Index(labels).duplicated().argmax()]
            raise _Misfit(2, f"the label {odd!r} is empty or repeated: give each item its own")
    if set(index) != set(across):
        if index == [*map(str, range(items))] or index == [*map(str, range(1, items + 1))]:
            index = across  # a table's own row numbers
        elif across in (
            [f"{mark}{i}" for i in range(first, items + first)]
            for mark, first in [("V", 1), ("", 0)]
        ):
            across = index
        else:
            odd = min(set(index) - set(across))
            raise _Misfit(2, f"the row {odd!r} has no column: give both the same labels")
    values = values[:, pd.Index(across).get_indexer(index)] if index else values
    return pd.DataFrame(_complete(values, body), index or None, index or None)


def _numbers(body: list[_Row], width: int, delimiter: str, decimal: str | None) -> np.ndarray:
    """Return the rows' values, with NaN where there is none."""
    mark = decimal or _decimal_mark(body, delimiter)
    other = "," if mark == "." else "."
    grouped = re.compile(rf"[1-9]\d{{0,2}}(\{other}\d{{3}})+(\{mark}\d*)?")
    values = np.full((len(body), width), np.nan)
    for place, (line, cells, plain) in enumerate(body):
        if len(plain) and other not in "".join(cells):
            values[place, len(cells) - len(plain) : len(cells)] = plain
            cells = cells[: -len(plain)]
        for column, cell in enumerate(cells):
            try:
                if other in cell and not grouped.fullmatch(cell):
                    raise ValueError
                values[place, column] = float(cell.replace(other, "").replace(mark, "."))
            except ValueError:
                if cell.lower() not in _MISSING:
                    raise _Misfit(1, f"line {line} has {cell!r} where a number should be") from None
    return values


def _decimal_mark(body: list[_Row], delimiter: str) -> str:
    """Return the mark that some number can only be using for its fraction."""
    doubtful = None
    for line, cells, _ in body:
        for cell in cells if re.search("[.,]", "".join(cells)) else []:
            mark = "," if cell.rfind(",") > cell.rfind(".") else "."
            if mark not in cell or not _is_number(cell):
                continue
            if not re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell) or (
                mark == "." and delimiter != ";"
            ):
                return mark if cell.count(mark) == 1 else ",."[mark == ","]
            doubtful = doubtful or (line, cell)
    if doubtful:
        raise _Misfit(
            3,
            f"line {doubtful[0]} has {doubtful[1]}, which could be a fraction or thousands: "
            "save it without separators of thousands, or give decimal='.' or ','",
        )
    return "."


def _complete(values: np.ndarray, body: list[_Row]) -> np.ndarray:
    """Fill in an empty diagonal, and a triangle that is all empty or all zeros."""
    empty, diagonal = np.isnan(values.diagonal()), np.nan_to_num(values.diagonal(), posinf=np.inf)
    if empty.any() and not empty.all():
        raise _Misfit(1, f"line {body[empty.argmax()].line} has no 0 on the diagonal")
    if np.abs(diagonal).max() > 1e-7:
        row = int(np.abs(diagonal).argmax())
        raise _Misfit(
            2,
            f"line {body[row].line} has {diagonal[row]:g} on the diagonal, where a distance is 0 "
            "(save a triangle with its diagonal, and turn similarities into distances)",
        )
    np.fill_diagonal(values, 0)
    for side in values, values.T:
        above = np.triu_indices(len(side), 1)
        if np.isnan(side[above]).all() or not side[above].any():
            side[above] = side.T[above]
    for row, column in np.argwhere(np.isnan(values))[:1]:
        raise _Misfit(
            3, f"line {body[row].line} has no distance in the matrix's column {column + 1}"
        )
    return values
