"""JSON documents that name their format and version, and are brought up to date when read."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from explorer.messages import Message, UserError, say

T = TypeVar("T")
Json = dict[str, Any]
Migration = Callable[[Json], Json]
_DAMAGE = ValueError, LookupError, TypeError, AttributeError, RecursionError, msgspec.DecodeError


@dataclass(frozen=True)
class DocumentFormat:
    """A versioned kind of document. `migrations[0]` takes version 1 to 2, and so on.

    A key that a migration misses, or finds of the wrong type, is reported as damage.
    """

    name: str
    title: Message
    migrations: Sequence[Migration]

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def encode(self, body: object) -> bytes:
        stamp = {"format": self.name, "version": self.version}
        document = stamp | msgspec.to_builtins(body)
        try:
            content = msgspec.json.encode(document)
        except UnicodeEncodeError:  # a file's name may hold bytes that are no text
            content = json.dumps(document, ensure_ascii=False).encode(errors="replace")
        return msgspec.json.format(content) + b"\n"

    def decode(self, content: bytes, shape: type[T], file: str) -> T:
        """Decode a document of any version into `shape`, the newest version's type."""
        if self.name.encode() not in content:
            raise self.foreign(file)
        with self.checking(file):
            data = msgspec.json.decode(content.removeprefix(BOM_UTF8))  # which editors add
        version = self._version_of(data, file)
        with self.checking(file):
            for migrate in self.migrations[version - 1 :]:
                data = migrate(data)
            return msgspec.convert(data, shape)

    @contextmanager
    def checking(self, file: str) -> Iterator[None]:
        """Report whatever is amiss with the values used within as damage to the file."""
        try:
            yield
        except _DAMAGE as error:
            raise self.damaged(file, error) from error

    def _version_of(self, data: object, file: str) -> int:
        if not isinstance(data, dict) or data.get("format") != self.name:
            raise self.foreign(file)
        if type(version := data.get("version")) is not int or version < 1:
            raise self.damaged(file, say("it has no valid version"))
        if version > self.version:
            message = say(
                "{file} has format version {version}, from a newer Descent Explorer. "
                "Update the app to open it.",
                file=file,
                version=version,
            )
            raise UserError(message)
        return version

    def foreign(self, file: str) -> UserError:
        return UserError(say("{file} is not {kind}.", file=file, kind=self.title))

    def damaged(self, file: str, cause: object) -> UserError:
        return UserError(say("{file} is damaged: {cause}.", file=file, cause=cause))
