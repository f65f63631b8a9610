import subprocess
import sys
import time
from dataclasses import dataclass

import numpy as np
import psutil


@dataclass
class Figure:
    work: str
    value: float
    unit: str
    detail: str = ""
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self):
        target = verdict = ""
        if self.at_least is not None:
            target, verdict = f"≥ {self.at_least:g}{self.unit}", self.value >= self.at_least
        if self.at_most is not None:
            target, verdict = f"≤ {self.at_most:g}{self.unit}", self.value <= self.at_most
        measured = f"{float(f'{self.value:.3g}'):g}{self.unit}"
        measured += f" ({self.detail})" if self.detail else ""
        verdict = {True: "met", False: "missed", "": ""}[verdict]
        return f"| {self.work} | {measured} | {target} | {verdict} |"


def seconds(work):
    time.sleep(0.2)  # BLAS threads spin for a while, and would slow whichever side comes next
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best(*works, repeats=5):
    """The fastest time of each. They take turns, so that a noisy spell hits all alike."""
    return np.min([[seconds(work) for work in works] for _ in range(repeats)], axis=0).tolist()


def ratio(work, one, other, **target):
    return Figure(work, one / other, "×", f"{one:.3g} s against {other:.3g} s", **target)


def process(*arguments):
    """The seconds and the peak gigabytes of a whole Python process."""
    start, peak = time.perf_counter(), 0
    child = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while child.poll() is None:
        peak = max(peak, child.memory_info().rss)
        time.sleep(0.02)
    if child.returncode:
        raise RuntimeError(f"{arguments} failed")
    return time.perf_counter() - start, peak / 1e9


def linear_data(rows, features, seed=0):
    random = np.random.default_rng(seed)
    X = random.uniform(0, 100, size=(rows, features))
    return X, X @ np.linspace(-1, 1, features) + random.normal(size=rows) * 10


def table_file(folder, rows, semicolons=False, classes=False):
    """Ten features and a target, to four decimals. One block of rows repeats, to write quickly."""
    path = folder / f"{rows}{'-semicolons' * semicolons}{'-classes' * classes}.csv"
    if not path.exists():
        block = min(rows, 100_000)
        X, y = linear_data(block, 10)
        lines = np.column_stack([X, y > 0 if classes else y]).round(4).tolist()
        text = "".join(",".join(map(str, line)) + "\n" for line in lines)
        marks = str.maketrans(",.", ";,") if semicolons else {}
        with path.open("w") as file:
            file.write((",".join(f"x{n}" for n in range(10)) + ",y\n").translate(marks))
            file.writelines([text.translate(marks)] * (rows // block))
    return path
