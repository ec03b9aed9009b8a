import json
from pathlib import Path
from types import SimpleNamespace

import pytest

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "3-shrinkage.ipynb"


@pytest.fixture(scope="module")
def controls():
    names = {}
    exec("".join(json.loads(NOTEBOOK.read_text("utf-8"))["cells"][1]["source"]), names)
    return SimpleNamespace(**names)


def test_the_controls_answer_for_the_table_that_is_chosen(controls):
    assert "Against 1 opponent, throw 9♦." in controls.message.value
    controls.opponents.value = 4
    assert "Against 4 opponents, throw 3♣." in controls.message.value
