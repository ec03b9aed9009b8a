"""Finding hands in files, folders and zip files, and going on past those that are bad."""

import gzip
import json
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from site_hands import ALL_IN, BOARD, GG, STARS, hand, replayed

import oddslib as ol
from oddslib.cli import main
from oddslib.errors import protecting_inputs
from oddslib.histories import formats, phh, sites, sources
from oddslib.histories.replaying import play
from oddslib.outputs import output_path

PHH = """variant = "NT"
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [100, 100]
actions = ["d dh p1 ????", "d dh p2 AsKs", "p2 cbr 80.5", "p1 cc", "d db 2c7h9d", "p1 f"]
"""
OTHER_SITE = """Winamax Poker - CashGame - HandId: #1-2-3 - Holdem no limit (0.01€/0.02€)
Table: 'Oak' 5-max (real money) Seat #1 is the button
Seat 1: Ada (2€)
Seat 2: Bo (2€)
Ada posts small blind 0.01€
"""


def numbered(*numbers):
    return "".join(hand(heading=STARS.replace("#1", f"#{n}")) for n in numbers)


def ids(rows):
    return rows["hand_id"].unique().tolist()


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def test_a_folder_is_searched_by_content_and_a_hand_counts_once(tmp_path):
    (tmp_path / "a.log").write_text(numbered(1, 2))
    (tmp_path / "b.phh").write_text(hand(heading=GG.replace("HD1", "1")))
    (tmp_path / "photo.png").write_bytes(bytes(range(256)))
    (tmp_path / "empty.txt").touch()
    (tmp_path / "summary.txt").write_text("PokerStars Tournament #2, No Limit Hold'em\n1: Ada")
    members = {"x/c.txt": numbered(2, 3), "__MACOSX/._c.txt": numbered(4), "d.phh": PHH, "e": "hi"}
    zipped(tmp_path / "more.zip", members)
    rows = ol.replay(tmp_path)
    assert ids(rows) == ["a.log#1", "a.log#2", "b.phh#1", "more.zip/d.phh", "more.zip/x/c.txt#3"]
    assert rows.attrs["duplicates"] == 1
    (tmp_path / "named.dat").write_text(PHH)
    assert ol.replay(tmp_path / "named.dat")["net"].tolist() == [-80.5, 80.5]


def test_links_gzip_files_and_hands_after_long_notes_are_read(tmp_path):
    folder, elsewhere, notes = tmp_path / "hands", tmp_path / "elsewhere", "A note.\n" * 30_000
    folder.mkdir()
    elsewhere.mkdir()
    (elsewhere / "a.phh").write_text(PHH)
    for link, target in (("linked", elsewhere), ("twice", elsewhere), ("loop", folder)):
        (folder / link).symlink_to(target)
    (folder / "b.txt.gz").write_bytes(gzip.compress(numbered(1).encode()))
    (folder / "c.phh.gz").write_bytes(gzip.compress(PHH.encode()))
    (folder / "d.txt").write_text(notes + numbered(2, 3))
    (folder / "e.txt").write_text(f"Seat 1: 2 posts\n{notes}{numbered(4)}", "utf-16")
    (folder / "notes.txt").write_text(notes)
    zipped(folder / "f.zip", {"g.txt.gz": gzip.compress((notes + numbered(5)).encode())})
    rows = ol.replay(folder)
    assert ids(rows) == [
        *("b.txt.gz#1", "c.phh.gz", "d.txt#2", "d.txt#3", "e.txt#4", "f.zip/g.txt.gz#5"),
        "linked/a.phh",
    ]
    assert (rows.attrs["skipped"], rows.attrs["skipped_files"]) == (0, 0)


