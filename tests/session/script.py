"""A host for a session, with no Qt."""

import time

from explorer.session.commands import COMMANDS
from explorer.session.core.view_state import ViewState
from explorer.session.files.opening import open_file
from explorer.session.pages.question import set_target
from explorer.session.pages.verdict import headline
from explorer.session.session import Session
from explorer.study.charts.palette import LIGHT


class Script:
    def __init__(self, folder):
        self.folder, self.answers, self.asked, self.recent, self.clipboard = folder, [], [], [], ""
        self.session = Session(self, ViewState(speed="instant"))

    def wake(self):
        pass

    def ask_open(self, *question):
        return self.answers.pop(0)

    ask_save = ask_open

    def ask_reading(self, *question):
        self.asked.append(question)

    show_model = ask_text = ask_reading

    def palette(self):
        return LIGHT

    def copy(self, text):
        self.clipboard = text

    def pasted(self):
        return self.clipboard

    def remember(self, path):
        self.recent.append(path)

    @property
    def study(self):
        return self.session.study

    @property
    def document(self):
        return self.study.document

    @property
    def run(self):
        return self.study.moment.run

    @property
    def verdict(self):
        return str(headline(self.study).sentence)

    @property
    def notice(self):
        return str(self.session.notice.message) if self.session.notice else ""

    def until(self, condition):
        deadline = time.monotonic() + 60
        while self.session.tick() is not None and not condition():
            assert time.monotonic() < deadline
            time.sleep(0.001)

    def settle(self):
        self.until(lambda: not self.session.tick())

    def begin(self, command, *answers):
        self.answers += answers
        assert COMMANDS[command].enabled(self.session), command
        COMMANDS[command].perform(self.session)

    def do(self, command, *answers):
        self.begin(command, *answers)
        self.settle()

    def open(self, path):
        open_file(self.session, path)
        self.settle()

    def answer(self, target):
        set_target(self.study, target)
        self.settle()

    def set(self, **values):
        for name, value in values.items():
            self.study.set(name, value)
        self.settle()
