"""What the window remembers between starts."""

from pathlib import Path

from platformdirs import user_config_path
from PySide6.QtCore import QByteArray, QSettings

from explorer.session.core.view_state import ViewState

_APP = "descent-explorer"
_MOST_RECENT = 8


class Preferences:
    def __init__(self) -> None:
        path = user_config_path(_APP, appauthor=False) / "preferences.ini"
        self._store = QSettings(str(path), QSettings.Format.IniFormat)

    def text(self, key: str) -> str:
        return str(self._store.value(key, ""))

    def layout(self, key: str) -> QByteArray:
        value = self._store.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def set(self, key: str, value: str | QByteArray) -> None:
        self._store.setValue(key, value)
        self._store.sync()

    @property
    def view(self) -> ViewState:
        """How the last table was looked at, as far as that suits any other."""
        return ViewState().restored({k: self.text(k) for k in ("third", "page") if self.text(k)})

    def keep_view(self, view: ViewState) -> None:
        self.set("third", view.third)
        self.set("page", view.page)

    @property
    def folder(self) -> Path:
        return Path(self.text("folder") or ".").absolute()

    @property
    def recent(self) -> list[Path]:
        return [Path(line) for line in self.text("recent").splitlines()]

    def remember(self, path: Path) -> None:
        paths = [*dict.fromkeys([path.absolute(), *self.recent])][:_MOST_RECENT]
        self.set("recent", "\n".join(map(str, paths)))
        self.set("folder", str(paths[0].parent))
