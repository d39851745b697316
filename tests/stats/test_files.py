import numpy as np
import pytest

import genopheno as gp

SQUARE = [[0, 0.5, 2], [0.5, 0, 1.25], [2, 1.25, 0]]
NAMES, NUMBERS, NONE = ["a", "b c", "NA"], ["18", "07", "3"], [0, 1, 2]


def read(tmp_path, text, **options):
    (tmp_path / "m.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return gp.read_distances(tmp_path / "m.csv", **options)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (",18,07,3\n18,0.0,0.5,2.0\n07,0.5,0.0,1.25\n3,2.0,1.25,0.0\n", NUMBERS),  # pandas
        ('"";"18";"07";"3"\n"18";0;0,5;2\n"07";0,5;0;1,25\n"3";2;1,25;0\n', NUMBERS),  # write.csv2
        ('"a" "b c" "NA"\n"a" 0 0.5 2\n"b c" 0.5 0 1.25\n"NA" 2 1.25 0\n', NAMES),  # write.table
        ("\t18\t07\t3\n18\t0\t.5\t2\n07\t.5\t0\t1.25\n3\t2\t1.25\t0\n", NUMBERS),  # scikit-bio
        ("# made by hand\n 0e0  5e-1 2\n 0.5 0 1.25\n 2 1.25 0\n", NONE),
        (
            "\ufeffDistances,,,\r\n,,,\r\nid,a,b c,NA,\r\n"
            "a,0,.5,2,\r\nb c,.5,0,1.25,\r\nNA,2,1.25,0,\r\n,,,\r\n",
            NAMES,
        ),
        ("a,b c,NA\n0,.5,2\n.5,0,1.25\n2,1.25,0\n", NAMES),
        ("a,0,.5,2\nb c,.5,0,1.25\nNA,2,1.25,0\n", NAMES),
        (",NA,a,b c\na,2,0,.5\nb c,1.25,.5,0\nNA,0,2,1.25\n", NAMES),
        (",a,b c,NA\na,,,\nb c,.5,,\nNA,2,1.25,\n", NAMES),
        (",a,b c,NA\na,0,.5,2\nb c,NA,0,1.25\nNA,NA,NA,0\n", NAMES),
        ("0,0,0\n.5,0,0\n2,1.25,0\n", NONE),
        ("0\n.5 0\n2 1.25 0\n", NONE),
        ("0.5\n2\n1.25\n", NONE),
    ],
)
def test_each_way_of_saving_gives_the_same_matrix(tmp_path, text, labels):
    table = read(tmp_path, text)
    assert table.to_numpy().tolist() == SQUARE
    assert table.index.tolist() == table.columns.tolist() == labels


def test_npy_is_square_or_condensed(tmp_path):
    for array in SQUARE, [0.5, 2, 1.25]:
        np.save(tmp_path / "m.npy", array)
        assert gp.read_distances(tmp_path / "m.npy").to_numpy().tolist() == SQUARE


def test_a_doubtful_mark_is_refused_until_it_is_named(tmp_path):
    text = "0;1,234;5\n1,234;0;7\n5;7;0\n"
    with pytest.raises(ValueError, match="line 1 has 1,234, which could be"):
        read(tmp_path, text)
    assert [read(tmp_path, text, decimal=mark).iloc[0, 1] for mark in ".,"] == [1234, 1.234]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no matrix"),
        ("0,1.5,2.5\n1.5,0,x\n2.5,3,0\n", "line 2 has 'x'"),
        ("0,1.5,2.5\n1.5,0,\n2.5,3,0\n", "line 2 has no distance"),
        ("0,1.5,2.5\n1.5,0,3\n2.5,4,0\n", "not symmetric"),
        ("1,.5,.2\n.5,1,.3\n.2,.3,1\n", "on the diagonal"),
        (",a,a,b\na,0,1,2\na,1,0,3\nb,2,3,0\n", "'a' is empty or repeated"),
        (",a,b,c\na,0,1,2\nb,1,0,3\nd,2,3,0\n", "'d' has no column"),
        ("a,b,1.5\na,c,2\nb,c,3\na,d,1\nb,d,1\nc,d,1\n", "is square"),
        (",1,2\n1,,3\n2,3,\n", "could be labels or distances"),
        ("0,1\n1,0\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_or_ambiguous_file_is_named_with_its_cause(tmp_path, text, message):
    with pytest.raises(ValueError, match=f"m.csv.*{message}"):
        read(tmp_path, text)
