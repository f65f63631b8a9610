"""The `check` command."""

import argparse
import json

from explorer.cli.terminal import progress_bar, show
from explorer.cli.train import asked_run
from explorer.messages import _
from explorer.study.homework.diagnosis import diagnose
from explorer.study.homework.trace import read_trace, text_of
from explorer.tables.source import Source

DEPARTS = 4


def check(flags: argparse.Namespace) -> int:
    trace = read_trace(text_of(Source.of_file(flags.trace)))
    run = asked_run(flags)
    with progress_bar(_("Checking")) as progress:
        found = diagnose(run.dataset, run.settings, trace, progress, flags.start is None)
    if flags.json:
        causes = [cause.name for cause in found.causes]
        document = {"matches": found.matches, "epoch": found.epoch}
        print(json.dumps(document | {"cause": next(iter(causes), None), "causes": causes}))
    else:
        for line in filter(None, (found.headline, found.detail, *found.formulas)):
            show(line)
    return 0 if found.matches else DEPARTS
