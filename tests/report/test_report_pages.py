"""A report as a file: its escaping, its look in a browser, its arguments and its command."""

import base64
import gzip
import io
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote

import matplotlib as mpl
import pandas as pd
import pytest
from reported import (
    analysis_of,
    findings,
    no_plots,  # noqa: F401
    parsed,
    report,
    run,
)

import oddslib as ol
from oddslib.cli import main
from oddslib.report import attachments

FLIP = {"kind": "equity", "hands": ["AsKs", "QdQc"], "board": "Qs7s2d"}
MARKS = [
    "<b>&",
    "<script>alert(1)</script> &amp; \"'",
    "*a* _b_ `c` ~~d~~ $e$ a|b \\",
    "![x](y.png) [a](b) <i>",
    "# one #",
    "1999. - + ---",
    "$(echo a); {{ 7*7 }} %s",
]
# Those that a file's name can hold.
FILE_MARKS = "<b>& *a* [b](c) `d` $(e); 'f' #g %20"
OWN_TAGS = {"h1", "h2", "h3", "h4", "p", "ul", "li", "a", "img", "pre", "code", "strong"}
OWN_TAGS |= {"table", "thead", "tbody", "tr", "th", "td", "html", "head", "meta", "link", "title"}
OWN_TAGS |= {"style", "body", "header", "main", "section", "article", "figure", "div", "footer"}
OWN_TAGS |= {"dl", "dt", "dd", "details", "summary"}


def marked_study(folder, text):
    table = folder / f"{FILE_MARKS}.csv"
    pd.DataFrame({"player1": ["AsKs"], "player2": "QdQc", "board": "Qs7s2d", text: text}).to_csv(
        table, index=False
    )
    night = {"kind": "expected_shots", "players": 2, "beers": [4, 1], "games": 30}
    analyses = {
        "night": night | {"title": text, "description": text, "name": [text, "The Rock"]},
        "spots": {"table": str(table)},
    }
    study = {"title": text, "description": text, "seed": 1, "analyses": analyses}
    ol.run_study(study, folder / FILE_MARKS, progress=False)
    return folder / FILE_MARKS


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("text", MARKS)
def test_marks_stay_text(text, tmp_path):
    folder = marked_study(tmp_path, text)
    other = run(tmp_path / "other", flip=FLIP)
    for name in ("report.html", "report.md"):
        page = report([folder], name)
        assert {tag.name for tag in page.find_all()} <= OWN_TAGS
        assert not page.select("img")
        for tag in ("h1", "h2", "p", "th", "td"):
            assert text in [each.get_text() for each in page.select(tag)], (name, tag)
        assert text in findings(page)[0]
        assert [a.text for a in page.select("a") if a["href"][0] != "#"] == [
            "night.csv",
            "spots.csv",
        ]
        assert f"{FILE_MARKS}.csv" in page.get_text()
        assert f"It is in “{FILE_MARKS}” only." in report([folder, other], name).get_text()


@pytest.mark.usefixtures("no_plots")
def test_a_name_keeps_its_case(tmp_path):
    night = {"kind": "expected_shots", "players": 2, "games": 30, "name": ["The Rock", "bo"]}
    folder = run(tmp_path / "a", a=night | {"sweep": {"beers": [[9, 1], [1, 9]]}})
    told = " ".join(findings(report([folder])))
    assert " The Rock " in told
    assert "the Rock" not in told
    assert "Bo" not in told


@pytest.fixture(scope="module")
def page_path(tmp_path_factory):
    """A page that has been moved away from its results."""
    folder = tmp_path_factory.mktemp("results")
    title = "<b>&" + "Unbroken" * 6
    page = ol.write_report(marked_study(folder, "<b>&"), folder / "report.html", title=title)
    moved = shutil.move(page, tmp_path_factory.mktemp("sent"))
    shutil.rmtree(folder)
    return Path(moved)


def downloads(page):
    files = {
        a["download"]: base64.b64decode(a["href"].partition(",")[2])
        for a in page.select("[download]")
    }
    return {
        name: gzip.decompress(data) if name.endswith(".gz") else data
        for name, data in files.items()
    }


