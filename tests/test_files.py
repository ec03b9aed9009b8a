"""Text in any encoding, and the limit on nesting, which every reader shares."""

import codecs
import tomllib

import pytest
from bs4 import dammit

import oddslib as ol
from oddslib.files import MAX_NESTING, decoded, parsed_toml

TEXT = "José,A♠K♠\r\n"


@pytest.fixture(autouse=True)
def with_a_detector_that_must_not_be_asked(monkeypatch):
    """Beautiful Soup guesses with charset-normalizer or chardet, if either is installed."""
    for name in ("_chardet_dammit", "chardet_dammit"):
        monkeypatch.setattr(dammit, name, lambda _: pytest.fail("guessed"), raising=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", [TEXT, ""])
def test_a_byte_order_mark_decides(text, encoding, caplog):
    data = f"\ufeff{text}".encode(encoding)
    assert decoded(data, "a.csv") == decoded(data, "a.csv", "cp1251") == text
    assert not caplog.records


def test_utf8_comes_first_and_windows_1252_gets_a_note_of_one_line():
    assert decoded(TEXT.encode(), "a.csv") == TEXT
    with pytest.warns(UserWarning, match=r"\Aa.csv .*read as Windows-1252.*--encoding.*\Z"):
        assert decoded("Zoë €".encode("cp1252"), "a.csv") == "Zoë €"


@pytest.mark.parametrize("encoding", ["cp1251", "KOI8-R", "shift_jis", "utf-16-le", "mac-cyrillic"])
def test_any_encoding_can_be_named(encoding):
    assert decoded("Дмитрий".encode(encoding), "a.csv", encoding) == "Дмитрий"


@pytest.mark.parametrize("encoding", ["latin-1", "l1", "windows-1252"])
def test_a_named_western_encoding_gets_no_note(encoding):
    assert decoded(b"Zo\xeb", "a.csv", encoding) == "Zoë"


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (codecs.BOM_UTF8 + "José,".encode() + "Zoë,".encode("cp1252"), None),
        ("Łukasz,".encode() + "Zoë,".encode("cp1252"), None),
        ("AA,KK".encode("utf-16")[:-1], None),
        ("AA,KK".encode("utf-16-le"), None),
        (b'<?xml version="1.0" encoding="cp437"?>\x81', None),
        ("Zoë,".encode("cp1252"), "utf-8"),
    ],
)
def test_what_cannot_be_decoded_is_refused(data, encoding, caplog):
    with pytest.raises(ol.InputError, match=r"a\.csv .*encoding"):
        decoded(data, "a.csv", encoding)
    assert not caplog.records


@pytest.mark.parametrize("encoding", ["klingon", "rot13", "", "a\0", 1251])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(ol.InputError, match="must name a text encoding") as caught:
        decoded(b"", "a.csv", encoding)
    assert caught.value.argument == "encoding"


NESTED = {
    "key": lambda depth: "a." * (depth - 1) + "a = 1",
    "quoted key": lambda depth: '"=" . ' * (depth - 1) + "a = 1",
    "heading": lambda depth: "[" + "a." * (depth - 2) + "a]",
    "array": lambda depth: "a = " + "[" * (depth - 1) + "]" * (depth - 1),
    "inline table": lambda depth: "a = " + "{a = " * (depth - 1) + "1" + "}" * (depth - 1),
}


@pytest.mark.parametrize("nested", NESTED.values(), ids=list(NESTED))
def test_nesting_has_a_limit(nested):
    assert parsed_toml(nested(MAX_NESTING), "a.toml") == tomllib.loads(nested(MAX_NESTING))
    for depth in (MAX_NESTING + 1, 20_000):
        with pytest.raises(ol.InputError, match=f"a.toml is nested .* limit of {MAX_NESTING}"):
            parsed_toml(nested(depth), "a.toml")


@pytest.mark.parametrize(
    "form",
    ['a = "\\"{}"', "a = '{}'", 'a = """\n"{}\\\n""""', "a = '''\n''{}'''", "# {}", '"{}" = 1'],
)
def test_dots_in_text_are_not_nesting(form):
    text = form.format("a." * 100) + "\nb = [" + "1.5, " * 100 + "]"
    assert parsed_toml(text, "a.toml") == tomllib.loads(text)
