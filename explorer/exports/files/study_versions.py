"""What study.json holds, and how each earlier version becomes the next.

These types are the format. Settings are kept under their declared names, which are public.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from explorer.exports.files.versioned import Json

Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]


@dataclass(frozen=True)
class SavedArray:
    member: str  # of the zip: the values, little-endian, row by row
    type: Literal["float64", "int64", "uint8"]
    shape: tuple[Count, ...]


@dataclass(frozen=True)
class SavedData:
    name: str
    path: str | None  # None where the study holds the data
    sha256: str


@dataclass(frozen=True)
class SavedChanges:
    """Made to the table by hand. A row goes by its line, and a column by its place from 0."""

    names: tuple[tuple[Count, str], ...] = ()
    cells: tuple[tuple[Count, Count, float], ...] = ()  # line, column, value
    deleted: tuple[Count, ...] = ()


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
    history: dict[str, SavedArray] | None
    changes: SavedChanges = SavedChanges()


@dataclass(frozen=True)
class SavedDraw:
    rows: Count
    held: Count
    seed: Count
    bits: SavedArray  # one for each usable row, set where it is held out


@dataclass(frozen=True)
class SavedStudy:
    data: SavedData
    reading: Json
    selection: Json
    settings: Json
    runs: tuple[SavedRun, ...]
    draws: tuple[SavedDraw, ...]
    view: Json
    spec: Json | None = None  # what the reader made of `reading`
    title: str = ""
    instructions: str = ""
    earlier: Json | None = None
    changes: SavedChanges = SavedChanges()


def from_version_1(study: Json) -> Json:
    """It kept no histories and no hold-outs, so they are made again. Nor did it keep a spec."""
    runs = [run | {"history": None} for run in study["runs"]]
    view = {"shown": study["shown"]}
    return study | {"runs": runs, "draws": [], "view": view}
