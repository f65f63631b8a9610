"""What a command is, and the conditions and adapters that commands share."""

from collections.abc import Callable
from dataclasses import dataclass

from explorer.messages import Message
from explorer.session.session import Session
from explorer.session.study import OpenStudy
from explorer.study.run import Moment

Condition = Callable[[OpenStudy], object]


@dataclass(frozen=True)
class Command:
    title: Message
    act: Callable[[Session], object]
    when: Condition | None = None  # None for one that needs no open study
    keys: str = ""
    icon: str = ""
    tip: Message | None = None
    ticked: Condition | None = None  # for one that is on or off

    def enabled(self, session: Session) -> bool:
        return self.when is None or bool(session.study and self.when(session.study))

    def perform(self, session: Session) -> None:
        if self.enabled(session):  # a button is enabled a frame behind
            self.act(session)


def on_study(act: Callable[[OpenStudy], object]) -> Callable[[Session], object]:
    return lambda session: session.study and act(session.study)


def on_moment(act: Callable[[Session, Moment], object]) -> Callable[[Session], object]:
    """On the end of the epoch on show."""

    def perform(session: Session) -> None:
        if session.study and (shown := session.study.moment):
            act(session, Moment(shown.run, shown.epoch))

    return perform


def always(study: OpenStudy) -> bool:
    return True


def has_run(study: OpenStudy) -> bool:
    return study.moment is not None


def has_model(study: OpenStudy) -> bool:
    return study.usable is not None


def can_train(study: OpenStudy) -> bool:
    return study.preparation.preview is not None and not study.obstacle
