"""A setting is declared once. Its check, flag, field in the window and key in files follow."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from functools import cache
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Any, ClassVar, Final, Literal, Self, get_type_hints

from explorer.messages import Message, UserError, parse_count, parse_number, say

AUTO: Final = "auto"
Auto = Literal["auto"]


class Form:
    metavar: str

    def accepts(self, value: Any) -> bool:
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        """Read one typed word. Its range is checked later, by `accepts`."""
        return text

    def flag_options(self) -> dict[str, Any]:
        """The keywords for argparse, which calls `parse` on each word."""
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
    """An on-or-off value. Its flag takes no word, and asks for the opposite of the default."""

    def accepts(self, value: Any) -> bool:
        return value in (True, False)

    def flag_options(self) -> dict[str, Any]:
        return {"action": "store_const"}

    def flag_words(self, flag: str, value: Any) -> list[str]:
        return [flag]


class Text(Form):
    """Any word, such as a column's name."""

    def __init__(self, metavar: str, optional: bool = False) -> None:
        self.metavar, self.optional = metavar, optional

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) or (value is None and self.optional)

    def from_flag(self, parsed: Any) -> Any:
        return str(parsed)  # Python may give a column's position


@dataclass(frozen=True)
class Several(Form):
    """A tuple of values, typed as `--flag A B C`."""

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
    """A tuple of groups, each typed as `--flag A B`, with one word for each part."""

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
    """Pairs of a column and a value, typed as `--flag COL=VALUE` or as a dict in Python."""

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


@dataclass(frozen=True)
class Setting:
    default: Any
    form: Form
    title: Message
    help: Message
    refusal: Message | None = None  # of a value that the form does not accept
    # From the values of all the fields to why this one does not apply, if it does not.
    objection: Callable[[Any], Message | None] = lambda values: None
    more: bool = True  # whether the window gives it a field under More
    flag: str = ""
    name: str = ""  # the field's: its key in study files and its keyword in Python

    def named(self, name: str) -> "Setting":
        negation = "no-" if self.default is True else ""
        flag = self.flag or f"--{negation}{name.replace('_', '-')}"
        of_columns = isinstance(self.form, Text | Several | Groups | ByColumn)  # set from menus
        return replace(self, name=name, flag=flag, more=self.more and not of_columns)

    def check(self, value: object) -> None:
        if not self.form.accepts(value):
            unfit = say("{setting} cannot be “{value}”.", setting=self.title, value=value)
            raise UserError(self.refusal or unfit)


def setting(default: Any, form: Form, title: Message, help: Message, **rest: Any) -> Any:
    return field(default=default, metadata={Setting: Setting(default, form, title, help, **rest)})


class Declared:
    """Frozen settings, checked when made. One that does not apply must be at its default."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __post_init__(self) -> None:
        declared = self.declarations().values()
        for each in declared:
            each.check(getattr(self, each.name))
        for each in declared:
            if getattr(self, each.name) != each.default and (reason := each.objection(self)):
                raise UserError(reason)

    @classmethod
    @cache
    def declarations(cls) -> Mapping[str, Setting]:
        return {f.name: f.metadata[Setting].named(f.name) for f in fields(cls) if f.metadata}

    def changed(self, **changes: Any) -> Self:
        """A copy with these values, and with any setting that no longer applies reset."""
        declared = self.declarations()
        for name in changes.keys() & declared.keys():
            declared[name].check(changes[name])
        values = SimpleNamespace(**vars(self) | changes)
        for each in declared.values():
            if each.name not in changes and each.objection(values):
                changes[each.name] = each.default
                setattr(values, each.name, each.default)
        return replace(self, **changes)

    def flag_words(self, since: Self | None = None) -> list[str]:
        """The flags that ask for these values, or for those that differ from `since`."""
        return [
            word
            for each in self.declarations().values()
            if (value := getattr(self, each.name)) != getattr(since, each.name, each.default)
            for word in each.form.flag_words(each.flag, value)
        ]

    def stored(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        """Read stored values. An absent one takes its default; a bad one raises ValueError."""
        import msgspec

        hints = get_type_hints(cls)
        try:
            return cls(**{key: msgspec.convert(item, hints[key]) for key, item in stored.items()})
        except (KeyError, TypeError, msgspec.ValidationError) as error:
            raise ValueError(error) from error
