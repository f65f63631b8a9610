"""The command line, or the Python call, that repeats a run or takes up a note's offer."""

import re
import shlex
import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from explorer.declared import ByColumn, Declared, Form
from explorer.model.record import Outcome
from explorer.model.settings import AUTO, Settings
from explorer.study.data.changes import as_read, new_columns, renamed_formulas
from explorer.study.data.formulas.parser import lineage, spelled
from explorer.study.data.selection import Selection
from explorer.study.data.shaping import renamed
from explorer.study.run import Moment
from explorer.tables.note import KEPT_LINES, Offer
from explorer.tables.options import ALIGNED_SPACES, ReadOptions
from explorer.tables.table import Table

SEPARATOR_NAMES = {"tab": "\t", "space": ALIGNED_SPACES}
_FLAGS = {"kinds": "type", "ways": "read", "keep_lines": "keep_line"}  # the rest are their fields
_NEEDS_NO_QUOTES = re.compile(r"[\w./:\\=+-]+")
_SLASHES_BEFORE_A_QUOTE = re.compile(r'\\+(?="|\Z)')
_VARIABLE = re.compile(r"%(\w)(?=[\w()]*(?::[^%]*)?%)")


def command_words(moment: Moment) -> list[str]:
    table, new, selection, settings = _request(moment)
    words = ["train", _place(table), *Form().flag_words("--target", selection.target)]
    for name, text in new.items():
        words += Form().flag_words("--column", f"{spelled(name)}={text}")
    # After --features, a name that starts with a dash would be taken for a flag.
    dashed = {name: str(at) for at, name in enumerate([*table.names, *new], 1) if name[0] == "-"}
    selection = renamed(selection, dashed)
    words += ["--features", *selection.features]
    return words + selection.flag_words() + settings.flag_words() + reading_words(_reading(table))


def command_line(moment: Moment) -> str:
    return shell_line(["descent-explorer", *command_words(moment)])


def python_call(moment: Moment) -> str:
    table, new, selection, settings = _request(moment)
    keywords: dict[str, Any] = {"target": selection.target, "features": selection.features}
    keywords |= ({"column": new} if new else {}) | _keywords(selection) | _keywords(settings)
    keywords |= {reading_keyword(name): value for name, value in _unusual(_reading(table)).items()}
    lines = [repr(_place(table)), *(f"{name}={_bare(value)!r}" for name, value in keywords.items())]
    arguments = "".join(f"    {line},\n" for line in lines)
    return f"import explorer\n\nmodel = explorer.train(\n{arguments})\n"


def _reading(table: Table) -> ReadOptions:
    """The options that read a table again, with what an earlier file settled spelled out."""
    options = table.options
    if options.usual_decimal == table.layout.decimal == ",":
        options = replace(options, decimal=",")
    if options.usual_date_order and options.usual_date_order == table.layout.date_order:
        options = replace(options, date_order=options.usual_date_order)
    return replace(options, usual_decimal=None, usual_date_order=None, usual_columns={})


def _request(moment: Moment) -> tuple[Table, dict[str, str], Selection, Settings]:
    """What to ask of the file, by its own names, to end at this moment."""
    run, table = moment.run, as_read(moment.run.dataset.table)
    in_file = dict(zip(run.dataset.table.names, table.names, strict=False))
    ended = moment == run.end() and run.outcome not in {None, Outcome.STOPPED}
    settings = run.settings if ended else run.descended
    # An adaptive optimizer's automatic α and decay depend on the epochs.
    if run.plan.alpha_limit is None and not run.plan.rule.optimizer.second_order:
        settings = replace(settings, alpha=run.plan.rule.alpha, decay=run.plan.rule.decay)
    if settings.epochs != AUTO or not ended:
        settings = replace(settings, epochs=max(1, moment.epoch))
    used = lineage(new_columns(run.dataset.table), run.dataset.selection.columns)
    formulas = renamed_formulas(run.dataset.table, in_file).items()
    new = {name: text for name, text in formulas if name in used}
    return table, new, renamed(run.dataset.selection, in_file), settings


def _place(table: Table) -> str:
    return str(table.source.path or table.source.name)


def _keywords(values: Declared) -> dict[str, Any]:
    found = {}
    for name, each in values.declarations().items():
        if (value := getattr(values, name)) != each.default:
            by_column = isinstance(each.form, ByColumn) and len(dict(value)) == len(value)
            found[name] = dict(value) if by_column else value
    return found


def _bare(value: Any) -> Any:
    """A value in types that print as literals: no enum, and none of numpy's."""
    if isinstance(value, dict):
        return {key: _bare(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [*map(_bare, value)]
    if isinstance(value, float):
        return float(value)
    return str(value) if isinstance(value, str) else value


def shell_line(words: Iterable[str]) -> str:
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, words))


def _for_windows(word: str) -> str:
    """Quote a word for Windows. subprocess.list2cmdline would leave > and & to the shell."""
    if _NEEDS_NO_QUOTES.fullmatch(word):
        return word
    doubled = _SLASHES_BEFORE_A_QUOTE.sub(lambda slashes: slashes[0] * 2, word)
    # The Command Prompt expands %NAME% even in quotes, but knows no variable called "N"AME.
    return '"' + _VARIABLE.sub(r'%"\1"', doubled.replace('"', '""')) + '"'


SEPARATOR_NAMES = {"tab": "\t", "space": ALIGNED_SPACES}

_FLAGS = {"kinds": "type", "ways": "read", "keep_lines": "keep_line"}  # the rest are their fields


def reading_words(options: ReadOptions) -> list[str]:
    return [word for pair in _unusual(options).items() for word in _flags(*pair)]


def _unusual(options: ReadOptions) -> dict[str, object]:
    usual = vars(ReadOptions())
    return {name: value for name, value in vars(options).items() if value != usual[name]}


def reading_keyword(field: str) -> str:
    """A reading option's keyword in Python. Its flag is the same, with - for _."""
    return _FLAGS.get(field, field)


def offer_words(offer: Offer) -> list[str]:
    """The flags that do what a note's button does. None where they would fill the screen."""
    words = reading_words(ReadOptions(**offer.reading))
    for name, value in offer.selection.items():
        if setting := Selection.declarations().get(name):  # default features follow the flags
            words += setting.form.flag_words(setting.flag, value)
    return words if len(words) <= KEPT_LINES + 1 else []


def _flags(name: str, value: object) -> list[str]:
    flag = "--" + reading_keyword(name).replace("_", "-")
    if name == "separator":
        value = next((word for word, mark in SEPARATOR_NAMES.items() if mark == value), value)
    if value is True:
        return [flag]
    value = (*value.items(),) if isinstance(value, dict) else value
    items = value if isinstance(value, tuple) else (value,)
    spelled = ("=".join(item) if isinstance(item, tuple) else item for item in items)
    return [word for item in spelled for word in Form().flag_words(flag, item)]
