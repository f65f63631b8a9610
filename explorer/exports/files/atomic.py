"""Writes that leave either the old file or the new one, and never half of either."""

import contextlib
import errno
import os
import platform
import re
import shutil
import time
import uuid
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from explorer.messages import UserError, file_error, say

_HOST = f"{zlib.crc32(os.fsencode(platform.node())):08x}"  # a folder may be shared
_DRAFT = re.compile(r"\.(?:(?P<host>[0-9a-f]{8})-(?P<pid>\d{1,9})-)?[0-9a-f]{32}\.part")
_ABANDONED_SECONDS = 86_400  # for a writer that cannot be asked after


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of `path` once the block ends well."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be renamed over
            with path.open("wb") as file:
                yield file
        else:
            with _beside(path.resolve()) as file:
                yield file
    except OSError as error:
        raise file_error(path, error, writing=True) from error


@contextlib.contextmanager
def _beside(path: Path) -> Iterator[BinaryIO]:
    # A rename asks only the folder's permission, and the superuser passes every test of access.
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, "read-only")
    _sweep(path.parent)
    draft = path.with_name(f".{_HOST}-{os.getpid()}-{uuid.uuid4().hex}.part")
    try:
        with draft.open("x+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _sweep(folder: Path) -> None:
    """Delete the drafts of writers that were killed."""
    import psutil

    for draft in folder.glob(".*.part"):
        if named := _DRAFT.fullmatch(draft.name):
            with contextlib.suppress(OSError):
                dead = named["host"] == _HOST and not psutil.pid_exists(int(named["pid"]))
                if dead or time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                    draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode("utf-8", errors="replace"))


def keep_input(path: Path, source: Path | None) -> None:
    """Refuse to write over the file that the result came from."""
    with contextlib.suppress(OSError):  # either is absent, so they differ
        if source is not None and path.samefile(source):
            raise UserError(say("{path} is the input itself. Choose another name.", path=path))


def check_suffix(path: Path, *endings: str) -> None:
    if path.suffix.lower() not in endings:
        raise UserError(say("The name must end in one of: {endings}.", endings=endings))
