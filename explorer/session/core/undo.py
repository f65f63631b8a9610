"""The documents before and after the one in hand."""

from dataclasses import dataclass, replace

from explorer.session.core.document import Document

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

    def released(self) -> "UndoList":
        return replace(self, gesture=None)

    def undone(self) -> "UndoList":
        if not self.past:
            return self
        return UndoList(self.past[-1], self.past[:-1], (self.present, *self.future))

    def redone(self) -> "UndoList":
        if not self.future:
            return self
        return UndoList(self.future[0], (*self.past, self.present), self.future[1:])
