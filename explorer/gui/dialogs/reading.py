"""Reading options, with a live preview."""

from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import Any

from PySide6.QtWidgets import QLineEdit, QSpinBox

from explorer.faults import explain
from explorer.gui.controls.choices import Choice
from explorer.gui.controls.grids import Page, muted
from explorer.gui.controls.rows import RowsView
from explorer.gui.controls.widgets import STRETCH, column, described, form, holding, label, row
from explorer.gui.dialogs.side_dialog import Buttons, SideDialog
from explorer.messages import Message, _, say
from explorer.progress import Progress
from explorer.session.jobs import Job, Jobs
from explorer.study.data import profile
from explorer.tables.options import NO_HEADER, Kind, ReadOptions
from explorer.tables.source import Source
from explorer.tables.table import Table

_ENCODINGS = (
    *("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp850", "mac-roman"),
    *("shift-jis", "gb18030", "big5", "euc-kr"),
)


def _or_automatic(titles: dict[Any, Any]) -> dict[Any, object]:
    return {None: _("automatic"), **titles}


class ReadingDialog(SideDialog):
    def __init__(
        self,
        jobs: Jobs,
        source: Source,
        options: ReadOptions,
        warning: Message | None,
        apply: Callable[[ReadOptions], None],
    ) -> None:
        title = say("Reading options: {name}", name=source.name)
        super().__init__(str(title), Buttons.Ok | Buttons.Cancel)
        self._jobs, self._source, self.options = jobs, source, options
        self._job: Job[Table] | None = None
        self.accepted.connect(lambda: apply(self.options))
        self.finished.connect(self._cancel_preview)
        self.destroyed.connect(lambda: self._cancel_preview())
        self.choices = {
            "encoding": self._choice("encoding", _("Encoding"), {e: e for e in _ENCODINGS}),
            "separator": self._choice("separator", _("Separator"), profile.SEPARATORS),
            "decimal": self._choice("decimal", _("Decimal mark"), profile.DECIMALS),
            "date_order": self._choice("date_order", _("Dates"), profile.DATE_ORDERS),
            "sheet": self._choice("sheet", _("Sheet"), {}),
        }
        tip = _("The line that names the columns. 0 means that there is none.")
        self.header = described(
            QSpinBox(minimum=NO_HEADER - 1, maximum=10**6), _("Header line"), tip
        )
        self.header.setSpecialValueText(_("automatic"))
        self.header.setValue(-1 if options.header_row is None else options.header_row)
        self.header.valueChanged.connect(lambda n: self._change(header_row=None if n < 0 else n))
        tip = _("More values that mean “missing”, separated by semicolons, such as -999; s/d")
        self.missing = described(QLineEdit("; ".join(options.missing)), _("Also missing"), tip)
        self.missing.setPlaceholderText("-999; s/d")
        self.missing.textEdited.connect(self._set_missing)
        tip = _("Read one column as another type, such as numeric codes as text.")
        self.column = Choice(_("Column"), tip, lambda name: self._show_kind())
        kinds: dict[Kind | None, object] = {
            kind: title for kind, title in profile.KINDS.items() if kind is not Kind.EMPTY
        }
        self.kind = Choice(_("Its type"), tip, self._set_kind, _or_automatic(kinds))
        controls = (*self.choices.values(), self.header, self.missing, self.column, self.kind)
        side = holding(column(form(*((c.accessibleName(), c) for c in controls)), STRETCH))
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 42)

        self.rows, self.notes = RowsView(), Page(_("Notes"))
        self.notes.setFixedHeight(self.fontMetrics().height() * 7)
        loss = label(warning or "", "warning")
        preview = column(label(_("PREVIEW OF THE FIRST ROWS"), "heading"), self.rows, self.notes)
        self.setLayout(column(row(side, preview, gap=14), row(loss, self.buttons), margin=12))
        self.size_in_lines(58, 30)
        self._change()

    def _choice(self, option: str, name: str, titles: dict[str, Any]) -> Choice:
        value = getattr(self.options, option)
        offered = _or_automatic(titles)
        offered.setdefault(value, value)
        choice = Choice(name, "", lambda picked: self._change(**{option: picked}), offered)
        choice.choose(value)
        return choice

    def _set_missing(self, text: str) -> None:
        self._change(missing=tuple(filter(None, map(str.strip, text.split(";")))))

    def _show_kind(self) -> None:
        self.kind.choose(self.options.kinds.get(self.column.value))

    def _set_kind(self, kind: Kind | None) -> None:
        if name := self.column.value:
            others = {key: value for key, value in self.options.kinds.items() if key != name}
            self._change(kinds=others | ({name: kind} if kind else {}))

    def _change(self, **changes: Any) -> None:
        if changes.keys() & {"encoding", "separator", "header_row", "sheet"}:
            changes["kinds"] = {}  # the columns that they name may be gone
        self.options = options = replace(self.options, **changes)
        source = self._source

        def preview(progress: Progress) -> Table:
            from explorer.tables.reader import preview_table

            return preview_table(source, options)

        self._cancel_preview()
        self._job = self._jobs.start(None, preview, self._show, self._refuse)

    def _cancel_preview(self) -> None:
        if self._job:
            self._job.cancel()

    def _show(self, table: Table) -> None:
        workbook = table.layout.separator is None
        for option in ("encoding", "separator", "sheet"):
            self.choices[option].setEnabled(workbook == (option == "sheet"))
        self.choices["sheet"].offer(_or_automatic({s: s for s in table.layout.sheets}))
        self.column.offer({name: name for name in table.names})
        self._show_kind()
        self.rows.show_table(table)
        notes = "".join(f"<br>{escape(str(note))}" for note in profile.every_note(table))
        self.notes.show_html(muted(profile.describe_layout(table)) + notes)

    def _refuse(self, error: Exception) -> None:
        self.rows.show_table(None)
        self.notes.show_html(f"<b>{escape(str(explain(error)))}</b>")
