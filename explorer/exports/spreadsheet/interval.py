"""The calculator's prediction interval."""

import math

from explorer.exports.spreadsheet import pages as look
from explorer.exports.spreadsheet.book import NO_ANSWER, TOP, Book
from explorer.exports.spreadsheet.pages import cell
from explorer.messages import _


def write_interval(book: Book, ends: tuple[float, float]) -> None:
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
    page.headings(TOP, left, (_("Term"), {}), (_("Mean"), look.RIGHT), ("W", look.RIGHT))
    for row, term, mean, weights in zip(
        range(count), book.model.terms, means, whitening, strict=True
    ):
        for column, value in enumerate([term.name, mean, *weights], left):
            page.put(top + row, column, value, look.ROW)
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
