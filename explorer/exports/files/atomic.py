"""Writes that leave either the old file or the new one, and never half of either."""

import contextlib
import os
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from explorer.messages import UserError, file_error, say


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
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
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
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
