"""Where a table's bytes come from."""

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

    @staticmethod
    def of_file(path: Path) -> "Source":
        try:
            with path.open("rb") as file:
                start = file.read(HELD_BYTES + 1)
        except OSError as error:
            raise file_error(path, error) from error
        return Source(path.name, path.absolute(), start if len(start) <= HELD_BYTES else None)

    @staticmethod
    def of_text(name: str, text: str) -> "Source":
        return Source(name, None, text.encode("utf-8-sig", errors="replace"))
