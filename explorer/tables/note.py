"""A message about a guess, with the cells that it concerns and the other way to take them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from explorer.messages import Message, say, say_count
from explorer.tables.options import Kind, Way

KEPT_LINES = 9  # one more than a message lists
SHOWN_CHARS = 40

T = TypeVar("T")


@dataclass(frozen=True)
class Offer:
    """A button's worth of change, to fields of the reading options or else of the selection."""

    label: Message
    reading: Mapping[str, Any] = field(default_factory=dict)
    selection: Mapping[str, Any] = field(default_factory=dict)

    def applied(self, choices: T) -> T:
        """Tuples and dicts are added to; any other field is replaced."""
        changes = dict(self.reading or self.selection)
        for name, change in changes.items():
            now = getattr(choices, name)
            if isinstance(now, tuple):
                changes[name] = (*(item for item in now if item not in change), *change)
            elif isinstance(now, dict):
                changes[name] = now | change
        return replace(choices, **changes)  # type: ignore[type-var]


@dataclass(frozen=True)
class Note(Message):
    offer: Offer | None = None
    column: str | None = None
    lines: tuple[int, ...] = ()  # the first few


def noted(
    message: Message, offer: Offer | None, column: str | None = None, lines: Iterable[int] = ()
) -> Note:
    return Note(message.template, message.values, message.plural, offer, column, tuple(lines))


def offer(label: Message, **reading: object) -> Offer:
    return Offer(label, reading)


def offer_way(label: Message, name: str, way: Way) -> Offer:
    return offer(label, ways=((name, way),))


def offer_kind(name: str, kind: Kind) -> Offer:
    labels = {
        Kind.NUMBER: say("Read as numbers"),
        Kind.DATE: say("Read as dates"),
        Kind.TEXT: say("Read as text"),
    }
    return offer(labels[kind], kinds={name: kind})


def leave_out(lines: Sequence[int]) -> Offer:
    label = say_count("Leave out {count} row", "Leave out {count} rows", len(lines))
    return Offer(label, selection={"exclude_lines": tuple(lines)})


def quoted(texts: Iterable[str]) -> tuple[str, ...]:
    """Cells as a note shows them: each once, on one line, and cut short."""
    short = (" ".join(text.split()) for text in texts)
    cut = (text if len(text) <= SHOWN_CHARS else text[:SHOWN_CHARS] + "…" for text in short)
    return tuple(f"“{text}”" for text in dict.fromkeys(cut))


@dataclass
class Lines:
    """How many lines had something in common, and the first few of them with their cells."""

    count: int = 0
    first: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)

    def add(self, line: int, text: str = "") -> None:
        self.count += 1
        if len(self.first) < KEPT_LINES:
            self.first.append(int(line))
            self.texts.append(text)

    @property
    def listed(self) -> tuple[int, ...]:
        return tuple(sorted(self.first))

    def say_count(self, singular: str, plural: str, /, **values: object) -> Message:
        """A message with the `{count}`, `{lines}` and `{texts}` of these lines."""
        shown = {"lines": self.listed, "texts": quoted(self.texts)}
        return say_count(singular, plural, self.count, **shown | values)

    @staticmethod
    def of(lines: Collection[int]) -> "Lines":
        return Lines(len(lines), sorted(lines)[:KEPT_LINES])
