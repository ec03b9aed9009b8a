"""The notebooks as they are saved. `pytest --nbmake notebooks` runs them."""

import ast
import json
import re
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import pytest

import oddslib

FOLDER = Path(__file__).parent.parent / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
MAX_BYTES = 700_000
WRITTEN_REPORT = "friday-study/report.html"
# A closing tag, a URL, a relative path and "bb/100" all have something before the slash.
ABSOLUTE_PATH = re.compile(r"(?<![\w<:/.])/[\w.-]+/[\w.-]|\b[A-Za-z]:\\\w|file://")

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def read(path):
    return json.loads(path.read_text("utf-8"))


def cells(path, kind):
    return [cell for cell in read(path)["cells"] if cell["cell_type"] == kind]


def outputs(path):
    return [output for cell in cells(path, "code") for output in cell["outputs"]]


def text_of(output):
    texts = [text for kind, text in output.get("data", {}).items() if kind.startswith("text/")]
    return "\n".join("".join(text) for text in [output.get("text", ""), *texts])


def run(sources):
    """The names that these cells leave."""
    names = {}
    for cell in sources:
        exec("".join(cell["source"]), names)
    return SimpleNamespace(**names)


def controls_of(stem):
    return run(cells(FOLDER / f"{stem}.ipynb", "code")[:1])


def private_uses(source):
    """Whatever reaches past `import oddslib as ol` and the names in its `__all__`."""
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            private = any(
                alias.name.startswith("oddslib") and (alias.name, alias.asname) != ("oddslib", "ol")
                for alias in node.names
            )
        elif isinstance(node, ast.ImportFrom):
            private = (node.module or "").startswith("oddslib")
        elif isinstance(node, ast.Attribute):
            of_package = isinstance(node.value, ast.Name) and node.value.id == "ol"
            private = node.attr not in oddslib.__all__ if of_package else node.attr.startswith("_")
        else:
            private = False
        if private:
            found.append(ast.unparse(node))
    return found


def test_the_notebooks_sort_in_reading_order():
    assert [path.stem for path in NOTEBOOKS] == [
        "1-tour",
        "2-equity-and-ranges",
        "3-shrinkage",
        "4-strategies",
        "5-drinking-games",
        "6-studies",
        "7-solving",
        "8-leaks",
        "9-reviewing-hands",
    ]


@each_notebook
def test_every_cell_was_run_in_order(path):
    counts = [cell["execution_count"] for cell in cells(path, "code")]
    assert counts
    assert counts == list(range(1, len(counts) + 1))


@each_notebook
def test_outputs_are_saved_and_none_is_an_error_or_warning(path):
    saved = outputs(path)
    assert any("image/png" in output.get("data", {}) for output in saved)
    assert [o for o in saved if o["output_type"] == "error" or o.get("name") == "stderr"] == []
    assert not any("%|" in text_of(output) for output in saved), "a progress bar was left behind"


@each_notebook
def test_only_public_names_are_used(path):
    assert private_uses("\n".join("".join(cell["source"]) for cell in cells(path, "code"))) == []


@each_notebook
def test_no_output_holds_an_absolute_path(path):
    assert ABSOLUTE_PATH.findall("\n".join(map(text_of, outputs(path)))) == []


@each_notebook
def test_the_file_is_small_and_holds_no_timings_or_widget_state(path):
    notebook = read(path)
    assert path.stat().st_size < MAX_BYTES
    assert notebook["metadata"]["kernelspec"]["name"] == "python3"
    assert "widgets" not in notebook["metadata"]
    assert not any("execution" in cell["metadata"] for cell in notebook["cells"])


@each_notebook
def test_links_lead_to_files(path):
    prose = "\n".join("".join(cell["source"]) for cell in cells(path, "markdown"))
    targets = set(re.findall(r"\]\((?!https?:)([^)#]+)", prose)) - {WRITTEN_REPORT}
    assert [target for target in targets if not (FOLDER / target).exists()] == []


@each_notebook
def test_controls_come_first_with_their_code_folded(path):
    for place, cell in enumerate(read(path)["cells"]):
        if "import ipywidgets" in "".join(cell["source"]):
            assert place == 1
            assert cell["metadata"]["jupyter"]["source_hidden"]


@pytest.mark.parametrize(
    "stem", ["2-equity-and-ranges", "3-shrinkage", "5-drinking-games", "9-reviewing-hands"]
)
def test_bad_input_in_any_box_gets_one_sentence_and_no_stale_picture(stem, monkeypatch):
    monkeypatch.chdir(FOLDER)
    monkeypatch.setattr(oddslib, "plot", lambda result: plt.figure(figsize=(1, 1)).gca())
    controls = controls_of(stem)
    named = [*vars(controls).values(), *getattr(controls, "boxes", {}).values()]
    boxes = [each for each in named if isinstance(each, controls.widgets.Text)]
    assert boxes
    for box in dict.fromkeys(boxes):
        before, box.value = box.value, "<i>"
        assert controls.picture.layout.display == "none"
        assert re.fullmatch(r"((?!\. |<).)+\.", controls.message.value), box
        box.value = before
        assert controls.picture.layout.display is None


def test_a_trailing_comma_adds_no_friend(monkeypatch):
    controls, asked = controls_of("5-drinking-games"), []
    plan = oddslib.plan_night
    monkeypatch.setattr(oddslib, "plan_night", lambda x, **more: asked.append(x) or plan(x, **more))
    controls.names.value = "Ann, Bo, Cy, "
    assert asked == [["Ann", "Bo", "Cy"]]
    assert "Play lasts about" in controls.message.value


def test_the_pot_and_bet_boxes_take_cents():
    controls = controls_of("2-equity-and-ranges")
    controls.boxes["pot"].value, controls.boxes["bet"].value = "$22.50", "7.50"
    assert "you need 20.0% of the pot" in controls.message.value
    controls.boxes["bet"].value = "7,50"
    assert "Write the bet as a number" in controls.message.value
    assert controls.picture.layout.display == "none"


def test_the_study_leaves_its_report_to_be_opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(cells(FOLDER / "6-studies.ipynb", "code"))
    plt.close("all")
    assert "Aces against more and more callers" in Path(WRITTEN_REPORT).read_text("utf-8")


@pytest.mark.parametrize(
    "source",
    ["import oddslib.cards", "from oddslib import cards", "ol.cards", "ol.Range('AA')._weights"],
)
def test_a_private_name_would_be_caught(source):
    assert private_uses(source) == [source]


@pytest.mark.parametrize(
    ("text", "is_path"),
    [
        ("PosixPath('/tmp/abc/report.html')", True),
        ("<td>/home/ana/results</td>", True),
        (r"C:\Users\ana", True),
        ("</td></tr> 12 bb/100 at 1/2, see ../docs/games.md or https://example.org/a/b", False),
    ],
)
def test_an_absolute_path_would_be_caught(text, is_path):
    assert bool(ABSOLUTE_PATH.search(text)) == is_path
