"""Where a table's bytes come from."""

import io
import os
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, BinaryIO, cast

from explorer.messages import UserError, file_error, say

HELD_BYTES = 20_000_000


def changed_on_disk(name: str) -> UserError:
    return UserError(say("{name} has changed on disk. Open it again.", name=name))


@dataclass(frozen=True)
class Member:
    """A large file inside a study's zip, which is unpacked only as it is read."""

    archive: Path
    name: str
    size: int
    crc: int

    def open(self) -> IO[bytes]:
        with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(self.archive) as archive:
            held = archive.getinfo(self.name)
            if (held.file_size, held.CRC) == (self.size, self.crc):
                return archive.open(held)  # it keeps the zip open until it is closed itself
        raise changed_on_disk(self.archive.name)


@dataclass(frozen=True)
class Source:
    """A file or pasted text. A small file is held whole, so it outlives its path."""

    name: str
    path: Path | None = None  # None for pasted cells
    content: bytes | None = field(default=None, repr=False)  # None past HELD_BYTES
    modified: int | None = field(default=None, compare=False, repr=False)  # when it was opened
    member: Member | None = None  # in place of `path` and `content`

    @staticmethod
    def of_file(path: Path) -> "Source":
        try:
            with path.open("rb") as file:
                modified = os.fstat(file.fileno()).st_mtime_ns
                start = file.read(HELD_BYTES + 1)
        except OSError as error:
            raise file_error(path, error) from error
        content = start if len(start) <= HELD_BYTES else None
        return Source(path.name, path.absolute(), content, modified)

    @staticmethod
    def of_text(name: str, text: str) -> "Source":
        return Source(name, None, text.encode("utf-8-sig", errors="replace"))

    def open(self) -> BinaryIO:
        if self.member:
            return cast(BinaryIO, self.member.open())
        if self.content is not None or self.path is None:
            return io.BytesIO(self.content or b"")
        if self.modified is not None and self.changed_at():  # its lines are other rows now
            raise changed_on_disk(self.name)
        return self.path.open("rb")

    def stamp(self) -> tuple[int, int]:
        """The size and time of change, which tell whether a file is still the one that was read."""
        if self.member:
            return self.member.size, 0
        if self.content is not None or self.path is None:
            return len(self.content or b""), 0
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    def size(self) -> int:
        return self.stamp()[0]

    def changed_at(self) -> int | None:
        """When its file was last written, if that was after it was opened."""
        try:
            now = self.path.stat().st_mtime_ns if self.path else None
        except OSError:
            return None
        return None if now == self.modified else now
