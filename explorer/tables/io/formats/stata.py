"""Stata's .dta, through pandas."""

import re
import struct
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from explorer.messages import UserError, say
from explorer.progress import Progress
from explorer.tables.io.contents import FileContents, TableFormat, contents_of
from explorer.tables.io.text import open_bytes, size_of
from explorer.tables.io.transcript import Transcript, check_unpacked
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

if TYPE_CHECKING:
    import pandas as pd

_START = re.compile(rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01")  # a tag; or version and byte order
_STEP_CELLS = 50_000
_DAMAGE = ValueError, struct.error, LookupError, OverflowError, TypeError, OSError, StopIteration


def _open(source: Source, options: ReadOptions, progress: Progress) -> FileContents:
    check_unpacked(size_of(source), source.name)
    try:
        frame, labelled = _read(source)
    except _DAMAGE as error:
        raise UserError(
            say(
                "{name} is damaged, or is from a Stata that is too new. Export it as CSV.",
                name=source.name,
            )
        ) from error
    transcript = Transcript(source.name, frame.shape[1])
    transcript.add(list(frame.columns))
    step = max(_STEP_CELLS // max(frame.shape[1], 1), 1)
    for start in range(0, len(frame), step):
        progress(start / len(frame))
        columns = (_cells(column) for _, column in frame[start : start + step].items())
        for row in zip(*columns, strict=True):
            transcript.add(row)
    return contents_of(source.name, transcript.finish(), labelled)


def _read(source: Source) -> tuple["pd.DataFrame", list[int]]:
    """A variable takes its value labels where they name every value. Else the codes are amounts."""
    import pandas as pd

    with open_bytes(source) as file:
        reader: Any = pd.read_stata(file, iterator=True)  # its stubs lack most of it
        frame = reader.read(convert_categoricals=False)
        sets = reader.value_labels()
        # pandas' own labelling refuses a whole file over one repeated label.
        set_names = reader._lbllist
    labelled = []
    for at, (name, set_name) in enumerate(zip(frame.columns, set_names, strict=True)):
        if set_name in sets and frame[name].dropna().isin(list(sets[set_name])).all():
            frame[name] = frame[name].map(sets[set_name])
            labelled.append(at)
    return frame, labelled


def _cells(column: "pd.Series[Any]") -> Iterator[object]:
    gaps = column.isna().tolist()
    if column.dtype == "float32":  # 3.1 as Stata shows it, and not 3.0999999046325684
        values = column.to_numpy().astype(str).astype(float).tolist()
    else:
        values = column.tolist()
    return (None if gap else value for gap, value in zip(gaps, values, strict=True))


STATA = TableFormat((".dta",), lambda source, start: _START.match(start) is not None, _open)
