"""Formats of named, typed columns, each read as a DataFrame: Stata, SPSS, Parquet and JSON."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, BinaryIO, cast

import numpy as np

from explorer.messages import UserError, say
from explorer.tables.io.contents import TableFormat
from explorer.tables.io.isolated import Loader, open_isolated
from explorer.tables.io.text import decoded
from explorer.tables.io.transcript import check_unpacked
from explorer.tables.io.workbooks.sheet import Place, Row, Sheet, Workbook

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
    return _workbook(frame, dict(zip(frame.columns, map(sets.get, reader._lbllist), strict=True)))


def load_spss(file: BinaryIO, name: str, encoding: str | None) -> Workbook:
    import pyreadstat

    frame, about = pyreadstat.read_sav(cast(Any, file), encoding=encoding)
    return _workbook(frame, about.variable_value_labels)


def load_parquet(file: BinaryIO, name: str, encoding: str | None) -> Workbook:
    import fastparquet

    table = fastparquet.ParquetFile(file)
    check_unpacked(table.count() * len(table.columns) * _CELL_BYTES, name)
    return _workbook(table.to_pandas(index=False), {})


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
        return _workbook(pd.json_normalize(records), {})
    columns = data.values() if isinstance(data, dict) else [None]
    cells = (each.values() if isinstance(each, dict) else each for each in columns)
    if all(isinstance(each, Iterable) and _are_cells(each) for each in cells):
        return _workbook(pd.DataFrame(data), {})
    raise UserError(say("{name} is JSON, but holds no list of records.", name=name))


def _lists_of_records(data: object) -> Iterator[list[Any]]:
    if isinstance(data, list) and all(isinstance(each, dict) for each in data):
        yield data
    elif isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from _lists_of_records(each)


def _are_cells(items: Iterable[object]) -> bool:
    return not isinstance(items, str) and not any(isinstance(each, dict | list) for each in items)


def _workbook(frame: "pd.DataFrame", labels: Mapping[str, Any]) -> Workbook:
    """A frame as a sheet. A column takes its value labels only where they name every value."""
    for name, named in labels.items():
        if named and frame[name].dropna().isin(list(named)).all():
            frame[name] = frame[name].map(named).astype("category")
    step = _STEP_CELLS // (frame.shape[1] + 1) + 1

    def rows() -> Iterator[Row]:
        yield 0, list(frame.columns)
        for start in range(0, len(frame), step):
            columns = (_cells(column) for _, column in frame.iloc[start : start + step].items())
            yield from enumerate(map(list, zip(*columns, strict=True)), start + 1)

    sheet = Sheet(rows, Place(len(frame), max(frame.shape[1] - 1, 0)), [], [])
    categories = [at for at, kind in enumerate(frame.dtypes) if kind == "category"]
    return Workbook([""], set(), lambda index: sheet, labels=categories)


def _cells(column: "pd.Series[Any]") -> Iterator[object]:
    gaps = column.isna().tolist()
    if column.dtype == "float32":  # 3.1 as Stata shows it, and not 3.0999999046325684
        values = column.to_numpy().astype(str).astype(float).tolist()
    else:
        values = column.tolist()
    return ("" if gap else value for gap, value in zip(gaps, values, strict=True))


def _format(suffixes: tuple[str, ...], start: bytes, loader: Loader) -> TableFormat:
    matches = re.compile(start).match
    return TableFormat(
        suffixes, lambda _, first: bool(matches(first)), partial(open_isolated, loader)
    )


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
