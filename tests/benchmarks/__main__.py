"""python -m tests.benchmarks [GROUP …] [--rows N]

Prints each figure beside its target. Both sides of every ratio are measured in this one run.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import (
    advice,
    animation,
    checks,
    columns,
    files,
    improve,
    launch,
    losses,
    model,
    penalties,
    predicting,
    reading,
    seeing,
    slider,
    touch,
    wide,
    window,
    workbooks,
)

GROUPS = {
    "model": model.figures,
    "penalties": penalties.figures,
    "losses": losses.figures,
    "advice": advice.figures,
    "columns": columns.figures,
    "files": files.figures,
    "improve": improve.figures,
    "reading": reading.figures,
    "defaults": reading.choosing_defaults,
    "predict": reading.predicting,
    "workbooks": workbooks.figures,
    "launch": launch.figures,
    "wide": wide.figures,
    "window": window.figures,
    "classes": window.of_classes,
    "checks": checks.figures,
    "predicting": predicting.figures,
    "seeing": seeing.figures,
    "touch": touch.figures,
    "slider": slider.figures,
    "animation": animation.figures,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", default=[*GROUPS], help=", ".join(GROUPS))
parser.add_argument("--rows", type=int, default=10_000_000, help="of the largest table")
parser.add_argument("--folder", type=Path, help="keep the generated tables here, for reuse")
flags = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch:
    folder = flags.folder or Path(scratch)
    folder.mkdir(parents=True, exist_ok=True)
    for group in flags.groups:
        if len(flags.groups) > 1:  # each in its own process: a window limits BLAS for good
            options = "--rows", str(flags.rows), "--folder", folder
            subprocess.run([sys.executable, "-m", __package__, group, *options], check=True)
            continue
        print(f"\n| {group} | Measured | Target | |\n|---|---|---|---|")
        for figure in GROUPS[group](flags.rows, folder):
            print(figure, flush=True)
