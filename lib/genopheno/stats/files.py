"""Read a distance matrix from a file.

Labels may look like numbers, and a title like a label. So every layout is tried, with and without
each line that may be a title, and a file that gives two different matrices is refused.
"""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product, takewhile
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from genopheno.checks import one_of, require_memory
from genopheno.stats.cells import LayoutError, Row, is_number, is_value, new_row, numbers, split
from genopheno.stats.file_layouts import (
    Reader,
    as_grid,
    as_large_square,
    as_list,
    as_pairs,
    unlabelled,
)
from genopheno.stats.matrices import upper_triangle

_MOST_TITLES = 20


def read_distances(path: str | PathLike[str], *, decimal: str | None = None) -> pd.DataFrame:
    r"""Read a distance matrix as R, pandas, NumPy, scikit-bio, PHYLIP or a spreadsheet saves it.

    Parameters
    ----------
    path : str or path
        A .npy file, or UTF-8 text parted by commas, semicolons, tabs or spaces. It may hold the
        whole matrix, one triangle, one condensed row or column, or a row for each pair.
    decimal : {".", ","}, optional
        The decimal mark. It is needed only where a number such as 1,234 could be read either way.

    Returns
    -------
    pandas.DataFrame
        The square matrix, labelled as the file is, ready for `mantel`.

    Raises
    ------
    ValueError
        If the file holds no distance matrix, or could hold two different ones. The message names
        the line at fault.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "trees.csv")
    ...     _ = path.write_text("ash,0\nbirch,0.5,0\ncedar,2,1.25,0\n")
    ...     print(gp.read_distances(path))
           ash  birch  cedar
    ash    0.0   0.50   2.00
    birch  0.5   0.00   1.25
    cedar  2.0   1.25   0.00
    """
    if decimal is not None:
        one_of("decimal", decimal, [".", ","])
    binary = Path(path).suffix.lower() == ".npy"
    cure = "save a sample of the items" + ("" if binary else ", or the matrix as .npy")
    require_memory(Path(path).stat().st_size * (2 if binary else 14), f"reading {path}", cure)
    try:
        if binary:
            table = unlabelled(np.load(path, allow_pickle=False))
        else:
            table = _read_text(Path(path).read_text(encoding="utf-8-sig"), decimal)
        values = upper_triangle("the matrix", table.to_numpy(), table.index.tolist())
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text: save it as CSV UTF-8") from None
    except (ValueError, EOFError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
    return pd.DataFrame(squareform(values), table.index, table.index, copy=False)


def _read_text(text: str, decimal: str | None) -> pd.DataFrame:
    with suppress(ValueError):  # then the slow way finds another layout, or the line at fault
        if decimal != ",":
            return as_large_square(list(filter(str.strip, text.split("\n"))))
    errors = [LayoutError(-1, "there is no matrix in this file")]
    for delimiter in [mark for mark in "\t;," if mark in text] + [" "]:
        read, found = partial(numbers, delimiter=delimiter, decimal=decimal), []
        for reading in _readings(split(text, delimiter), delimiter == " ", read):
            try:
                found.append(reading())
            except LayoutError as error:
                errors.append(error.with_traceback(None))
        for other in found[1:]:
            if not np.array_equal(found[0], other):
                raise ValueError(
                    f"the first row or column could be labels or distances, which makes "
                    f"{len(found[0])} items or {len(other)}: save the whole matrix, with zeros on "
                    "its diagonal"
                )
        if found:
            return found[0]
    raise max(errors, key=lambda error: error.stage)


def _readings(rows: list[Row], spaced: bool, read: Reader) -> Iterator[Callable[[], pd.DataFrame]]:
    """Yield each way to read the rows, those that pass over the fewest lines first."""
    titles = len([*takewhile(lambda row: _may_be_title(row.cells, spaced), rows[:_MOST_TITLES])])
    for rest in (rows[skipped:] for skipped in range(min(titles + 1, len(rows)))):
        yield partial(as_list, rest, read)
        yield partial(as_pairs, rest, read)
        for header, labelled in product([True, False], repeat=2):
            yield partial(as_grid, rest, header, labelled, read)
        if spaced and (joined := _blocks_joined(rest)):
            yield partial(as_grid, joined, True, True, read)
        if len(rest[0].cells) == 1 and rest[0].cells[0].isdecimal() and rest[1:]:
            counted = partial(as_grid, read=read, count=int(rest[0].cells[0]))
            for header, labelled in product([True, False], repeat=2):
                yield partial(counted, rest[1:], header, labelled)
            if spaced and len(joined := _lines_joined(rest[1:])) > 1:
                yield partial(counted, joined, False, True)


def _may_be_title(cells: list[str], spaced: bool) -> bool:
    is_comment = cells[0].startswith(("#", "sep="))
    return is_comment or (not is_value(cells[-1]) and (spaced or len(cells) <= 2))


def _blocks_joined(rows: list[Row]) -> list[Row]:
    """Join the blocks of columns in which R prints a wide matrix, if that is what the rows are."""
    labels = [row.cells[0] for row in rows]
    for size in range(3, len(rows) // 2 + 1):
        repeats = (label == labels[at % size] for at, label in enumerate(labels) if at % size)
        if len(rows) % size == 0 and all(repeats):
            break
    else:
        return []
    lines = [rows[line::size] for line in range(size)]
    header = new_row(rows[0].line, [cell for row in lines[0] for cell in row.cells])
    return [header, *map(_joined, lines[1:])]


def _joined(pieces: list[Row]) -> Row:
    values = [cell for row in pieces for cell in row.cells[1:]]
    return new_row(pieces[0].line, [pieces[0].cells[0], *values])


def _lines_joined(rows: list[Row]) -> list[Row]:
    """Return PHYLIP's rows, which run on over several lines and may have spaces in their labels."""
    joined: list[tuple[int, list[str]]] = []
    for line, cells, _ in rows:
        if joined and is_number(cells[0]) and not cells[0].isdecimal():
            joined[-1][1].extend(cells)
        else:
            words = 1 + len([*takewhile(lambda cell: not is_value(cell), cells[1:])])
            joined.append((line, [" ".join(cells[:words]), *cells[words:]]))
    return [new_row(*row) for row in joined]