def test_the_page_needs_nothing_from_outside(page_path):
    page = parsed(page_path)
    addresses = [tag[key] for key in ("src", "srcset", "href") for tag in page.select(f"[{key}]")]
    assert {address.partition(";")[0] for address in addresses if address[0] != "#"} == {
        "data:,",
        "data:image/svg+xml",
        "data:text/csv",
    }
    assert not any(mark in page.style.get_text() for mark in ("url(", "@import"))
    assert "://" not in page_path.read_text("utf-8")
    assert "default-src 'none'" in page.select_one("[http-equiv]")["content"]


def test_markdown_has_its_files_beside_it_and_loses_none_of_the_users(tmp_path):
    name, beside = f"{FILE_MARKS}.md", tmp_path / f"{FILE_MARKS}_files"
    report([run(tmp_path / "three", a=FLIP, b=FLIP, c=FLIP)], name)
    mine = {"plot-1.svg": b"a", "table-1.csv": b"b", "plot-3.svg": b"c", "table-3.csv": b"d"}
    for file, data in mine.items():
        (beside / file).write_bytes(data)
    with pytest.warns(UserWarning, match="is kept as"):
        page = report([run(tmp_path / "a", a=FLIP)], name)
    assert [unquote(image["src"]) for image in page.select("img")] == [f"{beside.name}/plot-1.svg"]
    found = {path.name: path.read_bytes() for path in beside.iterdir()}
    assert found.pop("table-1.csv") == (tmp_path / "a" / "a.csv").read_bytes()
    assert found.pop("plot-1.svg").startswith(b"<?xml")
    assert found == {file + ".bak" * ("1" in file): data for file, data in mine.items()}
    report([run(tmp_path / "b", a=FLIP | {"dead": "3c"})], name)
    assert len(list(tmp_path.glob("**/*.bak*"))) == 2


