"""Finds the `mirls.toml` and the LLVM checkout that are nearest to a file, looking upwards."""

import os
from typing import TYPE_CHECKING

from mirls.settings.checkout import VERSION_FILE, imported_tables, read_checkout
from mirls.settings.model import Settings
from mirls_backend.options import Checkout, Options

if TYPE_CHECKING:
    from mirls.settings.reader import SettingsFile

FILE_NAME = "mirls.toml"


class SettingsFinder:
    """It remembers what it has read: make a new one to see changes."""

    def __init__(self) -> None:
        self._files: dict[str, SettingsFile | None] = {}
        self._checkouts: dict[str, Checkout | None] = {}
        self._imported: dict[Checkout, Options] = {}

    def settings_for(self, path: "str | os.PathLike[str]", *, is_folder: bool = False) -> Settings:
        """The path need not exist. Raises `SettingsError`."""
        path = os.path.abspath(path)
        file = self.file_for(os.path.dirname(path))
        return self.with_source_of_llvm(file.settings_for(path, is_folder) if file else Settings(), path)

    def with_source_of_llvm(self, settings: Settings, path: str) -> Settings:
        if settings.options.llvm_version:
            return settings._replace(options=settings.options._replace(llvm_origin="settings"))
        checkout = self.checkout_of(path)
        if checkout is None:
            return settings
        if checkout not in self._imported:
            self._imported[checkout] = imported_tables(checkout)
        options = self._imported[checkout]._replace(default_target=settings.options.default_target)
        return settings._replace(options=options)

    def checkout_of(self, path: "str | os.PathLike[str]") -> Checkout | None:
        """The nearest LLVM source tree around a file."""
        folder = os.path.dirname(os.path.abspath(path))
        if folder not in self._checkouts:
            version_file = os.path.join(folder, VERSION_FILE)
            if os.path.isfile(version_file):
                self._checkouts[folder] = read_checkout(version_file)
            else:
                self._checkouts[folder] = (
                    self.checkout_of(folder) if os.path.dirname(folder) != folder else None
                )
        return self._checkouts[folder]

    def file_for(self, folder: str) -> "SettingsFile | None":
        if folder not in self._files:
            path, parent = os.path.join(folder, FILE_NAME), os.path.dirname(folder)
            if os.path.isfile(path):
                from mirls.settings.reader import SettingsFile

                self._files[folder] = SettingsFile(path)
            else:
                self._files[folder] = self.file_for(parent) if parent != folder else None
        return self._files[folder]
