import json
import shutil
import subprocess
from pathlib import Path

import pytest
from xlsxwriter.utility import xl_range

from explorer.exports.spreadsheet.formula import spreadsheet_formula
from explorer.messages import set_language

SYSTEM_PYTHON = "/usr/bin/python3"


class Calc:
    """One running LibreOffice, whose language is both its locale and that of its functions."""

    def __init__(self, process, language):
        self._process, self.language = process, language
        self.comma = language == "pt_BR"
        self.separator = ";" if self.comma else ","

    def open(self, path, *steps):
        job = {"file": str(path), "steps": steps}
        if path.suffix == ".csv":
            job["separator"] = self.separator
        print(json.dumps(job), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def copied_formula(self, model, table, path, rows):
        """Pasted beside the first row of that file, and filled down."""
        set_language(self.language)
        formula = spreadsheet_formula(model, table)
        set_language("en")
        place = xl_range(formula.row - 1, 30, formula.row + rows - 2, 30)
        return self.open(path, ("type", 0, place, formula.text), ("read", 0, place))[0]


@pytest.fixture(scope="session", params=["en", "pt_BR"])
def calc(request, tmp_path_factory):
    if not shutil.which("soffice") or subprocess.call([SYSTEM_PYTHON, "-I", "-c", "import uno"]):
        pytest.skip("needs libreoffice-calc, libreoffice-l10n-pt-br and python3-uno")
    locale = {"en": "en-US", "pt_BR": "pt-BR"}[request.param]
    driver = Path(__file__).with_name("calc_driver.py")
    command = [SYSTEM_PYTHON, "-I", driver, tmp_path_factory.mktemp("profile"), locale]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        yield Calc(process, request.param)
