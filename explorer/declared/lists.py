"""Settings that hold several values, as a tuple. Their flags may be repeated."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from explorer.declared.forms import Form
from explorer.messages import UserError, say


class Text(Form):
    """Any word, such as a column's name."""

    def __init__(self, metavar: str) -> None:
        self.metavar = metavar

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str)


@dataclass(frozen=True)
class Several(Form):
    """`--flag A B C`."""

    item: Form

    def accepts(self, value: Any) -> bool:
        return isinstance(value, tuple) and all(map(self.item.accepts, value))

    def flag_options(self) -> dict[str, Any]:
        return self.item.flag_options() | {"action": "extend", "nargs": "+"}

    def from_flag(self, parsed: Any) -> Any:
        return tuple(self.item.parse(str(item)) for item in _each(parsed))

    def flag_words(self, flag: str, value: Any) -> list[str]:
        return [flag, *map(str, value)]


@dataclass(frozen=True)
class Groups(Form):
    """`--flag A B`, with one word for each part."""

    parts: tuple[Form, ...]
    metavars: tuple[str, ...]

    def accepts(self, value: Any) -> bool:
        return isinstance(value, tuple) and all(
            isinstance(group, tuple)
            and len(group) == len(self.parts)
            and all(part.accepts(word) for part, word in zip(self.parts, group, strict=True))
            for group in value
        )

    def flag_options(self) -> dict[str, Any]:
        return {"action": "append", "nargs": len(self.parts), "metavar": self.metavars}

    def from_flag(self, parsed: Any) -> Any:
        groups = _each(parsed)
        if groups and not isinstance(groups[0], list | tuple):  # Python may give one group alone
            groups = [groups]
        return tuple(tuple(map(str, _each(group))) for group in groups)

    def flag_words(self, flag: str, value: Any) -> list[str]:
        return [word for group in value for word in (flag, *group)]


@dataclass(frozen=True)
class ByColumn(Form):
    """`--flag COL=VALUE`, or a dict in Python. It is kept as pairs."""

    metavar: str
    item: Form

    def accepts(self, value: Any) -> bool:
        return Groups((Text("COL"), self.item), ()).accepts(value)

    def parse(self, text: str) -> Any:
        column, _equals, value = text.rpartition("=")
        if not column:
            raise UserError(say("write it as {form}", form=self.metavar))
        return column, self.item.parse(value)

    def flag_options(self) -> dict[str, Any]:
        return super().flag_options() | {"action": "append"}

    def from_flag(self, parsed: Any) -> Any:
        given = parsed.items() if isinstance(parsed, Mapping) else _each(parsed)
        pairs = [self.parse(pair) if isinstance(pair, str) else pair for pair in given]
        return tuple(
            (str(column), self.item.parse(str(value)))
            for column, values in pairs
            for value in _each(values)
        )

    def flag_words(self, flag: str, value: Any) -> list[str]:
        return [word for c, item in value for word in Form().flag_words(flag, f"{c}={item}")]


def _each(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
