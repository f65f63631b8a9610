"""Formats of named, typed columns: Stata, SPSS, Parquet and JSON."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO, cast

import numpy as np

from explorer.messages import UserError, say
from explorer.tables.io.contents import TableFormat, starting
from explorer.tables.io.isolated import Loader, open_isolated
from explorer.tables.io.text import decoded
from explorer.tables.io.transcript import check_unpacked
from explorer.tables.io.workbooks.sheet import CellIndex, Sheet, Workbook

if TYPE_CHECKING:
    import pandas as pd

_STEP_CELLS = 50_000
_CELL_BYTES = 8
_REMARK = re.compile(r"(?m)^[ \t]*(?://|#|```).*")
_FILLED = re.compile(r"\S")
# The months, as YYMM, that began after a leap second. Stata's %tC counts those seconds.
_LEAPS = (
    "7207 7301 7401 7501 7601 7701 7801 7901 8001 8107 8207 8307 8507 8801 9001 9101 9207 9307 "
    "9407 9601 9707 9901 0601 0901 1207 1507 1701"
)


def load_stata(file: BinaryIO, name: str, encoding: str | None) -> Workbook:
    import pandas as pd

    reader: Any = pd.read_stata(file, iterator=True)  # its stubs lack most of it
    sets = reader.value_labels()  # pandas' own labelling refuses a file over one repeated label
    # pandas knows neither dates that are aligned left, as in %-td, nor %tC.
    formats = [each.replace("%-", "%") for each in reader._fmtlist]
    reader._fmtlist = [each.replace("%tC", "%tc") for each in formats]
    frame = reader.read(convert_categoricals=False)
    leaps = pd.to_datetime(_LEAPS.split(), format="%y%m")
    leaps += pd.to_timedelta(np.arange(len(leaps)), "s")
    for column in frame.columns[[each.startswith("%tC") for each in formats]]:
        frame[column] -= pd.to_timedelta(leaps.searchsorted(frame[column], "right"), "s")
    return _of_frame(frame, dict(zip(frame.columns, map(sets.get, reader._lbllist), strict=True)))


def load_spss(file: BinaryIO, name: str, encoding: str | None) -> Workbook:
    import pyreadstat

    frame, about = pyreadstat.read_sav(cast(Any, file), encoding=encoding)
    return _of_frame(frame, about.variable_value_labels)


def load_parquet(file: BinaryIO, name: str, encoding: str | None) -> Workbook:
    from arro3.core import DataType
    from arro3.io import read_parquet

    reader = read_parquet(file)
    names, types, batches, count = reader.schema.names, reader.schema.types, [], 0
    for batch in reader:  # a few bytes can hold a billion rows
        batches.append(batch)
        check_unpacked((count := count + batch.num_rows) * len(names) * _CELL_BYTES, name)

    def cells(array: Any) -> list[object]:
        values: list[object] = array.to_pylist()
        return _as_shown(values) if DataType.is_float32(array.type) else values

    chunks = (map(cells, batch.columns) for batch in batches)
    return _workbook(names, count, chunks, [*map(DataType.is_dictionary, types)])


def load_json(file: BinaryIO, name: str, encoding: str | None) -> Workbook:
    """A list of records, alone, within an object or one to a line; or an object of columns."""
    import pandas as pd

    text = _REMARK.sub("", decoded(file.read(), name, encoding))
    decoder, values, end = json.JSONDecoder(), [], 0
    try:
        while start := _FILLED.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        message = say("Line {line} of {name} is not valid JSON.", line=str(error.lineno), name=name)
        raise UserError(message) from error
    data = values[0] if len(values) == 1 else values
    if records := max(_lists_of_records(data), key=len, default=None):
        return _of_frame(pd.json_normalize(records), {})
    columns = data.values() if isinstance(data, dict) else [None]
    cells = (each.values() if isinstance(each, dict) else each for each in columns)
    if all(isinstance(each, Iterable) and _are_cells(each) for each in cells):
        return _of_frame(pd.DataFrame(data), {})
    raise UserError(say("{name} is JSON, but holds no list of records.", name=name))


def _lists_of_records(data: object) -> Iterator[list[Any]]:
    if isinstance(data, list) and all(isinstance(each, dict) for each in data):
        yield data
    elif isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from _lists_of_records(each)


def _are_cells(items: Iterable[object]) -> bool:
    return not isinstance(items, str) and not any(isinstance(each, dict | list) for each in items)


def _of_frame(frame: "pd.DataFrame", labels: Mapping[str, Any]) -> Workbook:
    """A frame as a sheet. A column takes its value labels only where they name every value."""
    for name, named in labels.items():
        if named and frame[name].dropna().isin(list(named)).all():
            frame[name] = frame[name].map(named).astype("category")

    def cells(column: "pd.Series[Any]") -> list[object]:
        values: list[object] = column.astype(object).where(column.notna(), None).tolist()
        return _as_shown(values) if column.dtype == "float32" else values

    step = _STEP_CELLS // (frame.shape[1] + 1) + 1
    parts = (frame.iloc[start : start + step] for start in range(0, len(frame), step))
    chunks = ([cells(column) for _, column in part.items()] for part in parts)
    return _workbook([*frame], len(frame), chunks, [kind == "category" for kind in frame.dtypes])


def _workbook(
    names: list[Any], count: int, chunks: Iterable[Iterable[list[object]]], labelled: list[bool]
) -> Workbook:
    """A sheet of `count` rows, which come a few at a time, as columns."""
    rows = chain([names], (list(row) for chunk in chunks for row in zip(*chunk, strict=True)))
    sheet = Sheet(lambda: enumerate(rows), CellIndex(count, max(len(names) - 1, 0)), [], [])
    return Workbook([""], set(), lambda index: sheet, labels=np.flatnonzero(labelled).tolist())


def _as_shown(singles: list[object]) -> list[object]:
    """Floats of 32 bits as their programs show them: 3.1, and not 3.0999999046325684."""
    shown = np.array(singles, np.float32).astype(str).astype(float).tolist()
    return [None if old is None else new for old, new in zip(singles, shown, strict=True)]


def _format(suffixes: tuple[str, ...], start: bytes, loader: Loader) -> TableFormat:
    return TableFormat(suffixes, starting(start), partial(open_isolated, loader))


# Before its tag, a Stata file began with its version and byte order.
STATA = _format((".dta",), rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01", load_stata)
SPSS = _format((".sav", ".zsav"), rb"\$FL[23]", load_spss)
PARQUET = _format((".parquet",), rb"PAR1[\x00-\x08\x15-\x19]", load_parquet)
# In UTF-8 or UTF-16. The app's own model files are no tables.
JSON = _format(
    (".json", ".jsonl"),
    rb"[\xef\xbb\xbf\xfe\xff]*(?:(?://|#|```).*\n)*+[\s\0\[]*"
    rb'\{[\s\0]*"(?!format": *"descent-explorer)',
    load_json,
)
