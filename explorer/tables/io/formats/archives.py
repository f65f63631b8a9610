"""A table inside a .zip or a .gz."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PureWindowsPath

from explorer.messages import UserError, say
from explorer.progress import Progress
from explorer.tables.io.contents import Packed, TableFormat, find_sheet, starting
from explorer.tables.io.transcript import check_unpacked
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

_STEP_BYTES = 1 << 22
_ABOUT = re.compile(
    r"(?i)(?:read_?me|leia_?me|licen[sc]e|codebook|di[ck][a-z]*ion[aá]r|descri|metada[dt])[^/]*$"
    r"|\.(?:json|html?)$"
)
_LITTER = re.compile(r"\.|~\$")  # hidden files, and the locks of open workbooks
_DAMAGE = zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError


def _unzip(source: Source, options: ReadOptions, progress: Progress) -> Packed:
    """The table in a zip. Of several it takes the largest, as the rest tend to describe it."""
    with source.open() as file, _refusing_damage(source), zipfile.ZipFile(file) as archive:
        members = _tables(archive)
        if not members:
            raise UserError(say("{name} has no table in it.", name=source.name))
        names = tuple(member.filename for member in members) if len(members) > 1 else ()
        chosen = max(members, key=lambda each: (not _ABOUT.search(each.filename), each.file_size))
        if names and options.sheet:
            chosen = members[find_sheet(names, options.sheet)]
        check_unpacked(chosen.file_size, source.name)
        with archive.open(chosen) as packed:
            size = max(chosen.file_size, 1)
            content = _unpack(packed.read, source, lambda: progress(packed.tell() / size))
    return Packed(Source(chosen.filename, None, content), names)


def _tables(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    from explorer.tables.io.formats import SUFFIXES  # it lists this format

    paths = {member: PureWindowsPath(member.filename.lower()) for member in archive.infolist()}
    files = [m for m, path in paths.items() if not m.is_dir() and not _LITTER.match(path.name)]
    tables = [member for member in files if paths[member].suffix in SUFFIXES]
    return tables or (files if len(files) == 1 else [])


def _gunzip(source: Source, options: ReadOptions, progress: Progress) -> Packed:
    size = source.size()
    with source.open() as file, _refusing_damage(source), gzip.open(file) as packed:
        content = _unpack(packed.read, source, lambda: progress(min(file.tell() / size, 1.0)))
    return Packed(Source(source.name, None, content))


def _unpack(read: Callable[[int], bytes], source: Source, tick: Callable[[], None]) -> bytes:
    content = io.BytesIO()
    while content.write(read(_STEP_BYTES)):
        check_unpacked(content.tell(), source.name)
        tick()
    return content.getvalue()


@contextmanager
def _refusing_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except _DAMAGE as error:
        raise UserError(
            say(
                "{name} is damaged or has a password. Download it again, or unpack it first.",
                name=source.name,
            )
        ) from error


ZIP = TableFormat((".zip",), starting(rb"PK\x03\x04|PK\x05\x06"), _unzip)
GZIP = TableFormat((".gz",), starting(rb"\x1f\x8b"), _gunzip)
