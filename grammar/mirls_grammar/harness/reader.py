"""All that lit and FileCheck read in one file. Most of it is worked out when it is first asked for."""

from bisect import bisect_right
from functools import cached_property
from typing import TYPE_CHECKING

from mirls_grammar.harness import lit
from mirls_grammar.harness.run_lines import RunLine, run_lines_in
from mirls_grammar.harness.shell import THIS_FILE, commands_of
from mirls_grammar.harness.split_file import split_parts
from mirls_grammar.text import Span

if TYPE_CHECKING:
    from mirls_grammar.harness.file_check.commands import FileCheckCommand
    from mirls_grammar.harness.file_check.directives import Directive


class Harness:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lit_directives = lit.read_directives(text)
        self.scripts = [*lit.scripts_in(self.lit_directives)]
        self.commands = [command for script in self.scripts for command in commands_of(script)]
        self.llc_commands = run_lines_in(self.commands)
        self.run_lines = [*dict.fromkeys(self.llc_commands.values())]
        self.parts = split_parts(text, self.commands)
        """Those of `split-file`."""
        self._directives: dict[object, list[Directive]] = {}

    @cached_property
    def is_expected_to_fail(self) -> bool:
        return lit.is_expected_to_fail(self.lit_directives)

    @cached_property
    def file_checks(self) -> "list[FileCheckCommand]":
        if not any("FileCheck" in command.program.text for command in self.commands):
            return []
        from mirls_grammar.harness.file_check.commands import FileCheckCommand, is_file_check

        return [
            FileCheckCommand(command, [] if command.piped_from else self.commands[:index])
            for index, command in enumerate(self.commands)
            if is_file_check(command)
        ]

    def llc_of(self, check: "FileCheckCommand") -> RunLine | None:
        """The llc command whose output it reads, unchanged."""
        source = check.source
        while source and source.program.text in ("cat", "tee") and source.piped_from:
            source = source.piped_from
        return self.llc_commands.get(source) if source else None

    def checked_span(self, check: "FileCheckCommand") -> Span | None:
        """Where it takes its directives from: the file or a part of it. None if that is another file."""
        path = check.check_file.text if check.check_file else ""
        if path in THIS_FILE:
            return Span(0, len(self.text))
        parts = (part for part in self.parts if f"/{path}".endswith(f"/{part.name}"))
        return max(parts, key=lambda part: len(part.name), default=(None, None))[1]

    def directives_of(self, check: "FileCheckCommand") -> "list[Directive]":
        """In order. Commands with the same prefixes share one list."""
        from mirls_grammar.harness.file_check.directives import read_directives

        span = self.checked_span(check)
        key = span, frozenset(check.prefixes), check.comment_prefixes
        if key not in self._directives:
            found = read_directives(self.text, span, check.prefixes, check.comment_prefixes) if span else []
            self._directives[key] = found
        return self._directives[key]

    @cached_property
    def directives(self) -> "list[Directive]":
        """All that some command reads: in order, and one for each line."""
        by_line = {
            each.line_start: each for check in self.file_checks[::-1] for each in self.directives_of(check)
        }
        return [by_line[start] for start in sorted(by_line)]

    def directive_at(self, offset: int) -> "Directive | None":
        """The one on that line."""
        index = bisect_right(self.directives, offset, key=lambda each: each.line_start) - 1
        found = self.directives[index] if index >= 0 else None
        return found if found and offset <= found.line_start + len(found.line) else None

    def checks_reading(self, directive: "Directive") -> "list[FileCheckCommand]":
        return [
            check
            for check in self.file_checks
            if directive.prefix in check.prefixes
            and (span := self.checked_span(check))
            and span.start <= directive.line_start < span.end
        ]
