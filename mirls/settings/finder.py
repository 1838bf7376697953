"""Finds the `mirls.toml` that is nearest to a file, looking upwards."""

import os
from typing import TYPE_CHECKING

from mirls.settings.model import Settings

if TYPE_CHECKING:
    from mirls.settings.reader import SettingsFile

FILE_NAME = "mirls.toml"


class SettingsFinder:
    """It remembers what it has read: make a new one to see changes."""

    def __init__(self) -> None:
        self._files: dict[str, SettingsFile | None] = {}

    def settings_for(self, path: "str | os.PathLike[str]", *, is_folder: bool = False) -> Settings:
        """The path need not exist. Raises `SettingsError`."""
        path = os.path.abspath(path)
        file = self._file_for(os.path.dirname(path))
        return file.settings_for(path, is_folder) if file else Settings()

    def _file_for(self, folder: str) -> "SettingsFile | None":
        if folder not in self._files:
            path, parent = os.path.join(folder, FILE_NAME), os.path.dirname(folder)
            if os.path.isfile(path):
                from mirls.settings.reader import SettingsFile

                self._files[folder] = SettingsFile(path)
            else:
                self._files[folder] = self._file_for(parent) if parent != folder else None
        return self._files[folder]
