"""No writer replaces an input, or loses a file that is not its own unchanged output."""

import io
import os
import resource
import tracemalloc
import zipfile

import matplotlib.image
import numpy as np
import pytest

import oddslib as ol
from oddslib.archives import Format
from oddslib.outputs import digest, output_path, saving

SEALED = [".md", ".html", ".svg", ".pdf", ".phhs", ".png"]
TRAINING = {"players": 2, "stack": 3, "deals": 200, "hands": 8}


def content(suffix, shade):
    if suffix != ".png":
        return b"first line\nshade %d\nlast line\n" % shade
    matplotlib.image.imsave(file := io.BytesIO(), np.full((1, 1, 3), shade, np.uint8))
    return file.getvalue()


def save(path, data, ours=()):
    with saving(path, ours) as draft:
        draft.write_bytes(data)


@pytest.mark.parametrize("suffix", SEALED)
def test_our_own_output_is_replaced_without_a_backup(suffix, tmp_path):
    for shade in range(3):
        save(path := tmp_path / f"a{suffix}", content(suffix, shade))
    assert list(tmp_path.iterdir()) == [path]
    if suffix == ".png":
        assert matplotlib.image.imread(path)[0, 0, 0] == pytest.approx(2 / 255)


@pytest.mark.parametrize("suffix", [*SEALED, ".csv", ".strategy"])
@pytest.mark.parametrize("place", [0, 15, 10**6])
def test_a_file_that_was_edited_anywhere_is_kept(suffix, place, tmp_path):
    save(path := tmp_path / f"a{suffix}", content(suffix, 0))
    ours = path.read_bytes()
    path.write_bytes(edited := ours[:place] + b"mine\n" + ours[place:])
    (tmp_path / f"a{suffix}.bak").write_bytes(b"older")
    with pytest.warns(UserWarning, match=r"kept as '.*\.bak2'"):
        save(path, content(suffix, 1), [digest(ours)])
    assert (tmp_path / f"a{suffix}.bak2").read_bytes() == edited
    assert (tmp_path / f"a{suffix}.bak").read_bytes() == b"older"


@pytest.mark.parametrize("name", ["", "missing/a.md", "a.txt", os.devnull])
def test_a_place_that_cannot_be_written_is_refused_at_once(name, tmp_path):
    with pytest.raises(ol.InputError, match="Cannot write"):
        output_path(tmp_path / name, "out", [".md", ""])


def test_a_strategy_that_is_replaced_is_kept(tmp_path):
    ol.train(out=(path := tmp_path / "a.strategy"), seed=1, **TRAINING)
    first = path.read_bytes()
    with pytest.warns(UserWarning, match="kept as"):
        ol.train(out=path, seed=2, **TRAINING)
    assert (tmp_path / "a.strategy.bak").read_bytes() == first != path.read_bytes()


@pytest.mark.parametrize("given", [str, ol.load_strategy, lambda path: f"{path},name=Mine"])
@pytest.mark.parametrize("out", ["a.strategy", "link.strategy"])
def test_a_response_does_not_replace_the_strategy_that_it_measures(given, out, tmp_path):
    ol.train(out=(path := tmp_path / "a.strategy"), seed=1, **TRAINING)
    (tmp_path / "link.strategy").symlink_to(path)
    with pytest.raises(ol.InputError, match="is an input"):
        ol.best_response(given(path), out=tmp_path / out, deals=10, hands=8)


def test_a_failed_write_names_the_file_and_the_cause(tmp_path):
    (path := tmp_path / "a.strategy").write_bytes(b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match=r"Could not write '.*a\.strategy': File too large"):
            ol.train(out=path, seed=1, **TRAINING)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("packing", [zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2])
def test_an_archive_that_understates_its_size_is_not_unpacked(packing, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "bomb", "w", packing, compresslevel=1) as zipped:
        with zipped.open("header.npy", "w") as member:
            for _ in range(160):
                member.write(bytes(10**6))
        zipped.infolist()[0].file_size = 1000
    tracemalloc.start()
    with pytest.raises(ol.InputError, match="damaged"), Format("strategy", 1).opened(path):
        pass
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100 * 10**6
