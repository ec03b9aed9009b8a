"""An analysis that is declared in one file is served everywhere, and by its declaration alone."""

from dataclasses import replace
from typing import Annotated

import numpy as np
import pandas as pd
import plotted
import pytest
from plotted import drawn, kinds_for, legend, prose, row_names, whiskers
from reported import findings, parsed, report, run

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES, analysis, declared_shapes
from oddslib.analysis.jobs import Answer, Job
from oddslib.analysis.results import Plot, Quantity, Shape
from oddslib.cli import main
from oddslib.describing.findings import findings_of, table_in_attrs
from oddslib.describing.result import Result
from oddslib.options import Option

PLAIN = Shape(
    "toy",
    rows=("action",),
    estimates={"profit": Quantity("Beans won", noun="profit", unit="beans", signed=True)},
    display={"action": "", "profit": "+.1f", "stderr": ".1f"},
)


def draw_stems(canvas, result):
    canvas.title = "Stems"
    canvas.ax.stem(result.numbers("profit"))


FULL = replace(
    PLAIN,
    plots=[Plot("stems", draw_stems, ("profit",))],
    findings=lambda result: [f"Always {result.texts('action')[0]}."],
    notes=lambda result: [f"This assumes a stake of {result.inputs['stake']}."],
    terms={"stake": "A stake is counted in beans."},
    remarks=[table_in_attrs("rivals", "Rivals", {"name": ""})],
    faults=lambda result: ["One bean was bad."],
)


@pytest.fixture
def toy(request):
    shape = getattr(request, "param", PLAIN)

    @analysis(
        command="toy",
        subject="Toys",
        games="any game",
        examples=["--stake 2"],
        results=shape,
    )
    def toy(stake: Annotated[float, Option("The stake.", float)] = 1) -> Job:
        """What each action wins."""
        profit = stake * np.array([20.0, -10.0])
        columns = {"action": ["stay", "go"], "profit": profit, "stderr": 0.25}
        columns |= {"ci_low": profit - 0.5, "ci_high": profit + 0.5, "method": "sample"}
        return Job(lambda _: Answer(columns, shape, seed=1, rivals=[{"name": "Ann"}]))

    yield toy
    del ANALYSES["toy"]


def test_three_fields_give_a_command_a_plot_a_study_and_a_report(toy, tmp_path, capsys):
    assert main(["toy", "--stake", "2"]) == 0
    assert capsys.readouterr().out.splitlines()[:2] == [
        "action  profit  stderr    95% interval",
        "stay     +40.0     0.2    39.5 to 40.5",
    ]
    for frame in (toy(), pd.DataFrame(toy().to_dict())):
        ax = drawn(frame)
        assert (ax.get_title("left"), row_names(ax)) == ("Beans won", ["stay", "go"])
        np.testing.assert_allclose(whiskers(ax), frame[["ci_low", "ci_high"]])

    folder = run(tmp_path / "a", a={"kind": "toy", "sweep": {"stake": [1, 2, 3]}})
    assert legend(drawn(ol.load_results(folder)["a"])) == ["stay", "go"]
    page = report([folder], "report.md")
    assert findings(page)[1] == (
        "With stake set to 1: “stay” has the highest profit, about +20 beans, ahead of “go” by "
        "about 30 beans."
    )
    assert findings(page)[0] == (
        "For “stay”, the profit runs from about +20 beans with stake set to 1 to about +60 beans "
        "with stake set to 3."
    )
    assert (len(page.select("img")), len(page.select("tbody tr"))) == (1, 6)


@pytest.mark.parametrize("toy", [FULL], indirect=True)
def test_a_shape_brings_its_own_plot_findings_notes_tables_and_faults(toy, tmp_path, capsys):
    assert main(["toy"]) == 2
    out, errors = capsys.readouterr()
    assert out.endswith(
        "\nRivals:\nname\nAnn\n\nThis assumes a stake of 1.\nSampled with seed 1.\n"
    )
    assert errors == "oddslib: One bean was bad.\n"
    assert kinds_for(toy()) == ["stems", "intervals"]
    assert drawn(toy(), "stems").get_title("left") == "Stems"
    page = parsed(ol.write_report(toy(), tmp_path / "report.html"))
    assert " ".join(page.select_one("#answer").get_text().split()) == (
        "Always stay. This assumes a stake of 1. A stake is counted in beans."
    )


def with_extra_columns(frame):
    extras = [name for name in ("note", "point", "value", "seat") if name not in frame]
    wider = pd.concat([frame, pd.DataFrame(77.375, frame.index, extras)], axis=1)
    wider.attrs = frame.attrs
    return wider


@pytest.mark.parametrize("shape", plotted.SHAPES)
def test_extra_columns_change_neither_the_shape_nor_the_findings(shape):
    frame = plotted.result(shape)
    plain, wider = Result.read(frame), with_extra_columns(frame)
    assert Result.read(wider).shape is plain.shape
    assert kinds_for(wider) == kinds_for(frame)
    assert findings_of(Result.read(wider)) == findings_of(plain)
    assert frame.attrs.get("shape", plain.shape.name) == plain.shape.name


@pytest.mark.parametrize("shape", plotted.SHAPES)
def test_a_frame_without_attrs_is_read_by_its_columns(shape):
    frame = plotted.result(shape)
    plain, bare = Result.read(frame), Result.read(frame, attrs={})
    assert (bare.row_labels, bare.headline) == (plain.row_labels, plain.headline)
    assert Result.read(frame, attrs={**frame.attrs, "shape": None}).shape is plain.shape


@pytest.mark.parametrize("by", ["street", "position", "action"])
def test_a_breakdown_without_attrs_is_not_taken_for_its_total(by):
    frame = ol.best_response("loose", by=by, deals=200, hands=20, seed=1)
    assert Result.read(frame, attrs={}).shape is Result.read(frame).shape


def test_a_stray_frame_is_drawn_plainly():
    frame = pd.DataFrame({"player": ["Ann", "Bob"], "value": [1.0, 2.0], "stderr": 0.1})
    assert not Result.read(frame).shape.name
    assert row_names(drawn(frame)) == ["Ann", "Bob"]
    assert row_names(drawn(frame.drop(columns="stderr"), y="value")) == ["Ann", "Bob"]


@pytest.mark.parametrize(
    "columns", [{"value": [1.5, 2.0]}, {"value": [1, 2]}, {"seat": [0, 1], "value": [1.5, 2.0]}]
)
def test_a_stray_frame_with_no_errors_is_drawn_by_its_numbers(columns):
    ax = drawn(pd.DataFrame({"player": ["Ann", "Bob"], **columns}))
    assert (ax.get_title("left"), row_names(ax)) == ("Value", ["Ann", "Bob"])


def test_no_two_shapes_share_a_name():
    shapes = {id(shape): shape for each in declared_shapes().values() for shape in each}
    assert len({shape.name for shape in shapes.values()} - {""}) == len(shapes)


@pytest.mark.parametrize("shape", ["compare", "equity"])
def test_extra_columns_change_neither_the_plot_nor_the_report(shape, tmp_path):
    frames = plotted.result(shape), with_extra_columns(plotted.result(shape))
    assert prose(drawn(frames[0])) == prose(drawn(frames[1]))
    seen = []
    for frame in frames:
        page = ol.write_report(frame, tmp_path / "report.md")
        seen.append(
            (parsed(page).get_text(), (tmp_path / "report_files" / "plot-1.svg").read_bytes())
        )
    assert seen[0] == seen[1]
