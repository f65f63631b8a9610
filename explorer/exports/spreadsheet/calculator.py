"""A workbook that predicts. A file stores formulas in one language, so it works in every one."""

from pathlib import Path

from explorer.exports.atomic import replacing
from explorer.exports.spreadsheet import pages as look
from explorer.exports.spreadsheet.book import NO_ANSWER, TOP, Book
from explorer.exports.spreadsheet.interval import write_interval
from explorer.exports.spreadsheet.many_rows import write_many_rows
from explorer.exports.spreadsheet.pages import cell
from explorer.messages import _, say
from explorer.model.descent import Outcome
from explorer.progress import Progress
from explorer.study.predict.trained import TrainedModel
from explorer.tables.table import Table

_FIRST_INPUT = 8  # the row, on the first page


def save_calculator(model: TrainedModel, table: Table, path: Path, progress: Progress) -> None:
    from xlsxwriter import Workbook

    with replacing(path) as file:
        workbook = Workbook(file, {"in_memory": True, "strings_to_formulas": False})
        book = Book(workbook, model, table)
        _write_answer(book)
        _write_inputs(book)
        _write_terms(book)
        write_many_rows(book, progress)
        workbook.close()


def _write_answer(book: Book) -> None:
    page, model, training = book.front, book.model, book.model.training
    page.sheet.set_row(0, 34)
    page.put(0, 1, say("Calculator for {target}", target=model.target), look.TITLE)
    source = say(
        "A linear regression on {rows} rows of {file}, from Descent Explorer. "
        "Type in the yellow cells.",
        rows=training.rows_used,
        file=book.table.source.name,
    )
    page.put(1, 1, source, look.REMARK)
    if training.outcome is not Outcome.CONVERGED:
        early = say("θ is that of epoch {epoch}, short of the optimum.", epoch=training.epochs)
        page.put(2, 1, early, look.WARNING)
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


def _write_inputs(book: Book) -> None:
    page = book.front
    longest = max(len(name) for name in (book.predicted, *book.design.columns))
    page.widths(2, min(max(1.3 * longest, 30), 60), 24, 17, 17, 56)
    page.headings(
        _FIRST_INPUT - 1,
        1,
        (_("Feature"), {}),
        (_("Your value"), look.RIGHT),
        (_("Trained from"), look.RIGHT),
        (_("up to"), look.RIGHT),
        ("", {}),
    )
    for place, entry in enumerate(book.entries):
        row, field = _FIRST_INPUT + place, entry.field
        page.sheet.set_row(row, 20)
        page.put(row, 1, field.name, look.ROW)
        page.put(row, 2, entry.shown(entry.example), entry.style | book.unit(entry))
        page.sheet.data_validation(row, 2, row, 2, entry.validation)
        quiet = look.ROW | look.REMARK | entry.number_format | book.unit(entry)
        for column, end in ((3, field.low), (4, field.high)):
            page.put(row, column, "" if field.levels else entry.shown(end), quiet)
        book.working.put(TOP + 1 + place, 0, field.name, look.ROW)
        taken = entry.taken(page.at(row, 2))
        book.working.formula(TOP + 1 + place, 1, taken, entry.as_taken(entry.example), look.ROW)
        cells = cell(row, 2), book.working.at(TOP + 1 + place, 1), cell(row, 3), cell(row, 4)
        page.formula(row, 5, entry.remark(*cells), "", look.ROW | look.WARNING | {"indent": 1})
    page.sheet.freeze_panes(_FIRST_INPUT, 0)
    page.sheet.set_selection(_FIRST_INPUT, 2, _FIRST_INPUT, 2)


def _write_terms(book: Book) -> None:
    page, model, first = book.terms, book.model, TOP + 2
    page.widths(min(max(20, *(1.2 * len(term.name) for term in model.terms)), 70), 20, 20, 20)
    page.put(0, 0, _("Coefficients"), look.TITLE)
    page.put(1, 0, _("Per unit of each term. A date counts days since 1970-01-01."), look.REMARK)
    titles = _("Coefficient"), _("In the calculator"), _("Product")
    page.headings(TOP, 0, (_("Term"), {}), *((title, look.RIGHT) for title in titles))
    for column, value in enumerate([_("intercept"), model.intercept, 1]):
        page.put(first - 1, column, value, look.ROW)
    taken = {e.field.name: book.working.at(TOP + 1 + at, 1) for at, e in enumerate(book.entries)}
    for place, (term, formula) in enumerate(zip(model.terms, book.formulas(taken), strict=True)):
        page.put(first + place, 0, term.name, look.ROW)
        page.put(first + place, 1, model.coefficients[place], look.ROW)
        page.formula(first + place, 2, formula, book.x[place], look.ROW)
    products = [model.intercept, *(book.x * model.coefficients)]
    for row, product in enumerate(products, first - 1):
        page.formula(row, 3, f"{cell(row, 1)}*{cell(row, 2)}", product, look.ROW)
    end = first + len(model.terms)
    for column, value in enumerate([book.design.fitted_name(model.target), "", ""]):
        page.put(end, column, value, look.RESULT)
    total = f"SUM({cell(first - 1, 3)}:{cell(end - 1, 3)})"
    page.formula(end, 3, total, book.case.fitted, look.RESULT)
    page.sheet.freeze_panes(TOP + 1, 0)
