"""Reports on a screen of 390 by 844 pixels, in Chromium and in Firefox."""

import base64
import io
import re

import pytest
from pypdf import PdfReader
from reported import run

import oddslib as ol

MARKED = "<b>&"
SHEET = "\n\n".join(["## Rule\n" + "- Bet when you have the best hand at the table.\n" * 6] * 10)
MEASURE = """
const all = (tags) => [...document.querySelectorAll(tags)];
const box = (element) => element.getBoundingClientRect();
const answer = box(document.querySelector("#answer"));
all("details").forEach((each) => (each.open = true));
const differences = all("thead th").filter((each) => each.innerText === "Difference");
const beyondTheirTables = differences.map((x) => box(x).right - box(x.closest(".grid")).right);
all(".grid").forEach((each) => (each.scrollLeft = 9999));
return {
  width: innerWidth,
  answer: answer.bottom,
  firstLine: box(document.querySelector("#answer li p")).bottom,
  edge: Math.max(
    document.documentElement.scrollWidth, ...all("body *:not(.grid *)").map((x) => box(x).right)),
  images: all("img").map((image) => [image.currentSrc, image.naturalWidth && box(image).width]),
  names: all("tbody th").map((cell) => cell.textContent),
  bold: all("b").length,
  differences: beyondTheirTables,
  tables: all(".grid").map((each) => ({
    scrolled: each.scrollLeft > 0,
    hidden: each.scrollHeight - each.clientHeight,
    name: box(each.querySelector("tbody th")).left - box(each).left,
  })),
};"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    night = {"kind": "expected_shots", "players": 2, "name": [MARKED, "The Rock"], "games": 60}
    flip = {"kind": "equity", "hands": ["AsKs", "QdQc"]}
    title = MARKED + "Unbroken" * 6
    studies = [
        run(
            folder / name, title=title, night=night | {"beers": beers}, flip=flip | {"board": board}
        )
        for name, beers, board in [("before", [4, 1], "Qs7s2d"), ("after", [1, 3], "Ah7s2d")]
    ]
    return {
        "one study": ol.write_report(studies[0], folder / "one.html").as_uri(),
        "side by side": ol.write_report(studies, folder / "both.html").as_uri(),
    }


def smallest_text(address, pixels):
    """The size in pixels of the smallest letters in a plot that is shown this wide."""
    drawing = base64.b64decode(address.partition(",")[2]).decode()
    points = float(re.search(r'width="([\d.]+)pt"', drawing)[1])
    # matplotlib draws letters of 100 points, scaled down.
    sizes = re.findall(r"<g [^>]*scale\(([\d.]+) -", drawing)
    return 100 * min(map(float, sizes)) * pixels / points


@pytest.mark.parametrize("name", ["one study", "side by side"])
def test_a_page_fits_the_screen_and_can_be_read(phone, pages, name):
    phone.get(pages[name])
    seen = phone.execute_script(MEASURE)
    assert seen["edge"] <= seen["width"] == 390
    assert seen["answer" if name == "one study" else "firstLine"] <= 844
    assert len(seen["images"]) >= 3
    assert min(smallest_text(*image) for image in seen["images"]) >= 10
    assert MARKED in seen["names"]
    assert seen["bold"] == 0
    # The differences need no scrolling, and a row's name stays in view while its table scrolls.
    assert len(seen["differences"]) == 2 * (name == "side by side")
    assert all(beyond <= 1 for beyond in seen["differences"])
    assert any(table["scrolled"] for table in seen["tables"])
    for table in seen["tables"]:
        assert (table["hidden"], table["name"]) == (0, pytest.approx(0, abs=1))


def test_a_sheet_prints_on_a_page_of_its_own_or_alone(phone, tmp_path):
    flip = {"kind": "equity", "hands": ["AsKs", "QdQc"], "board": "Qs7s2d"}
    ol.run_study({"title": "Guide", "sheet": SHEET, "analyses": {"a": flip}}, tmp_path / "a")
    phone.get(ol.write_report(tmp_path / "a", tmp_path / "a.html").as_uri())

    def printed_pages():
        return len(PdfReader(io.BytesIO(base64.b64decode(phone.print_page()))).pages)

    assert printed_pages() == 2
    phone.find_element("css selector", "#sheet label").click()
    assert printed_pages() == 1
