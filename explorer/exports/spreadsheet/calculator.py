"""A workbook that predicts. A file stores formulas in one language, so it works in every one."""

import io
from pathlib import Path
from textwrap import wrap

from explorer.exports.files.atomic import replacing
from explorer.exports.spreadsheet import pages as look
from explorer.exports.spreadsheet.book import FIRST_INPUT, NO_ANSWER, TOP, Book, only_if
from explorer.exports.spreadsheet.interval import write_interval
from explorer.exports.spreadsheet.many_rows import write_many_rows
from explorer.exports.spreadsheet.notation import quoted
from explorer.exports.spreadsheet.pages import cell
from explorer.messages import _, say
from explorer.progress import Progress
from explorer.study.data.dataset import Dataset
from explorer.study.predict.trained import TrainedModel

_NOTE_LETTERS = 120


def save_calculator(model: TrainedModel, dataset: Dataset, path: Path, progress: Progress) -> None:
    from xlsxwriter import Workbook

    content = io.BytesIO()  # XlsxWriter would wrap a disk's error, and leave its zip open
    workbook = Workbook(content, {"in_memory": True, "strings_to_formulas": False})
    book = Book(workbook, model, dataset)
    _write_answer(book)
    _write_inputs(book)
    _write_notes(book, [*map(str, dataset.notes)])
    _write_terms(book)
    write_many_rows(book, progress)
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
        write_interval(book, book.case.interval)
    if book.design.positive is not None:
        _write_class(book)


def _write_class(book: Book) -> None:
    """The levels' names are the user's text, so they stand in cells and in no formula."""
    page, names, place = book.front, book.design.class_names, book.free_column
    book.working.headings(TOP, place, (book.model.target, {}))
    for row, name in enumerate(names, TOP + 1):
        book.working.put(row, place, name, look.ROW)
    called = f"INDEX({book.working.at(TOP + 1, place, 2)},1+({cell(3, 2)}>={cell(5, 2)}))"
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
    page.headings(
        FIRST_INPUT - 1,
        1,
        (_("Feature"), {}),
        (_("Your value"), look.RIGHT),
        (_("Trained from"), look.RIGHT),
        (_("up to"), look.RIGHT),
        ("", {}),
    )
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
        page.headings(top, 1, (_("Notes"), {}), *[("", {})] * 4)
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
    titles = _("Coefficient"), _("In the calculator"), _("Product")
    page.headings(TOP, 0, (_("Term"), {}), *((title, look.RIGHT) for title in titles))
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
    for column, text in enumerate([model.fitted_name, "", ""]):
        page.put(end, column, text, look.RESULT)
    total = f"SUM({cell(first - 1, 3)}:{cell(end - 1, 3)})"
    tests = book.supported(f"{page.at(first, 2, len(model.terms))},{{0}}", book.taken)
    page.formula(end, 3, only_if(tests, total), float(sum(products)), look.RESULT | figures)
    if tests:
        why = quoted(_("No training rows have such a mix of values, so there is no prediction."))
        remark = f'IFERROR(IF(AND({",".join(tests)}),"",{why}),"")'
        book.front.formula(FIRST_INPUT - 2, 1, remark, "", look.WARNING)
    page.sheet.freeze_panes(TOP + 1, 0)
