"""Telling from its content what kind of hand history a file is."""

import re
import zipfile
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from typing import IO

PHH_SUFFIXES = (".phh", ".phhs")
ZIP_STARTS = (b"PK\3\4", b"PK\5\6")
WHAT_IS_READ = "oddslib reads PHH, PokerNow's logs, and the English text of PokerStars and GGPoker."
# The kinds of file that are reported and not read.
UNREAD = {
    "other site": f"the text is another site's hand history. {WHAT_IS_READ}",
    "unknown": f"the text is no known kind of hand history. {WHAT_IS_READ}",
    "zip": "the zip file is damaged, or is inside another. Unpack it yourself.",
    "archive": "the archive may hold hands, but only .zip and .gz files are opened. Unpack it.",
    "renamed PHH": "the text is PHH. To have it read, end its name with .phh or .phhs.",
}

_HEAD_BYTES = 1 << 16
_ARCHIVES = (".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar")
_SITE_HAND = re.compile(rb" #(?<=(?:Hand|Game) #)[\w-]+:[^\r\n]{0,500}\s+Table '")
_STARS_HEADING = re.compile(rb"\W*PokerStars \w+ #\d+:")
_LOG_LINE = re.compile(rb'-- (?:start|end)ing hand #\d| @ [\w-]+"+ (?:bets|calls|checks|folds)')
_PHH_FIELD = re.compile(rb"""(?:^|[\r\n])\W{0,20}(?:variant|actions)["' \t]*=""")
_PHH_DEAL = re.compile(rb"""actions\W{3,40}d dh p\d""")
_OTHER_SITE = re.compile(
    rb"(?i)\bseat ?#?\d+ ?[:-].{0,80}\d.{0,2000}?\b(?:posts?|blind)\b|<session sessioncode"
    rb'|PokerStars.{0,2000}?\*\*\*|"(?:ohh|handVersion)": ?[{\d]',
    re.DOTALL,
)


def format_of(file: IO[bytes], name: str, is_named: bool) -> tuple[str | None, bytes]:
    """The kind, or None for a file to pass over, and the bytes that it has taken from the file.

    A file that `is_named` was asked for by name, so it must be a hand history.
    """
    head, name = file.read(_HEAD_BYTES), name.lower().removesuffix(".gz")
    if head.startswith(ZIP_STARTS):
        if name.endswith(".xlsx"):
            return "log" if _is_saved_log(file, head) else "unknown" if is_named else None, head
        return "zip" if is_named or name.endswith(".zip") else None, head
    if name.endswith(_ARCHIVES):
        return "archive", head
    text, is_phh = _plain(head), name.endswith(PHH_SUFFIXES)
    if (is_named or is_phh) and _PHH_FIELD.search(text):
        return "phh", head
    if _LOG_LINE.search(text) and not _SITE_HAND.search(text):
        return "log", head
    if _SITE_HAND.search(text) or _STARS_HEADING.match(text) or _has_later_hand(file, head):
        return "site", head
    if _OTHER_SITE.search(text, 0, 4096):
        return "other site", head
    if is_phh:
        return "phh", head
    # A name such as hand.phh.bak is a copy's.
    if ".phh" not in name.rpartition("/")[2] and _PHH_DEAL.search(text):
        return "renamed PHH", head
    return "zip" if name.endswith(".zip") else "unknown" if is_named else None, head


def _plain(data: bytes) -> bytes:
    """Without its zero bytes, UTF-16 reads as any other encoding does."""
    return data.replace(b"\0", b"").replace(b"\xc2\xa0", b" ").replace(b"\xa0", b" ")


def _is_saved_log(workbook: IO[bytes], head: bytes) -> bool:
    with zipfile.ZipFile(workbook) as parts:
        packed = (part for part in parts.infolist() if part.compress_type <= zipfile.ZIP_DEFLATED)
        found = any(_LOG_LINE.search(parts.open(part).read(_HEAD_BYTES)) for part in packed)
    workbook.seek(len(head))
    return found


def _has_later_hand(file: IO[bytes], head: bytes) -> bool:
    """Whether a site's hand follows the notes at the top of a text."""
    is_text = b"\0" not in head or head[:2] in (BOM_UTF16_LE, BOM_UTF16_BE)
    if not (is_text and file.seekable()):
        return False
    last, found = head, False
    while not found and (more := file.read(_HEAD_BYTES)):
        last, found = more, bool(_SITE_HAND.search(_plain(last[-2000:] + more)))
    file.seek(len(head))
    return found
