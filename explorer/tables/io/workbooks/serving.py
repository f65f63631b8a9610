"""The child's side: chooses a sheet of a workbook, and sends it back as text."""

import io
import os
import re
import threading
import zipfile
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import psutil

from explorer.child import Link
from explorer.messages import UserError, file_error, say
from explorer.progress import Progress, stage
from explorer.tables import limits
from explorer.tables.io.contents import find_sheet
from explorer.tables.io.transcript import Percent, check_unpacked
from explorer.tables.io.workbooks.sheet import UNSAVED, Sheet, Workbook, too_large, transcribe

OLD_EXCEL = b"\xd0\xcf\x11\xe0"

_WATCH_SECONDS = 0.05
_STUDIED_ROWS = 100
_TYPED_NUMBER = re.compile(r"[^\W\d]{0,2}[^\w\s]{0,3} ?\d[\d.,' ]*\D{0,4}")


@dataclass(frozen=True)
class Request:
    name: str
    path: bytes | None  # None where the content is sent
    content: bytes
    sheet: str | None
    most_memory: int = limits.MAX_WORKBOOK_MEMORY


def serve(link: Link) -> None:
    """Sends the share done now and then, and last the sheet or a refusal."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # a crash is the parent's to put into words
    request = Request(**link.receive())
    _watch_memory(request.most_memory)
    try:
        link.send(_answer(request, link.send))
    except UserError as error:
        link.send({"refusal": error.message})
    except MemoryError:
        link.send({"refusal": too_large(request.name).message})
    except BaseException:  # each library has its own errors for damage, and Rust has panics
        refusal = say(
            "{name} is not a workbook, or it is damaged or has a password. "
            "Save it again as .xlsx, .ods or CSV.",
            name=request.name,
        )
        link.send({"refusal": refusal})


def _watch_memory(most: int) -> None:
    """Ends this process before it drives the machine to swap."""
    if psutil.Process().memory_info().rss > most:
        os._exit(1)
    again = threading.Timer(_WATCH_SECONDS, _watch_memory, [most])
    again.daemon = True
    again.start()


def _answer(request: Request, progress: Progress) -> dict[str, object]:
    with _open_file(request) as file:
        book = _open_workbook(file, request.name)
        progress(0.1)
        chosen = None if request.sheet is None else find_sheet(book.names, request.sheet)
        index, sheet = _first_table(book) if chosen is None else (chosen, book.load(chosen))
    cells, notes = transcribe(
        sheet, request.name, stage(progress, 0.5, 1), from_1904=book.from_1904
    )
    return {
        "cells": cells,
        "sheet": book.names[index],
        "sheets": book.names,
        "notes": notes,
        "from_1904": book.from_1904,
    }


def _open_file(request: Request) -> BinaryIO:
    try:
        path = request.path and Path(os.fsdecode(request.path))
        return path.open("rb") if path else io.BytesIO(request.content)
    except OSError as error:
        raise file_error(request.name, error) from error


def _open_workbook(file: BinaryIO, name: str) -> Workbook:
    """Each library is imported only for its own kind, as this process starts for every file."""
    if file.read(len(OLD_EXCEL)) == OLD_EXCEL:
        from explorer.tables.io.workbooks.xls import open_xls

        check_unpacked(file.seek(0, os.SEEK_END), name)
        file.seek(0)
        return open_xls(file, name)
    with zipfile.ZipFile(file) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()), name)
        is_ods = "content.xml" in archive.namelist()
    if is_ods:
        from explorer.tables.io.workbooks.ods import open_ods

        return open_ods(file, name)
    from explorer.tables.io.workbooks.xlsx import open_xlsx

    return open_xlsx(file, name)


def _first_table(book: Workbook) -> tuple[int, Sheet]:
    fallback = None
    for index in sorted(range(len(book.names)), key=book.hidden.__contains__):
        sheet = book.load(index)
        if _has_a_table(sheet):
            return index, sheet
        if fallback is None and any(cell != "" for _, cells in sheet.rows() for cell in cells):
            fallback = index, sheet
    return fallback or (0, book.load(0))


def _has_a_table(sheet: Sheet) -> bool:
    """Whether a sheet has rows of several cells with numbers among them, unlike a cover."""
    rows = ([cell for cell in cells if cell != ""] for _, cells in sheet.rows())
    filled = islice(filter(None, rows), _STUDIED_ROWS)
    return sum(len(row) > 1 and any(map(_is_number, row)) for row in filled) > 1


def _is_number(cell: object) -> bool:
    if isinstance(cell, str):
        return _TYPED_NUMBER.fullmatch(cell.strip()) is not None
    return cell is UNSAVED or type(cell) in (int, float, Percent)
