import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from explorer.exports.files.atomic import replacing, write_text
from explorer.messages import UserError
from explorer.progress import Cancelled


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
    code = (
        "import os, pathlib, sys; from explorer.exports.files.atomic import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as f: f.write(b'half'); f.flush(); os._exit(9)"
    )
    assert (subprocess.call([sys.executable, "-c", code, old]), old.read_text()) == (9, "old")


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_link_and_a_private_mode_survive(old):
    old.chmod(0o600)
    link = old.with_name("link.json")
    link.symlink_to(old)
    write_text(link, "new")
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o600)
