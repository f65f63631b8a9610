"""The .descent file: a zip of study.json, its arrays, and the bytes of the table's own file."""

import hashlib
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np

from explorer.exports.files.atomic import replacing
from explorer.exports.files.study_migrations import from_version_1, from_version_2
from explorer.exports.files.study_versions import Arrays, SavedData, SavedStudy
from explorer.exports.files.versioned import DocumentFormat
from explorer.messages import UserError, file_error, say
from explorer.progress import Progress
from explorer.tables import limits
from explorer.tables import source as sources
from explorer.tables.source import Member, Source

STUDY_SUFFIX = ".descent"
STUDY_FORMAT = DocumentFormat(
    "descent-explorer-study", say("a Descent Explorer study"), [from_version_1, from_version_2]
)
MAX_INDEX_BYTES = 200_000_000
MAX_ARRAY_BYTES = 8_000_000_000  # in all: twice the largest table that the reader takes
_INDEX, _DATA = "study.json", "data"
_BLOCK_BYTES = 1 << 20
_DAMAGE = zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, UnicodeError


def write_study(
    path: Path, study: SavedStudy, histories: Arrays, write_table: Callable[[IO[bytes]], object]
) -> None:
    """Write the zip that `write_table` gives, and add the study and its runs' arrays to it."""
    index = STUDY_FORMAT.encode(study)
    _check_size(path, len(index), MAX_INDEX_BYTES)
    with replacing(path) as file:
        write_table(file)
        with zipfile.ZipFile(file, "a") as archive:
            archive.writestr(_INDEX, index, zipfile.ZIP_DEFLATED, 1)
            for name, content in histories.members.items():
                archive.writestr(name, content.data)  # floats shrink too little for the time


def pack_table(arrays: Arrays, source: Source | None, progress: Progress, file: IO[bytes]) -> None:
    """Write a zip of a table's arrays and its source's bytes, a block at a time."""
    advance = _meter(progress, sum(map(len, arrays.members.values())), source)
    # A large table that has lost its file is written as the window closes, so it must be quick.
    method = zipfile.ZIP_DEFLATED if source else zipfile.ZIP_STORED
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        for name, content in arrays.members.items():
            with archive.open(name, "w", force_zip64=True) as member:
                for at in range(0, len(content), _BLOCK_BYTES):
                    advance(member.write(content[at : at + _BLOCK_BYTES].data))
        if source:
            with archive.open(_DATA, "w", force_zip64=True) as member:
                for block in _source_blocks(source):
                    advance(member.write(block))


def read_study(path: Path, progress: Progress) -> tuple[SavedStudy, Arrays, Source | None]:
    """Read a study, its arrays and the source that it holds. A large source stays in the zip."""
    with _opened(path) as (archive, saved):
        parts = [each for each in archive.infolist() if each.filename not in (_INDEX, _DATA)]
        size = sum(each.file_size for each in parts)
        _check_size(path, size, MAX_ARRAY_BYTES)
        source = _held_source(path, archive, saved.data)
        advance, arrays = _meter(progress, size, source), Arrays()
        for each in parts:
            content = arrays.members[each.filename] = np.zeros(each.file_size, np.uint8)
            with archive.open(each) as member:
                for at in range(0, len(content), _BLOCK_BYTES):
                    advance(member.readinto(content[at : at + _BLOCK_BYTES]))  # type: ignore[attr-defined]
        if source and source.member:  # so that any damage shows now, and not within the reader
            for block in _source_blocks(source):
                advance(len(block))
        return saved, arrays, source


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, SavedStudy]]:
    try:
        with zipfile.ZipFile(path) as archive:
            # zipfile unpacks the other methods whole, whatever size a member declares.
            methods = {each.compress_type for each in archive.infolist()}
            usual = methods <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
            if not usual or _INDEX not in archive.namelist():
                raise STUDY_FORMAT.foreign(path.name)
            _check_size(path, archive.getinfo(_INDEX).file_size, MAX_INDEX_BYTES)
            yield archive, STUDY_FORMAT.decode(_whole(archive, _INDEX), SavedStudy, path.name)
    except OSError as error:
        raise file_error(path, error) from error
    except _DAMAGE as error:
        raise UserError(
            say("{file} is damaged, or is not a Descent Explorer study.", file=path.name)
        ) from error


def _held_source(path: Path, archive: zipfile.ZipFile, data: SavedData) -> Source | None:
    if data.path is not None:
        return None
    held = archive.getinfo(_DATA)
    _check_size(path, held.file_size, limits.MAX_FILE_BYTES)
    if held.file_size <= sources.HELD_BYTES:
        return Source(data.name, None, _whole(archive, _DATA))
    return Source(data.name, member=Member(path.absolute(), _DATA, held.file_size, held.CRC))


def _whole(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)  # with no size, it has no bound


def _check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise UserError(
            say(
                "{file} unpacks to more than {limit} MB, which no study does.",
                file=path.name,
                limit=limit // 10**6,
            )
        )


def _meter(progress: Progress, size: int, source: Source | None) -> Callable[[int], None]:
    """Return a function that reports so many more bytes as done, of `size` and the source's."""
    done, total = 0, size + (source.size() if source else 0)

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(done / max(total, done, 1))

    return advance


def _source_blocks(source: Source) -> Iterator[bytes]:
    try:
        with source.open() as file:
            yield from iter(partial(file.read, _BLOCK_BYTES), b"")
        source.open().close()  # it refuses a file that has changed meanwhile
    except OSError as error:
        raise file_error(source.path or source.name, error) from error


def checksum(source: Source, progress: Progress) -> str:
    digest, advance = hashlib.sha256(), _meter(progress, 0, source)
    for block in _source_blocks(source):
        digest.update(block)
        advance(len(block))
    return digest.hexdigest()


def find_source(data: SavedData, places: list[Path], progress: Progress) -> Source | None:
    """Find the very file that a study refers to. A place may be another study that holds it."""
    for place in dict.fromkeys(places):
        with suppress(OSError, UserError):
            if not place.is_file():
                continue
            if place.suffix.lower() == STUDY_SUFFIX:
                with _opened(place) as (archive, other):
                    if other.data.sha256 == data.sha256 and other.data.path is None:
                        return _held_source(place, archive, other.data)
            elif checksum(source := Source.of_file(place), progress) == data.sha256:
                return source
    return None
