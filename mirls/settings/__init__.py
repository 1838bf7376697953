"""`mirls.toml`, for the command line and the server alike."""

from mirls.settings.finder import FILE_NAME, SettingsFinder
from mirls.settings.model import Settings, SettingsError

__all__ = ["FILE_NAME", "Settings", "SettingsError", "SettingsFinder"]
