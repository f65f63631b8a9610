"""One update, worked through with the user's numbers."""

from html import escape
from itertools import count

from explorer.gui import theme
from explorer.gui.controls.layouts import row
from explorer.gui.controls.text import RichText, grid_html, muted
from explorer.gui.view import Driver, View
from explorer.messages import Message, _, say
from explorer.study.explain.steps import Step, steps
from explorer.study.run import Moment


class StepsPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.page = RichText(_("Steps"))
        self.setLayout(row(self.page))

    def inputs(self) -> tuple[object, ...]:
        return (self.study.figures,)

    def refresh(self) -> None:
        moment = self.study.drawn
        worked = [muted(_heading(moment)), *map(_html, count(1), steps(moment))] if moment else []
        self.page.show_html("".join(worked))


def _heading(moment: Moment) -> Message:
    if moment.run.plan.rule.updates_per_epoch == 1:
        return say("From epoch {epoch} to epoch {next}", epoch=moment.epoch, next=moment.epoch + 1)
    return say(
        "Update {update} of epoch {epoch}. It uses only its own rows, and b counts them.",
        update=moment.update + 1,
        epoch=moment.epoch + 1,
    )


def _html(number: int, step: Step) -> str:
    accent = theme.current()["accent"]
    working = escape(step.working).replace("\n", "<br>")
    return (
        f'<p style="margin: 8px 0 2px"><b>{number}. {escape(str(step.title))}</b><br>'
        f'<span style="color: {accent}; white-space: pre-wrap">{escape(step.formula)}</span>'
        f"{'<br>' if working else ''}{working}</p>{grid_html(step.grid) if step.grid else ''}"
    )
