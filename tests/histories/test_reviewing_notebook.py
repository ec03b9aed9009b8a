"""The reviewing notebook, on hands other than its own."""

import json
from pathlib import Path

import matplotlib.pyplot as plt
from pokernow_writer import hand_lines, log_rows, write_log
from site_writer import played_hands

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "9-reviewing-hands.ipynb"


def test_it_takes_the_users_folder_and_answers_bad_input_in_a_sentence(tmp_path, monkeypatch):
    hands = played_hands(20, strategies=["caller", "maniac"], stacks=[20, 20])
    lines = [x for n, hand in enumerate(hands) for x in hand_lines(hand, n, ["<i>Zoë", "Yan"])]
    write_log(tmp_path / "log.csv", log_rows(lines))
    (tmp_path / "damaged.zip").write_bytes(b"PK\3\4")
    cells = json.loads(NOTEBOOK.read_text("utf-8"))["cells"]
    controls, *steps = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    monkeypatch.chdir(NOTEBOOK.parent)
    names = {}
    exec(controls, names)
    names["path"].value = "nowhere"
    assert "No such file" in names["message"].value
    assert names["picture"].layout.display == "none"
    names["path"].value = str(tmp_path)
    assert "In 20 hands played for chips, &lt;i&gt;Zoë made" in names["message"].value
    assert names["picture"].layout.display is None
    names["since"].value = "Friday"
    assert "year first" in names["message"].value
    for step in steps:
        exec(step.replace("hands/larkspur.txt", tmp_path.as_posix()), names)
    plt.close("all")
    assert names["me"] == names["hand"].players[names["hand"].to_act] == "<i>Zoë"
