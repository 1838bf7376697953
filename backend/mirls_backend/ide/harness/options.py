"""The flags of llc and FileCheck."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from mirls_backend.ide.harness.glossary import FILE_CHECK_OPTIONS, LLC_OPTIONS, Option
from mirls_backend.ide.markdown import escaped
from mirls_backend.tables import TableSet
from mirls_grammar.harness.file_check.commands import FileCheckCommand, is_file_check
from mirls_grammar.harness.run_lines import RunLine, run_lines_in
from mirls_grammar.harness.shell import Flag, ShellCommand


class Tool(NamedTuple):
    """A command, as its program reads it."""

    options: Mapping[str, Option]
    flags: list[Flag]
    llc: RunLine | None = None


def tool_of(command: ShellCommand, tables: TableSet) -> Tool | None:
    if is_file_check(command):
        return Tool(FILE_CHECK_OPTIONS, FileCheckCommand(command, []).flags)
    if llc := run_lines_in([command]).get(command):
        options, taking_values = _llc_options(tables)
        return Tool(options, [*command.flags(taking_values)], llc)
    return None


@lru_cache(maxsize=8)
def _llc_options(tables: TableSet) -> tuple[dict[str, Option], set[str]]:
    options = dict(LLC_OPTIONS)
    for each in tables.llc.options() if tables.llc else ():
        options.setdefault(each.name, Option(escaped(each.help), each.value, tuple(each.choices)))
    return options, {name for name, option in options.items() if option.value}


def choice_meaning(tables: TableSet, flag: str, choice: str) -> str:
    """Of a value of one of llc's flags."""
    option = tables.llc.option(flag) if tables.llc else None
    return escaped(option.choices.get(choice, "")) if option else ""
