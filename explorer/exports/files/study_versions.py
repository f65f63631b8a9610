"""What study.json holds in the newest version, and the arrays that it points to.

These types are the format. Settings are kept under their declared names, which are public.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from explorer.exports.files.versioned import Json

Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]


@dataclass(frozen=True)
class SavedArray:
    member: str  # of the zip: the values, little-endian, row by row
    type: Literal["float64", "int64", "uint8"]
    shape: tuple[Count, ...]


@dataclass(frozen=True)
class Arrays:
    """The members of the zip that hold arrays, as bytes that share the arrays' memory."""

    folder: str = "arrays"
    members: dict[str, NDArray[np.uint8]] = field(default_factory=dict)

    def add(self, array: NDArray[Any]) -> SavedArray:
        member = f"{self.folder}/{len(self.members)}"
        little = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
        self.members[member] = little.reshape(-1).view(np.uint8)
        return SavedArray(member, array.dtype.name, array.shape)  # type: ignore[arg-type]

    def take(self, saved: SavedArray) -> NDArray[Any]:
        """Return the array. Each is given once, so a small file cannot repeat one without end."""
        values = self.members.pop(saved.member).view(np.dtype(saved.type).newbyteorder("<"))
        return values.reshape(saved.shape).astype(saved.type, copy=False)


@dataclass(frozen=True)
class SavedData:
    """The file that the table was read from."""

    name: str
    path: str | None  # None where the study holds its bytes
    sha256: str  # of a large file only


@dataclass(frozen=True)
class SavedColumn:
    values: SavedArray
    levels: SavedArray  # a JSON list in UTF-8: long texts would swell study.json past its limit
    notes: tuple[Json, ...]
    facts: Json  # the other fields of a `Column`, by name


@dataclass(frozen=True)
class SavedTable:
    """The typed table as it was read, before any change by hand."""

    lines: SavedArray
    columns: Annotated[tuple[SavedColumn, ...], Meta(min_length=1)]
    notes: tuple[Json, ...]
    suspects: tuple[tuple[Count, tuple[str, ...]], ...]  # the line and cells of each row of totals


@dataclass(frozen=True)
class SavedChanges:
    """Changes made by hand. A row goes by its line, and a column by its place from 0."""

    names: tuple[tuple[Count, str], ...] = ()
    cells: tuple[tuple[Count, Count, float], ...] = ()  # line, column, value
    deleted: tuple[Count, ...] = ()
    formulas: tuple[tuple[str, str], ...] = ()  # each new column's name and formula


@dataclass(frozen=True)
class SavedRun:
    selection: Json
    settings: Json  # as asked
    resolved: Json  # with no "auto" and the start spelled out: what a replay uses
    epochs: Annotated[int, Meta(ge=0, le=10_000_000)]
    outcome: str
    cost: float
    number: Annotated[int, Meta(ge=1, le=10**9)]
    name: str
    hidden: bool
    history: dict[str, SavedArray] | None  # None in version 1
    changes: SavedChanges = SavedChanges()
    draw: Count | Literal["earlier"] | None = None  # the place of its hold-out among the study's


@dataclass(frozen=True)
class SavedDraw:
    rows: Count
    bits: SavedArray  # one for each line from 0, set where it is held out
    seed: Count | None = None  # only in version 2, whose bits are by usable row


@dataclass(frozen=True)
class SavedLesson:
    name: str
    selection: Json  # and `changes`: of the table, as the lesson began
    changes: SavedChanges
    earlier: tuple[Count, ...]  # the numbers of the runs that do not count
    stage: Count
    prediction: Count | None
    revealed: bool
    best_by_hand: float | None


@dataclass(frozen=True)
class SavedStudy:
    data: SavedData
    reading: Json
    selection: Json
    settings: Json
    runs: tuple[SavedRun, ...]
    draws: tuple[SavedDraw, ...]
    view: Json
    table: SavedTable | None  # None where `data` must be read again
    spec: Json | None = None  # what the reader made of `reading`
    title: str = ""
    instructions: str = ""
    hides_answers: bool = False
    student: str = ""
    answer: str = ""
    lesson: SavedLesson | None = None
    earlier: Json | None = None
    changes: SavedChanges = SavedChanges()
