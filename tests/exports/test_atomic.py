import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from explorer.exports.files.atomic import replacing, write_text
from explorer.exports.formats import FORMATS
from explorer.messages import UserError
from explorer.progress import Cancelled

KILLED = (
    "import os, pathlib, sys; from explorer.exports.files.atomic import replacing\n"
    "with replacing(pathlib.Path(sys.argv[1])) as f: f.write(b'half'); f.flush(); os._exit(9)"
)


@pytest.fixture
def old(tmp_path):
    (tmp_path / "model.json").write_text("old")
    return tmp_path / "model.json"


@pytest.mark.parametrize(
    ("owner", "call", "code", "cause"),
    [
        (os, "fsync", errno.ENOSPC, "the disk is full"),
        (Path, "open", errno.EACCES, "permission was denied"),
        (Path, "replace", errno.EROFS, "read-only"),
    ],
)
def test_a_failed_write_leaves_the_old_file_alone(old, monkeypatch, owner, call, code, cause):
    def fail(*arguments):
        raise OSError(code, "")

    with monkeypatch.context() as patch, pytest.raises(UserError, match=cause):
        patch.setattr(owner, call, fail)
        write_text(old, "new")
    assert (old.read_text(), [*old.parent.iterdir()]) == ("old", [old])


def test_a_cancelled_write_leaves_the_old_file_alone(old):
    with pytest.raises(Cancelled), replacing(old) as file:
        file.write(b"half")
        raise Cancelled
    assert (old.read_text(), [*old.parent.iterdir()]) == ("old", [old])


def test_a_kill_during_a_save_leaves_the_old_file_whole(old):
    assert (subprocess.call([sys.executable, "-c", KILLED, old]), old.read_text()) == (9, "old")


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_link_and_a_private_mode_survive(old):
    old.chmod(0o600)
    link = old.with_name("link.json")
    link.symlink_to(old)
    write_text(link, "new")
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_read_only_file_is_not_replaced(cli, houses, old):
    old.chmod(0o444)
    result = cli("train", houses, "--out", old)
    assert (result.returncode, old.read_text()) == (2, "old")
    assert "permission was denied" in result.stderr


def test_the_next_write_clears_the_drafts_of_dead_writers_and_no_other_file(old):
    subprocess.call([sys.executable, "-c", KILLED, old])
    (killed,) = old.parent.glob(".*.part")
    elsewhere, aged, own = (old.with_name(f".{n}.part") for n in ("a" * 32, "b" * 32, "notes"))
    for path in (elsewhere, aged, own):
        path.touch()
    for path in (aged, own):
        os.utime(path, (1, 1))
    with replacing(old.with_name("slow.csv")) as file:
        write_text(old, "new")
        file.write(b"whole")
    assert {*old.parent.glob(".*")} == {elsewhere, own}
    assert (killed.exists(), old.with_name("slow.csv").read_text()) == (False, "whole")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the size of files")
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("suffix", [*FORMATS])
def test_every_export_names_a_full_disk(cli, houses, tmp_path, monkeypatch, suffix):
    resource = pytest.importorskip("resource")
    # No cache of a library may be cut short by the limit.
    pytest.importorskip("matplotlib.font_manager")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("explorer.study.charts.film.FRAMES", 2)
    monkeypatch.setattr("explorer.exports.documents.report.chart_image", lambda chart, kind: b"")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50, usual[1]))
    try:
        done = cli("train", houses, "--epochs", "2", "--out", tmp_path / f"m{suffix}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (done.returncode, [*tmp_path.iterdir()]) == (2, [])
    assert "no room" in done.stderr
