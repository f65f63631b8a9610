"""The command line that repeats a run."""

from dataclasses import replace

from explorer.declared import Form
from explorer.exports.reading_flags import reading_words
from explorer.exports.shell import shell_line
from explorer.model.descent import Outcome
from explorer.model.settings import AUTO
from explorer.study.data.changes import as_read
from explorer.study.data.shaping import renamed
from explorer.study.run import Moment


def command_words(moment: Moment) -> list[str]:
    run, table = moment.run, as_read(moment.run.dataset.table)
    in_file = dict(zip(run.dataset.table.names, table.names, strict=True))
    selection = renamed(run.dataset.selection, in_file)
    words = ["train", str(table.source.path or table.source.name)]
    words += Form().flag_words("--target", selection.target)
    # After --features, a name that starts with a dash would be taken for a flag.
    dashed = {name: str(at) for at, name in enumerate(table.names, start=1) if name.startswith("-")}
    selection = renamed(selection, dashed)
    words += ["--features", *selection.features]
    settings = run.settings
    if run.plan.alpha_limit is None:  # its automatic α and decay depend on the epochs
        settings = replace(settings, alpha=run.plan.rule.alpha, decay=run.plan.rule.decay)
    ended = moment == run.end() and run.outcome not in {None, Outcome.STOPPED}
    if settings.epochs != AUTO or not ended:
        settings = replace(settings, epochs=max(1, moment.epoch))
    return words + selection.flag_words() + settings.flag_words() + reading_words(table.options)


def command_line(moment: Moment) -> str:
    return shell_line(["descent-explorer", *command_words(moment)])
