"""All that a study is, as one frozen value."""

from dataclasses import dataclass, field

from explorer.model.settings import Settings
from explorer.study.data.changes import as_read
from explorer.study.data.dataset import Dataset
from explorer.study.data.selection import Selection
from explorer.study.explain.coefficients import Earlier
from explorer.study.handout import Handout
from explorer.study.run import Run
from explorer.tables.table import Table


@dataclass(frozen=True)
class Document:
    table: Table  # with its source, and how it was read
    selection: Selection
    settings: Settings = field(default_factory=Settings)
    runs: tuple[Run, ...] = ()
    checksum: str = ""  # of a file too large to hold, taken when it was read
    handout: Handout = field(default_factory=Handout)
    earlier: Earlier | None = None  # the answer on the file that this one replaced

    def run(self, number: int | None) -> Run | None:
        return next((run for run in self.runs if run.number == number), None)

    @property
    def next_number(self) -> int:
        return max((run.number for run in self.runs), default=0) + 1

    @property
    def holds_work(self) -> bool:
        """Whether it has more than opening its file again would give back."""
        made = self.runs or self.handout or self.selection.shaped or self.earlier
        return bool(made) or self.table is not as_read(self.table)

    def has_data_of(self, dataset: Dataset) -> bool:
        """Whether a dataset was prepared from this table and this selection."""
        return (dataset.table, dataset.selection) == (self.table, self.selection)

    def matches(self, run: Run) -> bool:
        """Whether Train would repeat this run."""
        return self.has_data_of(run.dataset) and run.settings == self.settings


MOST_STEPS = 200


@dataclass(frozen=True)
class UndoList:
    present: Document
    past: tuple[Document, ...] = ()
    future: tuple[Document, ...] = ()
    gesture: object = None  # edits in a row that share one, as a drag's do, are one step

    def after(self, document: Document, gesture: object = None) -> "UndoList":
        if document == self.present:
            return self
        continued = gesture is not None and gesture == self.gesture
        past = self.past if continued else (*self.past, self.present)[-MOST_STEPS:]
        if continued and past[-1] == document:  # the gesture came back to where it began
            return UndoList(document, past[:-1])
        return UndoList(document, past, (), gesture)

    def undone(self) -> "UndoList":
        if not self.past:
            return self
        return UndoList(self.past[-1], self.past[:-1], (self.present, *self.future))

    def redone(self) -> "UndoList":
        if not self.future:
            return self
        return UndoList(self.future[0], (*self.past, self.present), self.future[1:])
