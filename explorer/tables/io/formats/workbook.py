"""A workbook, read in a child process: one that runs out of memory there takes nothing with it."""

import os
import zipfile
from dataclasses import replace
from typing import Any

from explorer.child import Child, Gone
from explorer.messages import Message, UserError, say
from explorer.progress import Progress
from explorer.tables import limits
from explorer.tables.io.contents import FileContents, TableFormat, contents_of, offer_next_sheet
from explorer.tables.io.text import open_bytes
from explorer.tables.io.transcript import Transcribed
from explorer.tables.io.workbooks import serving
from explorer.tables.io.workbooks.sheet import too_large
from explorer.tables.note import noted
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

_INDEXES = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_WAIT_SECONDS = 0.05


def _matches(source: Source, start: bytes) -> bool:
    if not start.startswith(b"PK\x03\x04"):
        return start.startswith(serving.OLD_EXCEL)
    try:
        with open_bytes(source) as file, zipfile.ZipFile(file) as archive:
            return not _INDEXES.isdisjoint(map(str.lower, archive.namelist()))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return not source.name.lower().endswith(".zip")  # to be refused in the right words


def _open(source: Source, options: ReadOptions, progress: Progress) -> FileContents:
    path = os.fsencode(source.path) if source.content is None and source.path else None
    with open_bytes(source) as file:
        name, content = source.name.encode(errors="replace").decode(), b"" if path else file.read()
    memory = limits.MAX_WORKBOOK_MEMORY
    request = serving.Request(name, path, content, options.sheet, memory)
    try:
        with Child(serving.__name__) as child:
            child.send(request)
            answer = _wait(child, progress)
    except Gone:
        raise too_large(source.name) from None
    if "refusal" in answer:
        raise UserError(_message(answer["refusal"]))
    sheet, sheets = answer["sheet"], tuple(answer["sheets"])
    notes = [noted(_message(note), None, None, note.get("lines", ())) for note in answer["notes"]]
    if options.sheet is None and (others := tuple(other for other in sheets if other != sheet)):
        message = say(
            "Read the sheet “{sheet}”. The workbook also has: {others}.", sheet=sheet, others=others
        )
        notes.insert(0, noted(message, offer_next_sheet(sheet, sheets)))
    return replace(
        contents_of(source.name, Transcribed(**answer["cells"]), from_1904=answer["from_1904"]),
        sheet=sheet,
        sheets=sheets,
        notes=tuple(notes),
    )


def _wait(child: Child, progress: Progress) -> dict[str, Any]:
    share = 0.0
    while not isinstance(news := child.receive(_WAIT_SECONDS), dict):
        progress(share := news or share)
    return news


def _message(sent: dict[str, Any]) -> Message:
    values = {key: _value(value) for key, value in sent["values"].items()}
    return Message(sent["template"], values, sent["plural"])


def _value(sent: object) -> object:
    if isinstance(sent, list):
        return tuple(map(_value, sent))
    return _message(sent) if isinstance(sent, dict) else sent


WORKBOOK = TableFormat(_SUFFIXES, _matches, _open)
