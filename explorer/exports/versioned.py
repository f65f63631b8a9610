"""JSON documents that name their format and version."""

from dataclasses import dataclass
from typing import TypeVar

import msgspec

from explorer.messages import Message, UserError, say

T = TypeVar("T")


@dataclass(frozen=True)
class _Stamp:
    format: str = ""
    version: int = 0


@dataclass(frozen=True)
class DocumentFormat:
    name: str
    version: int
    title: Message

    def encode(self, body: object) -> bytes:
        document = {"format": self.name, "version": self.version, **msgspec.to_builtins(body)}
        return msgspec.json.format(msgspec.json.encode(document)) + b"\n"

    def decode(self, content: bytes, shape: type[T], file: str) -> T:
        content = content.removeprefix(b"\xef\xbb\xbf")  # editors add this mark
        try:
            stamp = msgspec.json.decode(content, type=_Stamp)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            if self.name.encode() in content:
                raise self.damaged(file, error) from error
            raise self.foreign(file) from error
        if stamp.format != self.name:
            raise self.foreign(file)
        if stamp.version > self.version:
            raise UserError(
                say(
                    "{file} has format version {version}, from a newer Descent Explorer. "
                    "Update the app to open it.",
                    file=file,
                    version=stamp.version,
                )
            )
        if stamp.version < 1:
            raise self.damaged(file, say("it has no valid version"))
        try:
            return msgspec.json.decode(content, type=shape)
        except (ValueError, msgspec.DecodeError) as error:
            raise self.damaged(file, error) from error

    def foreign(self, file: str) -> UserError:
        return UserError(say("{file} is not {kind}.", file=file, kind=self.title))

    def damaged(self, file: str, cause: object) -> UserError:
        return UserError(say("{file} is damaged: {cause}.", file=file, cause=cause))
