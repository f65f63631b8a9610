"""Flags → the same selection, settings and reading options that the window makes."""

import argparse
import math
import re
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from explorer.declared import Declared, Number, Setting
from explorer.exports.documents.command import SEPARATOR_NAMES, reading_keyword
from explorer.messages import UserError, _, joined, say
from explorer.model.settings import Settings
from explorer.study.data.selection import Selection
from explorer.tables.options import Kind, ReadOptions, Way

_LOG_EVERY = 50
# argparse words these itself, through gettext. They stand here to enter the catalogue.
_ARGPARSE_WORDS = (
    say("usage: "),
    say("positional arguments"),
    say("options"),
    say("show this help message and exit"),
    say("show program's version number and exit"),
    say("%(prog)s: error: %(message)s\n"),
    say("argument %(argument_name)s: %(message)s"),
    say("the following arguments are required: %s"),
    say("unrecognized arguments: %s"),
    say("invalid choice: %(value)r (choose from %(choices)s)"),
    say("expected one argument"),
    say("expected at least one argument"),
)


def parser() -> argparse.ArgumentParser:
    vars(argparse)["_"] = _  # its own lookup knows only the process-wide gettext domain
    top = argparse.ArgumentParser(
        prog="descent-explorer",
        description=_("Linear, logistic and Poisson regression, on your own table."),
        epilog=_("With no command, or with only a file, it opens the window."),
        allow_abbrev=False,
    )
    top.add_argument("--version", action="version", version=version("descent-explorer"))
    commands = top.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    train = command("train", _("fit a model to a table"))
    predict = command("predict", _("predict each row of a table with a saved model"))
    columns = command("columns", _("show how a table is read"))
    check = command("check", _("check the numbers that your own loop printed"))
    predict.add_argument("model", type=Path, metavar="MODEL", help=_("a JSON model file"))
    for each in (train, check):
        _training_flags(each.add_argument)
        vars(each)["_negative_number_matcher"] = re.compile(r"-[.,]?\d")  # so -0,5 is a value
    _output_flags(train.add_argument)
    predict.add_argument("--out", type=Path, metavar="PATH", help=_("write the CSV to this file"))
    bounds = _("add the bounds of each 95% prediction interval").replace("%", "%%")
    predict.add_argument("--intervals", action="store_true", help=bounds)
    threshold = Settings.declarations()["threshold"]
    parse = _as_argument(threshold.form.parse)
    predict.add_argument(threshold.flag, type=parse, metavar="P", help=str(threshold.help))
    following = _("in place of FILE, the next N dates, for a model that needs only a date")
    predict.add_argument("--next", type=_positive, metavar="N", help=following)
    for each in (columns, check):
        each.add_argument("--json", action="store_true", help=_("print JSON"))
    for each in (train, predict, columns, check):
        table = _("a text table or a workbook")
        # With nargs="?", no flag could stand between MODEL and FILE.
        each.add_argument("file", type=Path, metavar="FILE", help=table).required = each != predict
        _reading_flags(each.add_argument_group(_("reading options")).add_argument)
    check.add_argument("trace", type=Path, metavar="TRACE", help=_("J or θ by epoch, as printed"))
    return top


def _training_flags(add: Callable[..., object]) -> None:
    add(
        "--target",
        metavar="COL",
        help=_("a name or position; needed unless the table makes it plain"),
    )
    add(
        "--features",
        nargs="*",
        metavar="COL",
        help=_("default: all but ids, giveaways and columns with many gaps"),
    )
    add(
        "--column",
        action="append",
        default=[],
        metavar="NAME=FORMULA",
        help=_("a new column, such as age=2024-year"),
    )
    for each in (*Selection.declarations().values(), *Settings.declarations().values()):
        options = each.form.flag_options()
        if "type" in options:
            options["type"] = _as_argument(options["type"])
        if options.get("action") == "store_const":
            options["const"] = not each.default
        add(each.flag, dest=each.name, help=_help(each), **options)


