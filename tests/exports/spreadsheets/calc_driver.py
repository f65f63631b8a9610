"""Works LibreOffice Calc as a user would. It runs on the system's Python, which has `uno`.

Arguments: an empty folder and a locale. It reads jobs as JSON, and prints what their cells show.
"""

import json
import subprocess
import sys
import time
import uuid
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.lang import DisposedException

SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooLocale"><value>{0}</value></prop>
<prop oor:name="ooSetupSystemLocale"><value>{0}</value></prop></item>
<item oor:path="/org.openoffice.Office.Linguistic/General">
<prop oor:name="UILocale"><value>{0}</value></prop></item>
</oor:items>"""
DOWN, VALUE = uno.Enum("com.sun.star.sheet.FillDirection", "TO_BOTTOM"), 1


def connect(address):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(900):
        try:
            context = resolver.resolve(f"uno:{address}StarOffice.ComponentContext")
            return context.ServiceManager.createInstance("com.sun.star.frame.Desktop")
        except NoConnectException:
            time.sleep(0.2)
    raise TimeoutError


def shown(cell):
    number = cell.FormulaResultType2 == VALUE and not cell.getError()
    return cell.Value if number else cell.String


def do(desktop, job):
    options = {"Hidden": True}
    if "separator" in job:  # in UTF-8, and with Excel's eagerness to see dates, TRUE and 12%
        options["FilterName"] = "Text - txt - csv (StarCalc)"
        options["FilterOptions"] = f"{ord(job['separator'])},34,76,1,,0,false,true"
    properties = [PropertyValue(Name=name, Value=value) for name, value in options.items()]
    book = desktop.loadComponentFromURL(Path(job["file"]).as_uri(), "_blank", 0, properties)
    book.calculateAll()
    answers = []
    for action, sheet, place, *values in job["steps"]:
        cells = book.Sheets.getByIndex(sheet).getCellRangeByName(place)
        if action == "put":
            cells.setDataArray(values[0])
        elif action == "type":  # in the user's language, and then filled down
            cells.getCellByPosition(0, 0).FormulaLocal = values[0]
            cells.fillAuto(DOWN, 1)
        elif action == "paste":  # from another cell, with its format
            page = book.Sheets.getByIndex(sheet)
            page.copyRange(cells.CellAddress, page.getCellRangeByName(values[0]).RangeAddress)
        else:
            rows = range(cells.Rows.Count)
            answers.append([shown(cells.getCellByPosition(0, row)) for row in rows])
    book.close(True)
    return answers


def main(folder, locale):
    (folder / "user").mkdir()
    (folder / "user" / "registrymodifications.xcu").write_text(SETTINGS.format(locale))
    address = f"pipe,name={uuid.uuid4().hex};urp;"
    command = ["soffice", f"-env:UserInstallation={folder.as_uri()}", "--headless", "--norestore"]
    with subprocess.Popen([*command, f"--accept={address}"], stdout=sys.stderr):
        desktop = connect(address)
        try:
            for line in sys.stdin:
                print(json.dumps(do(desktop, json.loads(line))), flush=True)
        finally:
            try:  # noqa: SIM105
                desktop.terminate()
            except DisposedException:
                pass


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
