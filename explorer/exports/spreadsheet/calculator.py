"""A workbook that predicts. A file stores formulas in one language, so it works in every one."""

import io
import math
from pathlib import Path
from textwrap import wrap

from explorer.exports.files.atomic import replacing
from explorer.exports.spreadsheet import pages as look
from explorer.exports.spreadsheet.book import FIRST_INPUT, NO_ANSWER, TOP, Book, Workings, only_if
from explorer.exports.spreadsheet.notation import quoted
from explorer.exports.spreadsheet.pages import cell
from explorer.messages import _, say
from explorer.progress import Progress
from explorer.study.data.dataset import Dataset
from explorer.study.predict.trained import TrainedModel

_NOTE_LETTERS = 120
MOST_ROWS, FEWEST_ROWS = 500, 10
_FORMULAS_FOR_ROWS = 20_000  # a wide model gets fewer ready rows, to open quickly


def save_calculator(model: TrainedModel, dataset: Dataset, path: Path, progress: Progress) -> None:
    from xlsxwriter import Workbook

    content = io.BytesIO()  # XlsxWriter would wrap a disk's error, and leave its zip open
    workbook = Workbook(content, {"in_memory": True, "strings_to_formulas": False})
    book = Book(workbook, model, dataset)
    _write_answer(book)
    _write_inputs(book)
    _write_notes(book, [*map(str, dataset.notes)])
    _write_terms(book)
    _write_many_rows(book, progress)
    workbook.close()
    with replacing(path) as file:
        file.write(content.getbuffer())


def _write_answer(book: Book) -> None:
    page, model, training = book.front, book.model, book.model.training
    source = say(
        "{model} on {rows} rows of {file}, from Descent Explorer. Type in the yellow cells.",
        model=model.design.loss.title,
        rows=training.rows_used,
        file=book.table.source.name,
    )
    page.title(say("Calculator for {target}", target=model.target), source, 1)
    if doubt := model.doubt:
        page.put(2, 1, doubt, look.WARNING)
    page.sheet.set_row(3, 34)
    page.put(3, 1, book.predicted, look.RESULT)
    answer = f"IFERROR({book.own_units(book.fitted)},{NO_ANSWER})"
    large = look.RESULT | look.LARGE | look.WARNING | book.rounded
    page.formula(3, 2, answer, book.case.prediction, large)
    if book.design.transform:
        median = _("The prediction is a median: as many cases fall above it as below.")
        page.put(3, 3, median, look.REMARK | {"indent": 1})
    if book.case.interval:
        _write_interval(book, book.case.interval)
    if book.design.positive is not None:
        _write_class(book)


def _write_class(book: Book) -> None:
    """Write the predicted level. Its name is the user's text, so it stands in no formula."""
    page, names = book.front, book.design.class_names
    called = f"INDEX({book.listed(book.model.target, names)},1+({cell(3, 2)}>={cell(5, 2)}))"
    page.put(4, 1, book.called, look.RESULT)
    shown = names[book.case.prediction >= book.model.threshold]
    formula = f"IF(ISNUMBER({cell(3, 2)}),{called},{NO_ANSWER})"
    page.formula(4, 2, formula, shown, look.RESULT | look.RIGHT)
    page.put(5, 1, _("Threshold"), look.REMARK)
    page.put(5, 2, book.model.threshold, look.INPUT)


def _write_inputs(book: Book) -> None:
    page = book.front
    longest = max(len(name) for name in (book.predicted, *map(book.label, book.entries)))
    levels = [len(level) + 2 for known in book.design.levels.values() for level in known]
    ends = 17 if any(entry.is_date for entry in book.entries) else 13
    page.widths(2, min(max(1.1 * longest, 30), 60), min(max([18, *levels]), 40), ends, ends, 50)
    titles = _("Feature"), _("Your value"), _("Trained from"), _("up to"), ""
    page.headings(FIRST_INPUT - 1, 1, *titles)
    for place, entry in enumerate(book.entries):
        row, field = FIRST_INPUT + place, entry.field
        page.sheet.set_row(row, 20)
        page.put(row, 1, book.label(entry), look.ROW)
        page.put(row, 2, entry.shown(entry.example), entry.style | book.unit(entry))
        page.sheet.data_validation(row, 2, row, 2, entry.validation)
        quiet = look.ROW | look.REMARK | entry.number_format | book.unit(entry)
        for column, end in ((3, field.low), (4, field.high)):
            page.put(row, column, "" if field.levels else entry.shown(end), quiet)
        cells = cell(row, 2), book.working.at(TOP + 1 + place, 1), cell(row, 3), cell(row, 4)
        page.formula(row, 5, entry.remark(*cells), "", look.ROW | look.WARNING | {"indent": 1})
    page.sheet.freeze_panes(FIRST_INPUT, 0)
    page.sheet.set_selection(FIRST_INPUT, 2, FIRST_INPUT, 2)


def _write_notes(book: Book, notes: list[str]) -> None:
    page, top = book.front, FIRST_INPUT + len(book.entries) + 1
    if notes:
        page.headings(top, 1, _("Notes"), *[""] * 4)
    lines = (line for note in notes for line in wrap(note, _NOTE_LETTERS, subsequent_indent="   "))
    for row, line in enumerate(lines, top + 1):
        page.put(row, 1, line, look.REMARK)


