"""The kinds of value that a setting takes: which are valid, and how each is typed as a flag."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Final, Literal

from explorer.messages import Message, UserError, parse_count, parse_number, say

AUTO: Final = "auto"
Auto = Literal["auto"]


class Form:
    metavar: str

    def accepts(self, value: Any) -> bool:
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        """One typed word. Its range is checked later, by `accepts`."""
        return text

    def flag_options(self) -> dict[str, Any]:
        """For argparse, which calls `parse` on each word."""
        return {"metavar": self.metavar, "type": self.parse}

    def from_flag(self, parsed: Any) -> Any:
        return parsed

    def flag_words(self, flag: str, value: Any) -> list[str]:
        text = str(value)
        return [f"{flag}={text}"] if text.startswith("-") else [flag, text]


@dataclass(frozen=True)
class Number(Form):
    metavar: str
    low: float
    high: float
    whole: bool = False
    words: tuple[str, ...] = ()  # taken in place of a number, such as "auto"
    optional: bool = False  # None leaves the choice to the app
    step: float | None = None  # for one of a few values, which the window counts through

    def accepts(self, value: Any) -> bool:
        if value is None:
            return self.optional
        if isinstance(value, str):
            return value in self.words
        numeric = isinstance(value, Integral if self.whole else Real)
        return numeric and not isinstance(value, bool) and bool(self.low <= value <= self.high)

    def parse(self, text: str) -> Any:
        if text in self.words:
            return text
        value = parse_count(text) if self.whole else parse_number(text)
        if value is None and self.whole:
            raise UserError(say("“{text}” is not a whole number, 0 or more", text=text))
        if value is None:
            raise UserError(say("“{text}” is not a number", text=text))
        return value


@dataclass(frozen=True)
class OneOf(Form):
    titles: Mapping[str, Message]

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and value in self.titles

    def flag_options(self) -> dict[str, Any]:
        return {"choices": self.titles}


class Switch(Form):
    """Its flag takes no value, and asks for the opposite of the default."""

    def accepts(self, value: Any) -> bool:
        return value in (True, False)

    def flag_options(self) -> dict[str, Any]:
        return {"action": "store_const"}

    def flag_words(self, flag: str, value: Any) -> list[str]:
        return [flag]
