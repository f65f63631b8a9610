"""Which character separates the cells."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import dropwhile

from explorer.messages import UserError, say
from explorer.tables.io.records import WIDE_SPACES, split_records
from explorer.tables.io.text import unwrap
from explorer.tables.options import ALIGNED_SPACES
from explorer.tables.table import fold
from explorer.tables.values.forms import is_value, is_word

SEPARATORS = (",", ";", "\t", "|")
SAMPLE_LINES = 200
SAMPLE_CHARS = 60_000

_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)


@dataclass(frozen=True)
class Split:
    """How well a separator splits the sample."""

    separator: str
    width: int  # the usual number of cells
    agreement: float  # the share of rows that have the usual number of cells
    values: float  # the share of those rows' cells that are numbers or dates


def declared_separator(first_line: str) -> str | None:
    """The character that a `sep=;` line names."""
    found = _DECLARATION.fullmatch(first_line.rstrip(" ") or first_line)
    return found[1] if found and found[1] != '"' else None


def choose_separator(lines: list[str], chosen: str | None, known_names: Collection[str]) -> str:
    if chosen is not None and (len(chosen) != 1 or chosen in '"\r\n\0'):
        raise UserError(say("The separator must be one character, and not a quote or line end."))
    sample = _sample(_without_preamble(lines))
    if chosen == ALIGNED_SPACES:
        aligned = _aligned(sample)
        return aligned.separator if aligned else chosen
    if chosen := chosen or declared_separator(lines[0]):
        return chosen
    unused = next((mark for mark in ",\t;|" if not any(mark in line for line in sample)), ",")
    if _is_one_column(sample, spaced=len(lines) > 2 and not lines[1].strip()):
        return unused
    delimited, aligned = _delimited(sample), _aligned(sample)
    if delimited is None:
        if sample and fold(sample[0]) in known_names:
            return unused
        return aligned.separator if aligned and _is_aligned_table(sample, aligned) else unused
    if aligned and aligned.values > delimited.values + 0.1 and aligned.agreement > 0.8:
        # Tabs with spaces inside the cells are far more common than a mix of the two.
        mixed = delimited.separator != "\t" or delimited.values == 0
        if mixed and aligned.agreement >= delimited.agreement:
            return aligned.separator
    return delimited.separator


def wrapped_separator(lines: list[str], chosen: str | None, *, cells: bool) -> str | None:
    """The separator within rows that are each one cell: lines in quotes, or a sheet's column A."""
    sample = _sample(lines)
    inner = [*map(unwrap, sample)]
    if cells:
        wrapped = sample if all("\t" not in line for line in inner) else []
    else:
        wrapped = [line for line in sample if line[0] == '"' and unwrap(line) != line]
        # A spreadsheet may put in quotes just the lines that had some. But "1,5", is two cells.
        padded = sample[:1] != wrapped[:1] and any(line.endswith('",') for line in wrapped)
        if padded or len(wrapped) <= len(sample) / 2:
            wrapped = [line for line in wrapped if '""' in line]
    split = (_split(inner, chosen) if chosen else _delimited(inner)) if wrapped else None
    if split is None or split.agreement < 0.6 or all(map(is_value, inner)):
        return None

    def fitting(texts: Iterable[str]) -> Iterator[list[str]]:
        rows = split_records([*texts], 1, split.separator)
        return (row.cells for row in rows if len(row.cells) == split.width)

    # One column of 1,5 or of addresses has no name for each part.
    named = not any(map(is_value, next(fitting(inner)))) or (split.width > 2 and split.values > 0.5)
    valued = any(any(map(is_value, row)) for row in fitting(map(unwrap, wrapped)))
    return split.separator if named and valued else None


def _without_preamble(lines: list[str]) -> list[str]:
    """The lines less leading comments, which start with a semicolon that no other line has."""
    rest = list(dropwhile(lambda line: line.startswith(";"), lines))
    commented = any(rest) and not any(";" in line for line in rest)
    return [line for line in (rest if commented else lines) if line != "#"]


def _sample(lines: list[str]) -> list[str]:
    filled = [line for line in lines[: SAMPLE_LINES * 10] if line.strip()]
    uncommented = [line for line in filled if not line.startswith(("# ", "##", "//", "```"))]
    sample, size = [], 0
    for line in (uncommented or filled)[:SAMPLE_LINES]:
        sample.append(line)
        size += len(line)
        if size > SAMPLE_CHARS and len(sample) > 20:
            break
    return sample


def _is_one_column(sample: list[str], *, spaced: bool) -> bool:
    """A lone name over values such as 1,5 or 31 Jan 2024, which only seem to be several cells."""
    if not sample or any(mark in sample[0] for mark in SEPARATORS):
        return False
    if spaced or "  " in sample[0].strip():  # a title, or aligned names
        return False
    return len(sample) > 1 and not any(map(is_word, sample[1:]))


def _is_aligned_table(sample: list[str], aligned: Split) -> bool:
    if aligned.separator == WIDE_SPACES:
        return True
    # One word over labels such as "Zone 1" names a single column.
    labels = len(sample[0].split()) == 1 and aligned.values <= 0.5
    return aligned.values > 0 and not labels


def _split(sample: list[str], separator: str) -> Split | None:
    rows = [record.cells for record in split_records(sample, 1, separator)]
    # Titles and footers have one cell, and may outnumber the rows of a short table.
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return None
    width = max(widths, key=lambda width: (widths[width], width))
    # The names must not count against the one separator that splits them.
    below = rows[1:] if len(rows) > 2 else rows
    cells = [cell for row in below if len(row) == width for cell in row[:50] if cell.strip()]
    values = sum(map(is_value, cells)) / max(len(cells), 1)
    if widths.total() <= len(rows) / 2 and (widths[width] < 2 or values == 0):
        return None
    return Split(separator, width, widths[width] / len(rows), values)


def _delimited(sample: list[str]) -> Split | None:
    present = [mark for mark in SEPARATORS if any(mark in line for line in sample)]
    splits = [split for mark in present if (split := _split(sample, mark))]
    if splits and splits[0].separator == ",":
        # Beside a mark that splits more of the rows into values, commas are within the numbers.
        commas, *others = splits
        if any(each.values > 0 and each.agreement > commas.agreement for each in others):
            splits = others
    best = max((split.agreement for split in splits), default=0.0)
    likely = [split for split in splits if split.agreement >= 0.7 * best]
    # Cutting at decimal commas or inside names leaves scraps that are not values.
    most = max((split.values for split in likely), default=0.0)
    likely = [split for split in likely if split.values >= most - 0.1]
    if likely:  # one that splits more rows, and no worse, needs no judge
        top = max(likely, key=lambda split: (split.agreement, split.values))
        likely = [s for s in likely if s.agreement == top.agreement or s.values > top.values]
    return max(likely, key=partial(_likelihood, sample), default=None)


def _likelihood(sample: list[str], split: Split) -> tuple[float, ...]:
    """A split's rank. Quotes stand beside the separator, and commas are likeliest in text."""
    mark = split.separator
    quotes = sum(line.count(f'"{mark}') + line.count(f'{mark}"') for line in sample)
    return split.agreement, quotes, split.width, split.values, mark != ","


def _aligned(sample: list[str]) -> Split | None:
    splits = [split for gap in (ALIGNED_SPACES, WIDE_SPACES) if (split := _split(sample, gap))]
    return max(splits, key=lambda split: (split.agreement, split.values), default=None)
