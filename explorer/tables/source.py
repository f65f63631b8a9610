"""Where a table's bytes come from."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from explorer.messages import file_error

HELD_BYTES = 20_000_000


@dataclass(frozen=True)
class Source:
    """A small file is held whole, so it outlives its path and fits in a study file."""

    name: str
    path: Path | None = None  # None for pasted cells
    content: bytes | None = field(default=None, repr=False)  # None past HELD_BYTES
    modified: int | None = field(default=None, compare=False, repr=False)  # when it was opened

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

    def changed_at(self) -> int | None:
        """When its file was last written, if that was after it was opened."""
        try:
            now = self.path.stat().st_mtime_ns if self.path else None
        except OSError:
            return None
        return None if now == self.modified else now

    @staticmethod
    def of_text(name: str, text: str) -> "Source":
        return Source(name, None, text.encode("utf-8-sig", errors="replace"))