def _write_steps(book: Book) -> None:
    for row, (formula, step) in enumerate(book.workings.formulas, TOP + 1):
        label, value = book.in_the_example(step)
        book.working.put(row, 0, label, look.ROW)
        book.working.formula(row, 1, formula, value, look.ROW)


def _write_terms(book: Book) -> None:
    page, model, first = book.terms, book.model, TOP + 2
    page.widths(min(max(20, *(1.2 * len(term.name) for term in model.terms)), 70), 20, 20, 20)
    remarks = [_("Per unit of each term.")]
    if any(entry.is_date for entry in book.entries):
        remarks.append(_("A date counts days since 1970-01-01."))
    page.title(_("Coefficients"), " ".join(remarks))
    page.headings(TOP, 0, _("Term"), _("Coefficient"), _("In the calculator"), _("Product"))
    names = _("intercept"), *(term.name for term in model.terms)
    for row, value in enumerate([model.intercept, *model.coefficients], first - 1):
        page.put(row, 0, names[row - first + 1], look.ROW)
        page.put(row, 1, value, look.ROW | look.figures_of(value, 6))
    page.put(first - 1, 2, 1, look.ROW)
    _write_steps(book)
    for place, formula in enumerate(book.formulas(book.taken)):
        page.formula(first + place, 2, formula, book.x[place], look.ROW)
    products = [model.intercept, *(book.x * model.coefficients)]
    figures = look.figures_of(book.case.fitted or 1, 6)
    for row, product in enumerate(products, first - 1):
        page.formula(row, 3, f"{cell(row, 1)}*{cell(row, 2)}", product, look.ROW | figures)
    end = first + len(model.terms)
    page.put_row(end, 0, [model.fitted_name, "", ""], look.RESULT)
    total = f"SUM({cell(first - 1, 3)}:{cell(end - 1, 3)})"
    tests = book.supported(f"{page.at(first, 2, len(model.terms))},{{0}}", book.taken)
    page.formula(end, 3, only_if(tests, total), float(sum(products)), look.RESULT | figures)
    if tests:
        why = quoted(_("No training rows have such a mix of values, so there is no prediction."))
        remark = f'IFERROR(IF(AND({",".join(tests)}),"",{why}),"")'
        book.front.formula(FIRST_INPUT - 2, 1, remark, "", look.WARNING)
    page.sheet.freeze_panes(TOP + 1, 0)


def _write_interval(book: Book, ends: tuple[float, float]) -> None:
    margin, answer = _margin(book), cell(3, 2)
    low, high = (book.own_units(f"{book.fitted}{sign}{margin}") for sign in "-+")
    formulas = [low, high]
    if book.design.target_transform == "inverse":
        # It turns the ends round, and leaves no bound on the far side of 0.
        formulas = [f'IF({high}<={answer},{high},"−∞")', f'IF({low}>={answer},{low},"∞")']
    titles = _("95% prediction interval, from"), _("up to")
    for row, title, formula, end in zip((4, 5), titles, formulas, ends, strict=True):
        book.front.put(row, 1, title, look.REMARK)
        shown = end if math.isfinite(end) else "−∞" if end < 0 else "∞"
        text = f"IFERROR({formula},{NO_ANSWER})"
        book.front.formula(row, 2, text, shown, look.REMARK | book.rounded)


def _margin(book: Book) -> str:
    """t·s·√(1 + 1/m + ‖(x − mean) W‖²), with a row of W beside each term."""
    page, sure, count = book.working, book.model.uncertainty, len(book.model.terms)
    assert sure and book.case.margin is not None
    means, whitening, least = sure.means, sure.whitening, sure.least_leverage
    top, left, rank = TOP + 1, book.free_column + 1, whitening.shape[1]
    page.headings(TOP, left, _("Term"), _("Mean"), "W")
    for at, term in enumerate(book.model.terms):
        page.put_row(top + at, left, [term.name, means[at], *whitening[at]], look.ROW)
    centred = f"{book.terms.at(TOP + 2, 2, count)}-{page.at(top, left + 1, count)}"
    page.put(top + count, left, _("(x − mean) W"), look.RESULT)
    for column, value in enumerate((book.x - means) @ whitening, left + 2):
        product = f"SUMPRODUCT({centred},{page.at(top, column, count)})"
        page.formula(top + count, column, product, value, look.RESULT)
    leverage = f"SUMSQ({page.at(top + count, left + 2, 1, max(rank, 1))})"
    margin = f"{sure.critical_t!r}*{sure.residual_deviation!r}*SQRT(1+{least!r}+{leverage})"
    page.put(top + count + 1, left, _("Half the interval"), look.RESULT)
    page.formula(top + count + 1, left + 2, margin, book.case.margin, look.RESULT)
    return page.at(top + count + 1, left + 2)


def _write_many_rows(book: Book, progress: Progress) -> None:
    """Write rows of a prediction and its inputs. Hidden beyond are the inputs as taken, and X."""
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
    page.put_row(TOP, 0, titles, look.HEADING | look.RIGHT)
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