def test_a_plot_never_replaces_an_input_or_the_users_own_picture(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("range.txt").write_text("QQ+")
    Path("link.svg").symlink_to("range.txt")
    assert main(["equity", "AsKs", "range.txt", "--plot", "link.svg"]) == 2
    assert "is an input" in capsys.readouterr().err
    Path("mine.png").write_text("mine")
    for bet in ("50", "60"):
        assert main(["pot-odds", "100", bet, "--plot", "mine.png"]) == 0
    assert [path.read_text() for path in tmp_path.glob("*.bak*")] == ["mine"]


@pytest.mark.parametrize("shape", ["compare/strategy", "expected_shots/hand"])
def test_folders_share_one_plot(shape, tmp_path):
    folders = [run(tmp_path / n, a=analysis_of(shape, n, tmp_path)) for n in ("first", "second")]
    assert [image["alt"] for image in report(folders, "report.md").select("img")] == [
        "Plot: a, by result folder"
    ]


@pytest.mark.usefixtures("no_plots")
def test_a_long_table_is_cut_and_its_data_is_in_the_page(tmp_path, monkeypatch):
    sweep = {"bet": {"from": 1, "to": 500}}
    folder = run(tmp_path / "a", a={"kind": "pot_odds", "pot": 100, "equity": 0.3, "sweep": sweep})
    page = report([folder])
    assert len(page.select("tbody tr")) == 40
    assert "40 of 500 rows" in page.get_text()
    whole = (folder / "a.csv").read_bytes()
    assert downloads(page) == {"a.csv": whole}

    monkeypatch.setattr(attachments, "_ALL_BYTES", 2 * len(whole))
    assert downloads(report([folder])) == {"a.csv.gz": whole}
    monkeypatch.setattr(attachments, "_ALL_BYTES", 9000)
    (part,) = downloads(page := report([folder])).values()
    assert whole.startswith(part)
    assert f"only the first {len(part.splitlines()) - 1} of 500 rows" in page.get_text()


@pytest.mark.usefixtures("no_plots")
def test_results_in_memory(tmp_path):
    flip, call = ol.equity(["AsKs", "QQ+"], trials=500, method="sample"), ol.pot_odds(100, 50)

    def page_on(results):
        return parsed(ol.write_report(results, tmp_path / "report.html"))

    def titles(results):
        return [each.get_text() for each in page_on(results).select("article h2")]

    assert titles([flip, call, call]) == ["Equity", "Pot odds", "Pot odds (2)"]
    assert titles({"The <flip>": flip, 2: call}) == ["The <flip>", "2"]
    assert titles(pd.DataFrame({"mine": [1, 2]})) == ["Result"]
    page = page_on(flip)
    assert findings(page_on(pd.read_csv(io.BytesIO(downloads(page)["Equity.csv"])))) == findings(
        page
    )
    pd.testing.assert_frame_equal(eval(page.pre.text.partition("; ")[2], {"oddslib": ol}), flip)

    folder = run(tmp_path / "a", a=FLIP | {"sweep": {"dead": ["2c", "3s"]}})
    assert findings(page_on(ol.load_results(folder))) == findings(report([folder]))
    for bad in ([flip, folder], {"a": folder}, {}):
        with pytest.raises(ol.InputError, match="only result folders, or only DataFrames"):
            page_on(bad)


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_a_description_keeps_its_paragraphs_and_lists(name, tmp_path):
    study = {"description": "In\nshort.\n\nRules:\n- one\n  more\n- two", "analyses": {"a": FLIP}}
    ol.run_study(study, tmp_path / "a", progress=False)
    texts = [each.get_text() for each in report([tmp_path / "a"], name).select("p, li")]
    assert texts[0] == "In short."
    assert texts[texts.index("Rules:") :][:3] == ["Rules:", "one more", "two"]


def with_sheet(folder, sheet):
    flip = FLIP | {"title": "Flip", "description": "Why.\n## How\nCount to\n3. Then stop."}
    study = {"title": "Guide", "description": "## Terms", "sheet": sheet, "analyses": {"a": flip}}
    ol.run_study(study, folder, progress=False)
    return folder


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_a_guide_has_headings_steps_and_a_closing_sheet(name, tmp_path):
    page = report([with_sheet(tmp_path / "a", "## *Bet*\n1. <b>one\n2. two\nmore")], name)
    headings = [each.get_text() for each in page.select("h2")]
    assert headings == ["Terms", "Flip", "How this was computed", "Guide: the sheet"]
    section, sheet = page.select("h2")[1::2]
    texts = [each.get_text() for each in section.find_all_next(["p", "h3"], limit=3)]
    assert texts == ["Why.", "How", "Count to 3. Then stop."]
    assert sheet.find_next("h3").get_text() == "*Bet*"
    assert [each.get_text() for each in sheet.find_next("ol")("li")] == ["<b>one", "two more"]


@pytest.mark.parametrize(
    "study",
    [{"sheet": 3, "analyses": {"a": FLIP}}, {"analyses": {"a": FLIP | {"description": ["a"]}}}],
)
def test_prose_must_be_text(study, tmp_path):
    with pytest.raises(ol.InputError, match=r"(sheet|analyses\.a\.description) must be text"):
        ol.run_study(study, tmp_path)


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("name", ["README.md", "index.html"])
def test_a_file_of_the_users_own_is_kept_as_a_backup(name, tmp_path, capsys):
    folder, page = run(tmp_path / "a", a=FLIP), tmp_path / name
    command = ["report", str(folder), "--out", str(page)]
    page.write_bytes(b"My own \xff words")
    assert main(command) == 0
    assert f"kept as '{name}.bak'" in capsys.readouterr().err
    assert main(command) == 0
    assert not capsys.readouterr().err
    page.write_bytes(added_to := page.read_bytes().replace(b"How this", b"A remark. How this"))
    with pytest.warns(UserWarning, match=r"\.bak2"):
        ol.write_report(folder, page)
    kept = [path.read_bytes() for path in sorted(tmp_path.glob("*.bak*"))]
    assert kept == [b"My own \xff words", added_to]


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("layout", ["first", "sweep", "rows"])
def test_a_page_shows_none_of_its_authors_folders(layout, tmp_path):
    (home := tmp_path / ("private" if layout == "rows" else "my private home")).mkdir()
    folder = run(home / "results", a=analysis_of("replay", layout, home))
    for results in (folder, ol.load_results(folder), ol.replay(home / "one.phhs")):
        page = parsed(ol.write_report(results, tmp_path / "report.html"))
        assert "one.phhs" in page.get_text()
        assert "private" not in f"{page} {downloads(page)}"


def test_reports_written_at_once_do_not_disturb_each_other(tmp_path):
    result, settings = ol.pot_odds(100, 50), mpl.rcParams.copy()

    def written(number):
        return ol.write_report(result, tmp_path / f"{number % 2}.html").read_bytes()

    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(written, range(3))) == {written(0)}
    assert mpl.rcParams["svg.hashsalt"] == settings["svg.hashsalt"]


