"""Prose is no part of what a checkpoint is keyed by."""

import sys
from types import ModuleType

import pytest

from genopheno.study.fingerprint import Fingerprint

SOURCE = """
PROSE
import dataclasses, typing

class Pair(typing.NamedTuple):
    PROSE
    first: int

@dataclasses.dataclass
class Model:
    PROSE
    def express(self):
        PROSE
        return sorted([Pair(2), Pair(1)], key=None, reverse=REVERSE)

def cell(seed):
    PROSE
    def inner():
        PROSE
        return Model().express() or None
    return inner(), "TEXT"
"""
HOMES = ["__main__", "beside_the_notebooks", "genopheno.plots.new", "genopheno.study.new"]


@pytest.fixture(params=HOMES)
def digest(request, monkeypatch):
    def of(prose, reverse="True", text="a"):
        module = ModuleType(request.param)
        module.__file__ = "beside_the_notebooks.py"
        monkeypatch.setitem(sys.modules, request.param, module)
        source = SOURCE.replace("PROSE", prose).replace("REVERSE", reverse).replace("TEXT", text)
        exec(source, vars(module))
        return Fingerprint(module.cell).digest

    return of


def test_docstrings_and_comments_leave_the_digest_as_it_is(digest):
    assert len({digest(prose) for prose in ["", "# why", '"""One."""', '"""Two\nlines."""']}) == 1


def test_any_other_constant_changes_it(digest):
    assert len({digest(""), digest("", reverse="False"), digest("", text="b")}) == 3


def test_the_name_of_a_keyword_changes_it():
    assert Fingerprint(lambda: dict(a=1)).digest != Fingerprint(lambda: dict(b=1)).digest  # noqa: C408


def test_a_function_whose_result_is_a_docstring_cannot_be_followed():
    def grammar():
        """<e> ::= x"""
        return grammar.__doc__

    with pytest.raises(ValueError, match="grammar reads a docstring"):
        Fingerprint(grammar)


def test_a_lazy_import_is_followed_whether_or_not_it_has_been_used(users_module):
    settings = users_module("settings", "SCALE = 1")
    cell = users_module("later", "lazy import settings\ndef cell(): return settings.SCALE").cell
    before = Fingerprint(cell).digest
    assert cell() == 1 and Fingerprint(cell).digest == before
    settings.SCALE = 2
    assert Fingerprint(cell).digest != before
