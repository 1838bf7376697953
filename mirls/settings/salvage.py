"""What can be read of a broken `mirls.toml`, for an editor, which must go on while the file is mended."""

import os
import re
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from mirls.errors import UserError
from mirls.settings.finder import SettingsFinder
from mirls.settings.model import Settings, SettingsError
from mirls.settings.reader import SettingsFile
from mirls_backend.toml.file import values_in

_MOST_FAULTS = 20
_STATEMENT_START = re.compile(r"""^(?=[ \t]*(?:\[|[\w"'. -]+=|[\w-]+[ \t]*$))""", re.MULTILINE)


class ForgivingFinder:
    """Reads the settings anew each time, and remembers each file as it last was with no fault."""

    def __init__(self) -> None:
        self._last_good: dict[str, SettingsFile] = {}

    def settings_for(self, path: str) -> tuple[Settings, UserError | None]:
        """With the first fault, if there is any."""
        finder, path = SettingsFinder(), os.path.abspath(path)
        fault: UserError | None = None
        try:
            file = finder.file_for(os.path.dirname(path))
            settings = file.settings_for(path, is_folder=False) if file else Settings()
            self._last_good |= {file.path: file} if file else {}
        except SettingsError as problem:
            fault, settings = problem, _salvaged(problem, path)
            if earlier := self._last_good.get(problem.path):
                settings = _laid_over(settings, earlier.settings_for(path, is_folder=False))
        try:
            return finder.with_source_of_llvm(settings, path), fault
        except UserError as problem:
            return settings, fault or problem


def _salvaged(fault: SettingsError, path: str) -> Settings:
    """The settings for that path, as if the statements that are wrong were not there."""
    with suppress(OSError):
        text = Path(fault.path).read_text(encoding="utf-8-sig", errors="replace")
        for _ in range(_MOST_FAULTS):
            try:
                return SettingsFile(fault.path, text).settings_for(path, is_folder=False)
            except SettingsError as further:
                text = _without_statement(text, further.line)
    return Settings()


def _without_statement(text: str, line: int) -> str:
    """A table goes with its heading, or its keys would fall to the table before."""
    statements = [each for each in _STATEMENT_START.split(text) if each]
    last_lines = accumulate(statement.count("\n") for statement in statements)
    # A list that is left open is noticed only on a later line.
    wrong = (i for i, last in enumerate(last_lines) if last >= line or values_in(statements[i]) is None)
    index = next(wrong, len(statements) - 1)
    end = index + 1
    if statements and _is_heading(statements[index]):
        end = next((i for i in range(end, len(statements)) if _is_heading(statements[i])), len(statements))
    return "".join(statements[:index] + statements[end:])


def _is_heading(statement: str) -> bool:
    return statement.lstrip().startswith("[")


def _laid_over(settings: Settings, earlier: Settings) -> Settings:
    """What `settings` leave unsaid keeps its earlier value, since that may be what cannot be read."""
    options = settings.options
    is_llvm_named = options.llvm_version or options.tables_folder
    target = options.default_target if any(options.default_target) else earlier.options.default_target
    return settings._replace(
        options=(options if is_llvm_named else earlier.options)._replace(default_target=target),
        levels={**earlier.levels, **settings.levels},
        tools_folder=settings.tools_folder or earlier.tools_folder,
    )
