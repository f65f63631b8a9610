import zipfile


def rewritten(study, folder, member, old, new):
    """A copy of a study, with some text of one member replaced."""
    with zipfile.ZipFile(study) as good, zipfile.ZipFile(folder / "bad.descent", "w") as bad:
        assert old.encode() in good.read(member)
        for name in good.namelist():
            content = good.read(name)
            bad.writestr(
                name, content.replace(old.encode(), new.encode()) if name == member else content
            )
    return folder / "bad.descent"
