"""The calculator's sheet for pasted rows."""

from explorer.exports.spreadsheet import pages as look
from explorer.exports.spreadsheet.book import NO_ANSWER, TOP, Book, only_if
from explorer.exports.spreadsheet.new_columns import Workings
from explorer.exports.spreadsheet.pages import cell
from explorer.messages import _
from explorer.progress import Progress

MOST_ROWS, FEWEST_ROWS = 500, 10
_FORMULAS_FOR_ROWS = 20_000  # a wide model gets fewer ready rows, to open quickly


def write_many_rows(book: Book, progress: Progress) -> None:
    """A row is its prediction and its inputs. Hidden beyond are the inputs as taken, and X."""
    page, entries, count = book.many, book.entries, len(book.model.terms)
    first, width = TOP + 1, len(entries)
    used, taken = width + 2, width + 3

    def steps_in(row: int) -> Workings:
        typed = [cell(row, 1 + at) for at in range(width)]
        return book.steps(typed, lambda at: cell(row, taken + at))

    terms = taken + len(steps_in(first).formulas)
    last = TOP + min(max(_FORMULAS_FOR_ROWS // (terms - taken + count), FEWEST_ROWS), MOST_ROWS)
    advice = _(
        "Paste rows under the headings. Orange is outside the training range, and red is "
        "unusable. For more rows, copy a whole row down."
    )
    page.title(_("Many rows"), advice)
    titles = book.predicted, *map(book.label, entries)
    page.headings(TOP, 0, *((title, look.RIGHT) for title in titles))
    page.widths(*(min(max(1.2 * len(title) + 2, 18), 50) for title in titles))
    page.sheet.set_column(used, terms + count - 1, None, None, {"hidden": True})
    page.sheet.freeze_panes(first, 1)
    page.sheet.set_selection(first, 1, first, 1)
    for place, entry in enumerate(entries):
        ends = (first, 1 + place), (last, 1 + place)
        page.sheet.data_validation(*ends[0], *ends[1], entry.validation)
        value = cell(first, taken + place)
        page.mark(*ends, f"ISERROR({value})", look.UNUSABLE)
        if not entry.field.levels:
            low, high = (entry.as_taken(end) for end in (entry.field.low, entry.field.high))
            outside = f"AND(ISNUMBER({value}),OR({value}<{low!r},{value}>{high!r}))"
            page.mark(*ends, outside, look.OUTSIDE)
    styles = [entry.style | book.unit(entry) for entry in entries]
    for row in range(first, last + 1):
        progress((row - first) / (last - first + 1))
        page.formula(row, used, f"COUNTA({cell(row, 1)}:{cell(row, width)})", 0, {})
        made = steps_in(row)
        cells, steps = made.taken, [formula for formula, _step in made.formulas]
        for column, step in enumerate(steps + book.formulas(cells), taken):
            page.formula(row, column, f'IF({cell(row, used)},{step},"")', "", {})
        x = f"{cell(row, terms)}:{cell(row, terms + count - 1)}"
        fitted = f"{book.intercept}+SUMPRODUCT(MMULT({x},{book.coefficients}))"
        fitted = only_if(book.supported(f"MMULT({x},{{0}})", cells), fitted)
        answer = f'IF({cell(row, used)},IFERROR({book.own_units(fitted, cells)},{NO_ANSWER}),"")'
        page.formula(row, 0, answer, "", look.RESULT | look.ROW | book.rounded)
        for column, style in enumerate(styles, 1):
            page.put(row, column, "", style)
