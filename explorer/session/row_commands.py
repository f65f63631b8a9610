"""The commands that change which rows a model is fitted to."""

from functools import partial

from explorer.messages import say
from explorer.session import reshaping
from explorer.session.command import Command, always, on_study
from explorer.session.files import swapping

SWAPS = {
    "reload": Command(
        say("Reload the file"),
        swapping.reload,
        lambda s: s.document.table.source.path,
        "Ctrl+Shift+R",
        "reload",
        say("Read the file as it is now, and keep the model's shape"),
    ),
    "swap": Command(
        say("Swap in another file…"),
        swapping.ask_to_swap,
        always,
        tip=say("Fit the same model to another table with the same columns"),
    ),
}
EXCLUSIONS = {
    "exclude_rows": Command(
        say("Exclude the selected rows"),
        on_study(partial(reshaping.set_excluded, excluded=True)),
        lambda s: len(reshaping.chosen_lines(s, excluded=False)),
        "Ctrl+D",
    ),
    "restore_rows": Command(
        say("Restore the selected rows"),
        on_study(partial(reshaping.set_excluded, excluded=False)),
        lambda s: len(reshaping.chosen_lines(s, excluded=True)),
        "Ctrl+Shift+D",
    ),
    "restore_all_rows": Command(
        say("Restore all the excluded rows"),
        on_study(reshaping.restore_all),
        lambda s: s.document.selection.exclude_lines,
    ),
}
