"""A table that a sweep returns is the table that is stored."""

import csv
import io
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from genopheno.study import tables
from genopheno.study.sweep import Sweep, cells_of, labelled

TEXT = st.text() | st.text("=+-@'\"\t\r\n ,.1x[]") | st.sampled_from(["NA", "010", "null", "True"])
SEVEN_DIGITS = st.floats(width=32).map(lambda number: float(f"{number:.7g}"))
SCALARS = [st.booleans(), st.integers(), st.integers(-(2**63), 2**63), SEVEN_DIGITS, TEXT]
SCALAR = st.one_of(SCALARS)
SHAPES = arrays.array_shapes(max_dims=2, max_side=3) | st.sampled_from([0, 1001])
KINDS = [
    *SCALARS,
    SCALAR,
    st.integers(-(2**54), 2**54) | SEVEN_DIGITS,
    st.tuples(SCALAR, st.tuples(SCALAR)),
    st.lists(SCALAR, max_size=3) | st.dictionaries(TEXT, SCALAR, max_size=2),
    *(arrays.arrays(dtype, SHAPES) for dtype in (bool, np.int32, np.uint64, np.float32, float)),
]


@st.composite
def rows(draw):
    name = TEXT.filter(lambda text: text != "cell" and not set(text) & set("\r\0\ufeff"))
    kinds = draw(st.dictionaries(name, st.sampled_from(KINDS), min_size=1, max_size=3))
    gap = draw(st.sampled_from([st.nothing(), st.none()]))
    row = st.fixed_dictionaries({name: kind | gap for name, kind in kinds.items()})
    return draw(st.lists(row, min_size=1, max_size=4))


def swept(function, grid=None):
    cells = cells_of(grid)
    found = [rows for rows, _ in Sweep("s", function, 1, workers=1).run(cells, None)]
    return tables.as_stored(tables.join([*map(labelled, cells, found, strict=True)]))


def same(sent, back):
    if isinstance(sent, np.ndarray):
        return sent.dtype == back.dtype and np.array_equal(sent, back, equal_nan=True)
    if sent is None or sent != sent:
        return pd.isna(back)
    if isinstance(sent, float):  # pandas reads a decimal to within its last bit or two
        return math.isclose(sent, back, rel_tol=1e-15)
    if type(sent) is int:  # among floats it becomes one, with all its digits
        return type(back) in (int, float) and sent == back
    return repr(sent) == repr(back)


@given(rows())
def test_what_a_sweep_returns_is_what_is_read_back(returned):
    table = swept(lambda cell, seed: returned[cell], {"cell": range(len(returned))})
    assert list(table) == ["cell", *returned[0]]
    for name in returned[0]:
        for row, back in zip(returned, table[name].tolist(), strict=True):
            assert same(row[name], back)
    assert tables.disagreement(table, tables.as_stored(table)) is None


def test_a_long_history_comes_back_whole():
    history = np.linspace(59, 80, 2000)
    table = swept(lambda seed: pd.DataFrame({"history": [history, history[:5]]}))
    assert [row.tolist() for row in table["history"]] == [history.tolist(), history[:5].tolist()]


def test_none_among_numbers_is_a_gap_in_a_column_of_numbers():
    table = swept(lambda x, seed: {"y": x or None}, {"x": [0, 0.5, 2]})
    pd.testing.assert_series_equal(table["y"], pd.Series([np.nan, 0.5, 2], name="y"))


def test_a_tuple_parameter_labels_each_row_whole():
    table = swept(lambda pair, seed: pd.DataFrame({"y": pair}), {"pair": [(1, 2), (4, 6)]})
    assert table["pair"].tolist() == [(1, 2), (1, 2), (4, 6), (4, 6)]


@pytest.mark.parametrize("large", [123456789, 2**62 + 1, 10**30 + 1])
@pytest.mark.parametrize("gap", [{"n": None}, {"n": np.nan}, {"other": 1}])
def test_a_large_integer_beside_a_gap_keeps_its_digits(large, gap):
    table = swept(lambda x, seed: {"n": large} if x else gap, {"x": [0, 1]})
    assert pd.isna(table["n"][0]) and int(table["n"][1]) == large


def test_pandas_own_types_with_gaps_come_back():
    table = pd.DataFrame({"n": [1, None], "b": [None, True]}).astype({"n": "Int64", "b": "boolean"})
    pd.testing.assert_frame_equal(swept(lambda seed: table), table)


def test_a_carriage_return_does_not_split_a_row():
    assert swept(lambda seed: {"text": "a\rb"})["text"].tolist() == ["a\rb"]


def test_a_parameter_that_cannot_be_stored_is_refused_before_any_work():
    with pytest.raises(TypeError, match="column 'x' holds a complex that a table cannot store"):
        cells_of({"x": [1, 2j]})


def test_a_result_that_cannot_be_stored_is_refused_at_the_first_cell():
    calls = []
    with pytest.raises(TypeError, match="column 'y' holds a set"):
        swept(lambda x, seed: calls.append(x) or {"y": {x}}, {"x": range(5)})
    assert calls == [0]


@pytest.mark.parametrize("store", [tables.for_reading, lambda table: swept(lambda seed: table)])
def test_an_index_is_kept_unless_it_only_numbers_the_rows(store):
    frame = pd.DataFrame({"k": [0, 0, 1], "v": [1.0, 3.0, 5.0]})
    assert store(frame.groupby("k").mean()).to_dict("list") == {"k": [0, 1], "v": [2, 5]}
    assert list(store(frame.groupby("k").agg(["min", "max"]))) == ["k", "v min", "v max"]
    assert store(frame.corr())["index"].tolist() == ["k", "v"]
    assert list(store(frame[1:])) == list(store(frame.set_index("k", drop=False))) == ["k", "v"]


def test_a_table_for_reading_shows_other_things_as_text():
    table = pd.DataFrame({"mixed": ["none", 2], "class": pd.cut([1, 3], [0, 2, 4])})
    shown = tables.for_reading(table).to_dict("list")
    assert shown == {"mixed": ["none", "2"], "class": ["(0, 2]", "(2, 4]"]}


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "-A1", "@SUM(A1)", "\t=1"])
def test_a_formula_is_text_to_a_spreadsheet_and_reads_back_unchanged(text):
    table = pd.DataFrame({text: [text]})
    assert list(csv.reader(io.StringIO(tables.to_csv(table).decode()))) == [[f"'{text}"]] * 2
    assert tables.as_stored(table).to_dict("list") == {text: [text]}


def test_a_stored_table_keeps_text_as_text():
    table = pd.DataFrame({"t": ["010", "NA", ""], "f": [1.0, np.nan, np.inf], "i": [1, 2, 2**62]})
    pd.testing.assert_frame_equal(tables.as_stored(table), table)


def test_tables_agree_exactly_on_counts_and_closely_on_floats():
    table = pd.DataFrame({"n": [10**7], "r": [0.5], "a": [np.array([1.0, np.nan])]})
    assert tables.disagreement(table, table.assign(r=0.5000001)) is None
    assert "r is stored as 0.5" in tables.disagreement(table, table.assign(r=0.501))
    assert "n is stored" in tables.disagreement(table, table.assign(n=10**7 + 1))
    assert "a is stored" in tables.disagreement(table, table.assign(a=[np.array([1.0, 2.0])]))