def _output_flags(add: Callable[..., object]) -> None:
    add(
        "--log-every",
        nargs="?",
        type=_positive,
        const=_LOG_EVERY,
        metavar="N",
        help=_("print J every N epochs (default: 50)"),
    )
    add(
        "--out",
        type=Path,
        metavar="PATH",
        help=_("write a .json, .csv, .xlsx, .py, .html or .gif file"),
    )
    add("--json", action="store_true", help=_("print the model file"))


def _help(each: Setting) -> str:
    text = each.help
    if each.default and each.default is not True:
        text = joined(text, say("Default: {value}.", value=each.default))
    return str(text).replace("%", "%%")


def _reading_flags(add: Callable[..., object]) -> None:
    add("--encoding", metavar="NAME", help=_("such as utf-8 or cp1250"))
    add("--separator", type=_separator, metavar="C", help=_("one character, “tab” or “space”"))
    add("--header-row", type=_whole, metavar="N", help=_("the header's line, or 0 for none"))
    add("--decimal", choices=(".", ","), metavar=".|,", help=_("the decimal mark"))
    add("--date-order", choices=("dmy", "mdy"), help=_("day or month first"))
    add("--missing", action="append", metavar="TEXT", help=_("one more marker of a missing value"))
    add("--sheet", metavar="NAME", help=_("a workbook's sheet, by name or position"))
    add("--type", action="append", type=_kind, metavar="COL=KIND", help=_("number, date or text"))
    ways = _("how to read one column: {ways}").format(ways=", ".join(Way))
    add("--read", action="append", type=_way, metavar="COL=WAY", help=ways)
    add("--zero", action="append", metavar="MARK", help=_("a mark that stands for 0"))
    add("--exact-text", action="store_true", help=_("keep apart spellings that differ in case"))
    add("--keep-totals", action="store_true", help=_("keep rows that look like totals"))
    add("--keep-line", action="append", type=_positive, metavar="N", help=_("read it as data"))
    add("--last-row", type=_positive, metavar="N", help=_("the table's last line"))


def declared_in(flags: argparse.Namespace, shape: type[Declared]) -> dict[str, Any]:
    """The values of those of its settings that were given."""
    return {
        name: each.form.from_flag(parsed)
        for name, each in shape.declarations().items()
        if (parsed := getattr(flags, name)) is not None
    }


def reading_from(flags: argparse.Namespace) -> ReadOptions:
    values: dict[str, Any] = {}
    for name, usual in vars(ReadOptions()).items():
        if (given := getattr(flags, reading_keyword(name), None)) is not None:
            values[name] = type(usual)(given) if isinstance(given, list) else given
    return ReadOptions(**values)


def _as_argument(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """A parser whose refusals argparse shows. It hides the words of any other error."""

    def convert(text: str) -> Any:
        try:
            return parse(text)
        except UserError as error:
            raise argparse.ArgumentTypeError(error.message) from error

    return convert


_whole: Callable[[str], int] = _as_argument(Number("N", 0, math.inf, whole=True).parse)


def _positive(text: str) -> int:
    if not (value := _whole(text)):
        raise argparse.ArgumentTypeError(_("it must be 1 or more"))
    return value


def _separator(text: str) -> str:
    separator = SEPARATOR_NAMES.get(text, text.replace("\\t", "\t"))
    if len(separator) != 1:
        raise argparse.ArgumentTypeError(_("one character, “tab” or “space”"))
    return separator


def _kind(text: str) -> tuple[str, Kind]:
    column, _equals, kind = text.rpartition("=")
    if not column or kind not in (Kind.NUMBER, Kind.DATE, Kind.TEXT):
        raise argparse.ArgumentTypeError(_("write COL=number, COL=date or COL=text"))
    return column, Kind(kind)


def _way(text: str) -> tuple[str, Way]:
    column, _equals, way = text.rpartition("=")
    if not column or way not in [*Way]:
        raise argparse.ArgumentTypeError(
            _("write COL=WAY, where WAY is one of: {ways}").format(ways=", ".join(Way))
        )
    return column, Way(way)
