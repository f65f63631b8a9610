"""Runs a command, and turns whatever goes wrong into a sentence and an exit status."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from explorer.cli.arguments import parser
from explorer.cli.terminal import tell, with_remedy
from explorer.faults import explain, is_expected
from explorer.messages import _, file_error, say

FAULT, BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 1, 2, 130, 141


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        return _command(parser().parse_args(arguments))
    except KeyboardInterrupt:
        tell(_("Interrupted."))
        return INTERRUPTED
    except BrokenPipeError:
        return CLOSED_PIPE
    except Exception as error:
        tell(say("Error: {cause}", cause=with_remedy(explain(error))))
        return BAD_INPUT if is_expected(error) else FAULT


def _command(flags: argparse.Namespace) -> int:
    # Imported by name and late, so that --help and a mistyped flag need not wait for pandas.
    command = getattr(import_module(f"explorer.cli.{flags.command}"), flags.command)
    try:
        status: int = command(flags)
        sys.stdout.flush()
    except OSError as error:  # files report their own errors, so this is the output
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit flushes again
        closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
        if closed_on_windows or isinstance(error, BrokenPipeError):
            raise BrokenPipeError from error
        raise file_error(_("the output"), error, writing=True) from error
    return status
