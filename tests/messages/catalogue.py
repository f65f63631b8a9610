"""python -m tests.messages.catalogue brings each .po file up to date with the source."""

from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_dir

PACKAGE = Path(__file__).parents[2] / "explorer"
TRANSLATIONS = PACKAGE.parent / "assets" / "translations"


def template():
    found = Catalog()
    methods = [("**.py", "python"), ("**.jinja", "jinja2.ext:babel_extract")]
    keywords = {"_": None, "say": None, "say_count": (1, 2)}
    for file, _line, message, *_rest in extract_from_dir(PACKAGE, methods, keywords=keywords):
        found.add(message, locations=[(file, None)])
    return found


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file)


if __name__ == "__main__":
    for path in TRANSLATIONS.glob("*.po"):
        catalogue = read(path)
        catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            pofile.write_po(file, catalogue, 100, ignore_obsolete=True, no_location=True)
