import pytest

import genopheno as gp
from genopheno.representations.actions import read_actions


def test_genes_spell_forward_left_and_right():
    assert gp.ActionString(4).express([0, 0, 1, 2]) == "FFLR"


def test_a_text_reads_back_as_its_genes():
    text = "FRLLF" * 5
    assert gp.ActionString(25).express(read_actions(text)) == text


def test_an_unknown_action_is_named_with_its_place():
    with pytest.raises(ValueError, match="action 2 is 'x'"):
        read_actions("FLxR")
