"""The command line that repeats a run."""

import os
import shlex
import subprocess
from dataclasses import fields

from explorer.model.descent import Outcome
from explorer.model.settings import AUTO, Settings
from explorer.study.data.selection import Selection
from explorer.study.run import Moment
from explorer.tables.options import ALIGNED_SPACES, ReadOptions

SEPARATOR_NAMES = {"tab": "\t", "space": ALIGNED_SPACES}


def command_words(moment: Moment) -> list[str]:
    run, table = moment.run, moment.run.dataset.table
    selection = run.dataset.selection
    # After --features, a name that starts with a dash would be taken for a flag.
    features = [
        str(table.names.index(name) + 1) if name.startswith("-") else name
        for name in selection.features
    ]
    words = ["train", str(table.source.path or table.source.name)]
    words += [*_flag("target", selection.target), "--features", *features]
    words += _changed(selection, Selection(selection.target, selection.features), "seed")
    words += _changed(run.settings, Settings(), "epochs")
    ended = moment == run.end() and run.outcome not in {None, Outcome.STOPPED}
    if run.settings.epochs != AUTO or not ended:
        words += _flag("epochs", max(1, moment.epoch))
    return words + _changed(table.options, ReadOptions())


def command_line(moment: Moment) -> str:
    words = ["descent-explorer", *command_words(moment)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _changed(
    chosen: Settings | Selection | ReadOptions, usual: object, skip: str = ""
) -> list[str]:
    """Flags are named after the fields that they set."""
    words = []
    for name in (field.name for field in fields(chosen) if field.name != skip):
        value = getattr(chosen, name)
        if value != getattr(usual, name):
            words += _flags(name, value)
    return words


def _flags(name: str, value: object) -> list[str]:
    match name, value:
        case "shuffle", _:
            return ["--no-shuffle"]
        case "start", tuple(theta):
            return _flag(name, ",".join(map(repr, theta)))
        case "missing", tuple(markers):
            return [word for marker in markers for word in _flag(name, marker)]
        case "kinds", dict(kinds):
            return [word for c, kind in kinds.items() for word in _flag("type", f"{c}={kind}")]
        case "separator", _:
            return _flag(name, next((k for k, v in SEPARATOR_NAMES.items() if v == value), value))
    return _flag(name, value)


def _flag(name: str, value: object) -> list[str]:
    flag, text = f"--{name.replace('_', '-')}", str(value)
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]