def assert_same_tables(first, second):
    assert (first / "a.csv").read_bytes() == (second / "a.csv").read_bytes()


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("name", [f"-{FILE_MARKS}.toml", "two\nlines.toml"])
def test_the_shell_command_reproduces_the_tables(name, tmp_path):
    (tmp_path / name).write_text('[analyses.a]\nkind = "equity"\nhands = ["AK", "QQ+", "random"]')
    ol.run_study(tmp_path / name, tmp_path / "first", trials=700)
    command = report([tmp_path / "first"], "report.md").pre.get_text()
    assert command.strip() == report([tmp_path / "first"]).pre.get_text()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        ["bash", "-c", command], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True
    )
    assert_same_tables(tmp_path / "first", tmp_path / "again")


@pytest.mark.usefixtures("no_plots")
def test_the_command_reads_a_table_in_the_same_encoding(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("note,player1,player2\nтузы,AsAh,KdKc\n", "cp1251")
    ol.run_study("a.csv", "first", encoding="cp1251")
    assert main(report([tmp_path / "first"]).pre.get_text().split()[1:]) == 0
    assert_same_tables(tmp_path / "first", tmp_path / "again")


@pytest.mark.usefixtures("no_plots")
def test_the_python_command_reproduces_the_tables(tmp_path, monkeypatch):
    study = {"analyses": {"a": {"kind": "winning_hands", "sweep": {"players": [2, 3]}}}}
    ol.run_study(study, tmp_path / "first", precision=0.01)
    monkeypatch.chdir(tmp_path / "first")
    exec(report([tmp_path / "first"]).pre.get_text(), {})
    assert_same_tables(tmp_path / "first", tmp_path / "first" / "again")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"results": "missing"}, "'missing' is not a folder"),
        ({"results": "."}, "has no manifest.json"),
        ({"results": []}, "number of result folders"),
        ({"results": ["a"] * 13}, "number of result folders"),
        ({"results": 3}, "a result folder"),
        ({"out": "report.pdf"}, "must end in .html or .md"),
        ({"out": "folder.html"}, "is a folder"),
        ({"out": "missing/report.html"}, "no folder 'missing'"),
        ({"out": None}, "out"),
        ({"title": 3}, "title must be text"),
    ],
)
def test_bad_arguments(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(tmp_path / "a", a=FLIP)
    (tmp_path / "folder.html").mkdir()
    with pytest.raises(ol.InputError, match=message):
        ol.write_report(**{"results": "a"} | arguments)
    assert sorted(os.listdir()) == ["a", "folder.html"]


def test_a_changed_table_is_refused(tmp_path):
    folder = run(tmp_path / "a", a=FLIP)
    (folder / "a.parquet").write_bytes(b"other")
    with pytest.raises(ol.InputError, match="damaged or changed"):
        report([folder])


@pytest.mark.usefixtures("no_plots")
def test_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        run(tmp_path / name, a=FLIP)
    assert main(["report", "a", "b", "--title", "Both"]) == 0
    assert capsys.readouterr().out == "report.html\n"
    assert parsed(tmp_path / "report.html").h1.get_text() == "Both"
    assert main(["report", "c"]) == 2
    assert "'c' is not a folder" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_commands_plot_to_a_file(name, start, tmp_path, capsys):
    assert (
        main(["equity", "AsKs", "QdQc", "--board", "Qs7s2d", "--plot", str(tmp_path / name)]) == 0
    )
    assert "AsKs" in capsys.readouterr().out
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.jpg", "must end in .png"),
        ("", "name of a file"),
        ("no/a.png", "no folder"),
        ("d.png", "is a folder"),
    ],
)
def test_a_bad_plot_path_is_refused_before_any_work(name, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.png").mkdir()
    assert (
        main(["simulate", "tight", "loose", "--hands", "1", "--out", "a.phhs", "--plot", name]) == 2
    )
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out
    assert os.listdir() == ["d.png"]
