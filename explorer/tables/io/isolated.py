"""Reads a file in a child process, where a library that crashes or swells takes nothing with it."""

import os
import pkgutil
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import psutil

from explorer.child import Child, Gone, Link
from explorer.messages import Message, UserError, say
from explorer.progress import Progress, stage
from explorer.tables import limits
from explorer.tables.io.contents import FileContents, contents_of, find_sheet, offer_next_sheet
from explorer.tables.io.transcript import PercentCell, Stored, check_unpacked
from explorer.tables.io.workbooks.sheet import UNSAVED, Sheet, Workbook, transcribe
from explorer.tables.note import noted
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

_WAIT_SECONDS = 0.05
_STUDIED_ROWS = 100
_TYPED_NUMBER = re.compile(r"[^\W\d]{0,2}[^\w\s]{0,3} ?\d[\d.,' ]*\D{0,4}")

Loader = Callable[[BinaryIO, str, str | None], Workbook]  # given the file's name and encoding


@dataclass(frozen=True)
class _Request:
    loader: str
    name: str
    path: bytes | None  # None where the content is sent
    content: bytes
    encoding: str | None
    sheet: str | None
    most_memory: int


def open_isolated(
    loader: Loader, source: Source, options: ReadOptions, progress: Progress
) -> FileContents:
    """The chosen sheet, or the first with a table, of the workbook that `loader` makes."""
    check_unpacked(source.size(), source.name)
    path = os.fsencode(source.path) if source.content is None and source.path else None
    with source.open() as file:
        name, content = source.name.encode(errors="replace").decode(), b"" if path else file.read()
    function, memory = f"{loader.__module__}:{loader.__name__}", limits.MAX_WORKBOOK_MEMORY
    request = _Request(function, name, path, content, options.encoding, options.sheet, memory)
    answer = _ask_child(request, progress)
    if "refusal" in answer:
        raise UserError(_value(answer["refusal"]))
    sheet, sheets = answer["sheet"], tuple(filter(None, answer["sheets"]))
    notes = [noted(_value(note), None, None, note.get("lines", ())) for note in answer["notes"]]
    if options.sheet is None and (others := tuple(other for other in sheets if other != sheet)):
        message = say(
            "Read the sheet “{sheet}”. The file also has: {others}.", sheet=sheet, others=others
        )
        notes.insert(0, noted(message, offer_next_sheet(sheet, sheets)))
    contents = contents_of(source.name, answer["content"], Stored(**answer["stored"]))
    return replace(contents, sheet=sheet or None, sheets=sheets, notes=tuple(notes))


def _ask_child(request: _Request, progress: Progress) -> dict[str, Any]:
    try:
        with Child(__name__) as child:
            child.send(request)
            share = 0.0
            while not isinstance(news := child.receive(_WAIT_SECONDS), dict):
                progress(share := news or share)
            return news
    except Gone:
        raise UserError(_too_large(request.name)) from None


def _value(sent: Any) -> Any:
    """A message or one of its values, as it was before it was sent."""
    if isinstance(sent, dict):
        values = {key: _value(value) for key, value in sent["values"].items()}
        return Message(sent["template"], values, sent["plural"])
    return tuple(map(_value, sent)) if isinstance(sent, list) else sent


def _too_large(name: str) -> Message:
    return say("{name} needs too much memory to read, or is damaged. Save it as CSV.", name=name)


def serve(link: Link) -> None:
    """The child's work: it sends the share done now and then, and last the sheet or a refusal."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # a crash is the parent's to put into words
    request = _Request(**link.receive())
    _watch_memory(request.most_memory)
    link.send(_answer(request, link.send))


def _watch_memory(most: int) -> None:
    """End this process before it drives the machine to swap."""
    if psutil.Process().memory_info().rss > most:
        os._exit(1)
    again = threading.Timer(_WAIT_SECONDS, _watch_memory, [most])
    again.daemon = True
    again.start()


def _answer(request: _Request, progress: Progress) -> dict[str, object]:
    name, path = request.name, Path(os.fsdecode(request.path)) if request.path else None
    try:
        with Source(name, path, None if path else request.content).open() as file:
            book = pkgutil.resolve_name(request.loader)(file, name, request.encoding)
            progress(0.1)
            wanted = request.sheet if book.names[0] else "1"  # named columns have no sheets
            at = None if wanted is None else find_sheet(book.names, wanted)
            at, sheet = _first_table(book) if at is None else (at, book.load(at))
        content, stored, notes = transcribe(book, sheet, name, stage(progress, 0.5, 1))
    except UserError as error:
        return {"refusal": error.message}
    except MemoryError:
        return {"refusal": _too_large(name)}
    except BaseException:  # each library has its own errors for damage, and Rust has panics
        refusal = say(
            "{name} is damaged, has a password, or is not a workbook or table that this app knows. "
            "Save it again as .xlsx, .ods or CSV.",
            name=name,
        )
        return {"refusal": refusal}
    names = {"sheet": book.names[at], "sheets": book.names}
    return names | {"content": content, "stored": stored, "notes": notes}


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
    return cell is UNSAVED or type(cell) in (int, float, PercentCell)