def test_long_notes_between_hands_lose_no_later_hand(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_BLOCK_BYTES", 50_000)
    rows = replayed(tmp_path, numbered(1) + "x\n" * 150_000 + numbered(2), errors="skip")
    assert rows.query("status == 'finished'")["hand_id"].unique().tolist() == ["hands.txt#2"]
    assert (rows.attrs["skipped"], rows.attrs["skipped_files"]) == (1, 0)


def test_files_that_are_left_out_are_reported_and_are_not_counted_as_hands(tmp_path, capsys):
    (tmp_path / "a.txt").write_text(numbered(1) + numbered(2)[:200])
    (tmp_path / "b.txt").write_text(OTHER_SITE, "utf-8")
    (tmp_path / "c.toml").write_text(PHH)
    (tmp_path / "d.7z").write_bytes(b"7z\0")
    (tmp_path / "e.txt.gz").write_bytes(gzip.compress(numbered(3).encode())[:50])
    review = ol.review(tmp_path)
    assert review[["hands", "skipped", "skipped_files"]].iloc[0].tolist() == [1, 1, 4]
    assert main(["review", str(tmp_path)]) == 2
    printed = capsys.readouterr().err
    assert all(name in printed for name in ("a.txt", "b.txt", "c.toml", "d.7z", "e.txt.gz"))
    for name in ("b.txt", "e.txt.gz"):
        (tmp_path / name).unlink()
    (tmp_path / "a.txt").write_text(numbered(1))
    assert ol.replay(tmp_path).attrs["skipped_files"] == 2


def test_other_games_are_counted_and_named_and_stop_nothing(tmp_path, capsys):
    omaha = numbered(2, 3).replace("Hold'em No Limit", "5 Card Omaha Hi/Lo Pot Limit")
    (tmp_path / "a.txt").write_text(omaha + numbered(1) + omaha)
    (tmp_path / "b.phh").write_text(PHH.replace("NT", "FR"))
    for result in (ol.replay(tmp_path), ol.review(tmp_path, errors="raise")):
        assert result.attrs["other_games"] == {"5 Card Omaha Hi/Lo": 2, "Razz": 1}
    assert main(["review", str(tmp_path)]) == 0
    assert "2 of 5 Card Omaha Hi/Lo and 1 of Razz" in " ".join(capsys.readouterr().out.split())


@pytest.mark.filterwarnings("ignore:.*UTF-8")
@pytest.mark.parametrize("stray", [b"\xe2", b"\x81", b"\xf0\x9f", b"\0"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("sign", "$€")
def test_a_stray_byte_in_a_name_loses_no_hand(tmp_path, stray, mark, sign):
    text = f"{mark}{numbered(1)}{mark}{numbered(2)}".replace("$", sign)
    (tmp_path / "a.txt").write_bytes(text.encode().replace(b"Ada", b"Ad" + stray))
    if stray != b"\0":
        named = f'{mark}{PHH}players = ["Ada", "Bo"]'.encode()
        (tmp_path / "b.phh").write_bytes(named.replace(b"Ada", b"Ad" + stray))
    rows = ol.replay(tmp_path)
    assert rows.query("player == 'Cy'")["net"].tolist() == [0.5, 0.5]
    assert set(rows["status"]) == {"finished"}


@pytest.mark.parametrize("label", ["Hand #{}:\n\n", "Hand #{}: \n", "Game #{}: ", "{}. ", "#{}\n"])
def test_the_labels_of_a_numbered_download_are_not_hands(tmp_path, label):
    text = "".join(label.format(n) + numbered(n + 10) for n in (1, 2))
    assert ids(replayed(tmp_path, text)) == ["hands.txt#11", "hands.txt#12"]


def test_a_phh_hand_counts_once_by_its_venue_and_number(tmp_path):
    def named(venue, text=PHH):
        return f'{text}venue = "{venue}"\nhand = 1\n'

    texts = [named("PokerStars"), named("PokerStars"), named("Home"), named("Home"), PHH, PHH]
    for at, text in enumerate([*texts, named("Home", PHH.replace("AsKs", "AsQs"))]):
        (tmp_path / f"{at}.phh").write_text(text)
    (tmp_path / "site.txt").write_text(numbered(1))
    rows = ol.replay(tmp_path)
    assert ids(rows) == ["0.phh", "2.phh", "4.phh", "5.phh", "6.phh"]
    assert rows.attrs["duplicates"] == 3


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("errors", ["raise", "skip"])
def test_a_file_whose_name_is_not_utf8_is_read(tmp_path, errors):
    (tmp_path / "caf\udce9.txt").write_text(numbered(1))
    zipped(tmp_path / "\udcff.zip", {"a.phh": PHH + "=" * (errors == "skip")})
    assert ids(ol.replay(tmp_path, errors=errors)) == [r"caf\xe9.txt#1", r"\xff.zip/a.phh"]


def test_a_hand_in_a_folder_is_an_input(tmp_path):
    (tmp_path / "a.svg").write_text(numbered(1))
    with protecting_inputs(), pytest.raises(ol.InputError, match="is an input"):
        output_path(tmp_path / "a.svg", "plot"), ol.review(tmp_path)


def test_other_text_is_told_what_is_read(tmp_path):
    for text in (OTHER_SITE, "Dear Ada,"):
        with pytest.raises(ol.InputError, match=r"reads PHH, .* PokerStars and GGPoker"):
            replayed(tmp_path, text)
    (tmp_path / "other.txt").write_bytes(OTHER_SITE.encode())
    assert ids(ol.replay(tmp_path, errors="skip")) == ["other.txt"]


SAVED_AS = {
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "emailed": lambda text: ("Hands:\n\n** # 1 **\n " + text.replace("\n", " \n ")).encode(),
    "double-spaced": lambda text: text.replace("\n", "\n\n").encode(),
    "joined": lambda text: text.replace("folded\n\n\nPoker", "folded\ufeffPoker").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
}


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_files_as_people_save_them_in_blocks_of_any_size(tmp_path, monkeypatch, saved):
    # In UTF-16, these letters hold the byte of a line break.
    text = (
        numbered(1, 2, 3).replace("Ada", "上\u0a41\u0100").replace("$0\n", "$0\nSeat 2: Bo folded")
    )
    expected = replayed(tmp_path, text)
    (tmp_path / "hands.txt").write_bytes(saved(text))
    monkeypatch.setattr(formats, "_HEAD_BYTES", 400)
    for size in (7, 100, 10_000):
        monkeypatch.setattr(sources, "_BLOCK_BYTES", size)
        assert ol.replay(tmp_path).equals(expected)


def test_skipping_gives_a_bad_hand_a_row_and_goes_on(tmp_path, capsys):
    cut, cancelled = numbered(2)[:200], numbered(4).replace("Ada: folds", "Hand cancelled")
    (tmp_path / "a.txt").write_text(f"{numbered(1)}{cut}\n{numbered(3, 2)}{cancelled}")
    (tmp_path / "b.phhs").write_text(f"[1]\n{PHH}[2]\nvariant = NT\n[3]\n{PHH}")
    (tmp_path / "c.zip").write_bytes(zipped(tmp_path / "c.zip", {"a": "b"}).read_bytes()[:40])
    rows = ol.replay(tmp_path, errors="skip", equity=True)
    found = rows.drop_duplicates(["hand_id", "status"])
    assert found["status"].tolist() == [
        *("finished", "error", "finished", "finished", "cancelled"),
        *("finished", "error", "finished", "error"),
    ]
    bad = rows[rows["status"] == "error"]
    assert bad["hand_id"].tolist() == ["a.txt#2", "b.phhs#2", "c.zip"]
    assert bad[["seat", "net", "equity_flop"]].isna().all(axis=None)
    assert "from line 8 is not valid TOML" in bad["error"].iloc[1]
    with pytest.raises(ol.InputError, match="hand '2'"):
        ol.replay(tmp_path)

    assert main(["replay", str(tmp_path), "--format", "json"]) == 2
    out, err = capsys.readouterr()
    assert len(json.loads(out)) == len(rows)
    assert "c.zip" in err
    assert main(["replay", str(tmp_path), "--errors", "raise"]) == 2
    assert not capsys.readouterr().out
    assert main(["review", str(tmp_path)]) == 2
    assert "Cy" in capsys.readouterr().out


def test_what_looks_like_a_heading_inside_a_string_is_not_one(tmp_path):
    (tmp_path / "a.phhs").write_text(f"[1]\n{PHH}[2]\n{PHH}event = '''\n[x]\n'''\n[3]\n{PHH}")
    assert ids(ol.replay(tmp_path)) == ["a.phhs#1", "a.phhs#2", "a.phhs#3"]


@pytest.mark.parametrize(
    "recorded", ["finishing_stacks = [19.5, 178]", "winnings = [0, 158.5]"], ids=lambda t: t[:8]
)
def test_phh_keeps_its_net_and_shows_the_recorded_one(tmp_path, capsys, recorded):
    (tmp_path / "a.phh").write_text(PHH + recorded)
    rows = ol.replay(tmp_path)
    assert rows[["net", "recorded_net", "rake"]].iloc[1].tolist() == [80.5, 78, 2.5]
    assert ol.review(tmp_path, "p2")["net"].tolist() == [78]
    assert main(["replay", str(tmp_path)]) == 0
    assert {"+80.5", "+78"} <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize("recorded", ["winnings = [0, 0]", "finishing_stacks = [100, 180.5]"])
def test_a_recorded_result_that_cannot_be_right_is_not_reviewed(tmp_path, recorded):
    (tmp_path / "a.phh").write_text(PHH + recorded)
    assert ol.review(tmp_path, "p1")["net"].tolist() == [-80.5]


def test_a_zip_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    path = zipped(tmp_path / "a.zip", {"a.txt": numbered(1) + "\n" * 2_000_000})
    for name, most in (("MAX_BYTES", 10_000), ("MAX_UNPACKED_BYTES", 1_000_000)):
        with monkeypatch.context() as patch:
            patch.setattr(sources, name, most)
            with pytest.raises(ol.InputError, match=f"unpacks past the limit.*{most:,}"):
                ol.replay(path, errors="skip")
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 10_000)
    (tmp_path / "b.gz").write_bytes(gzip.compress(b"\n" * 200_000 + numbered(1).encode()))
    with pytest.raises(ol.InputError, match="unpacks past the limit"):
        ol.replay(tmp_path / "b.gz")


@pytest.mark.parametrize(
    ("members", "method", "words"),
    [
        ({"a.txt": numbered(1)}, zipfile.ZIP_BZIP2, "other than deflate"),
        ({"a.zip": b"PK\3\4"}, zipfile.ZIP_STORED, "inside another"),
        ({"a.txt": "notes"}, zipfile.ZIP_STORED, "no site's hand history"),
        ({"a.txt": numbered(1) + "x\n" * 60_000}, zipfile.ZIP_STORED, "limit of 100,000"),
    ],
)
def test_zip_files_that_are_not_read(tmp_path, members, method, words):
    with pytest.raises(ol.InputError, match=words):
        ol.replay(zipped(tmp_path / "a.zip", members, method))


def test_names_stay_text_in_every_output(tmp_path, capsys):
    names = {"Ada": "=1+1", "Bo": "007", "Cy": "<b>$x$</b>"}
    text = numbered(1, 2)
    for name, hostile in names.items():
        text = text.replace(name, hostile)
    (tmp_path / "a.txt").write_text(text)
    for command in ("replay", "review"):
        assert main([command, str(tmp_path), "--format", "csv"]) == 0
        assert "'=1+1," in capsys.readouterr().out
        assert main([command, str(tmp_path), "--format", "json"]) == 0
        assert {row["player"] for row in json.loads(capsys.readouterr().out)} == {*names.values()}
    ol.write_report(ol.review(tmp_path, names["Cy"]), tmp_path / "page.html")
    assert "<b>$x$" not in (tmp_path / "page.html").read_text("utf-8")


SAMPLES = [
    hand(f"{ALL_IN}\n{BOARD}\nAda collected $200 from pot\nAda: Receives Cashout ($1)", heading=GG),
    hand(results="Seat 1: Ada showed [As Ad] and won ($1) (pot not awarded)"),
    f"[1]\n{PHH}winnings = [0, 160]\nyear = 2024\nmonth = 3\nday = 1\ntime = 09:05:00",
]
WORDS = [*" \n:[]()$,.-'\"0", "999999999999", "1e999", "inf", "nan", "-1", "true", "[]", "Ks", "??"]


@st.composite
def garbled(draw):
    text = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 4))):
        start, other = (draw(st.integers(0, len(text))) for _ in range(2))
        line = draw(st.sampled_from(text.splitlines(keepends=True) or [""]))
        pieces = [*WORDS, text[other : other + 12], f"\n{line}", ""]
        new = draw(st.sampled_from(pieces) | st.text(max_size=4))
        text = text[:start] + new + text[start + draw(st.sampled_from([0, 1, 3, 30])) :]
    return text


@settings(max_examples=200)
@given(garbled())
def test_garbage_gives_nothing_but_input_errors(text):
    for entries in (sites.entries([text]), phh.entries(text)):
        try:
            for entry in entries:
                outcome = play(entry.read())
                assert outcome.status in ("finished", "mismatch", "unfinished", "undecided")
        except ol.InputError as error:
            assert str(error)  # noqa: PT017
