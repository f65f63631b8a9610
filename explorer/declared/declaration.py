"""A declaration, and the base of the frozen values whose fields are declared."""

from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from functools import cache
from types import SimpleNamespace
from typing import Any, ClassVar, Self, get_type_hints

from explorer.declared.forms import Form
from explorer.messages import Message, UserError, say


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
        return replace(self, name=name, flag=self.flag or f"--{negation}{name.replace('_', '-')}")

    def check(self, value: object) -> None:
        if not self.form.accepts(value):
            unfit = say("{setting} cannot be “{value}”.", setting=self.title, value=value)
            raise UserError(self.refusal or unfit)


def setting(default: Any, form: Form, title: Message, help: Message, **rest: Any) -> Any:
    return field(default=default, metadata={Setting: Setting(default, form, title, help, **rest)})


class Declared:
    """Valid once made. A setting that does not apply must stand at its default."""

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
        """With these values, and with the others reset where they no longer apply."""
        declared = self.declarations()
        for name in changes.keys() & declared.keys():
            declared[name].check(changes[name])
        values = SimpleNamespace(**vars(self) | changes)
        for each in declared.values():
            if each.name not in changes and each.objection(values):
                changes[each.name] = each.default
                setattr(values, each.name, each.default)
        return replace(self, **changes)

    def flag_words(self) -> list[str]:
        """The flags that ask for these values."""
        return [
            word
            for each in self.declarations().values()
            if (value := getattr(self, each.name)) != each.default
            for word in each.form.flag_words(each.flag, value)
        ]

    def stored(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        """A setting that is absent takes its default. Anything else amiss raises ValueError."""
        import msgspec

        hints = get_type_hints(cls)
        try:
            return cls(**{key: msgspec.convert(item, hints[key]) for key, item in stored.items()})
        except (KeyError, TypeError, msgspec.ValidationError) as error:
            raise ValueError(error) from error
