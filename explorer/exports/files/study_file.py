"""The .descent file: a zip of study.json, its arrays and, where it is small enough, the data."""

import hashlib
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.exports.files.atomic import keep_input, replacing
from explorer.exports.files.study_versions import SavedArray, SavedData, SavedStudy, from_version_1
from explorer.exports.files.versioned import DocumentFormat
from explorer.messages import UserError, file_error, say
from explorer.progress import Progress

STUDY_SUFFIX = ".descent"
STUDY_FORMAT = DocumentFormat(
    "descent-explorer-study", 2, say("a Descent Explorer study"), [from_version_1]
)
MAX_MEMBER_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
_INDEX, _DATA = "study.json", "data"
_HASH_BYTES = 1 << 22
_DAMAGE = zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, UnicodeError


class DataNotFound(UserError):
    """The file that a study refers to has moved or changed. The user may know where it is."""


@dataclass(frozen=True)
class Arrays:
    members: dict[str, bytes] = field(default_factory=dict)

    def add(self, array: NDArray[Any]) -> SavedArray:
        member, kind = f"arrays/{len(self.members)}", array.dtype.name
        self.members[member] = array.astype(array.dtype.newbyteorder("<")).tobytes()
        return SavedArray(member, kind, array.shape)  # type: ignore[arg-type]

    def get(self, saved: SavedArray) -> NDArray[Any]:
        values = np.frombuffer(self.members[saved.member], np.dtype(saved.type).newbyteorder("<"))
        return values.reshape(saved.shape).astype(saved.type)


@dataclass(frozen=True)
class Contents:
    study: SavedStudy
    data: bytes | None
    arrays: Arrays


def write_study(path: Path, contents: Contents, source: Path | None) -> None:
    keep_input(path, source)
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, True, 1) as zip_:
        zip_.writestr(_INDEX, STUDY_FORMAT.encode(contents.study))
        if contents.data is not None:
            zip_.writestr(_DATA, contents.data)
        for member, content in contents.arrays.members.items():
            zip_.writestr(member, content)


def read_study(path: Path) -> Contents:
    try:
        with zipfile.ZipFile(path) as zip_:
            if _INDEX not in zip_.namelist():
                raise STUDY_FORMAT.foreign(path.name)
            sizes = [member.file_size for member in zip_.infolist()]
            _check_size(path, max(sizes), MAX_MEMBER_BYTES)
            _check_size(path, sum(sizes), MAX_UNPACKED_BYTES)
            members = {name: _member(zip_, name) for name in zip_.namelist()}
            saved = STUDY_FORMAT.decode(members[_INDEX], SavedStudy, path.name)
            data = members[_DATA] if saved.data.path is None else None
            return Contents(saved, data, Arrays(members))
    except OSError as error:
        raise file_error(path, error) from error
    except _DAMAGE as error:
        raise UserError(
            say("{file} is damaged, or is not a Descent Explorer study.", file=path.name)
        ) from error


def _check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise UserError(
            say(
                "{file} unpacks to more than {limit} MB, which no study does.",
                file=path.name,
                limit=limit // 10**6,
            )
        )


def _member(zip_: zipfile.ZipFile, name: str) -> bytes:
    with zip_.open(name) as member:
        return member.read(zip_.getinfo(name).file_size + 1)


def checksum(path: Path, progress: Progress) -> str:
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            while block := file.read(_HASH_BYTES):
                digest.update(block)
                progress(file.tell() / max(size, file.tell()))
    except OSError as error:
        raise file_error(path, error) from error
    return digest.hexdigest()


def locate(data: SavedData, study: Path, found: Path | None, progress: Progress) -> Path:
    """The data that a study refers to: where it was, or beside the study."""
    places = [found] if found else [Path(str(data.path)), study.parent / Path(data.name).name]
    present = [place for place in dict.fromkeys(places) if place.is_file()]
    for place in present:
        if checksum(place, progress) == data.sha256:
            return place
    if present:
        raise DataNotFound(say("{path} has changed since this study was saved.", path=present[0]))
    raise DataNotFound(say("This study's data is no longer at {path}.", path=places[0]))
