"""All that lit and FileCheck read in one file. Most of it is worked out when it is first asked for."""

from bisect import bisect_right
from functools import cached_property
from typing import TYPE_CHECKING

from mirls_grammar.harness import lit
from mirls_grammar.harness.remarks import may_be_a_directive, openings_in
from mirls_grammar.harness.run_lines import RunLine, run_lines_in
from mirls_grammar.harness.shell import THIS_FILE, commands_of
from mirls_grammar.harness.split_file import split_parts
from mirls_grammar.text import Span, common_prefix, common_suffix, line_around

if TYPE_CHECKING:
    from mirls_grammar.harness.file_check.commands import FileCheckCommand
    from mirls_grammar.harness.file_check.directives import Directive
    from mirls_grammar.harness.file_check.finding import DirectiveList


class Harness:
    def __init__(self, text: str, earlier: "Harness | None" = None) -> None:
        """`earlier` is that of the text before an edit. Most edits touch no comment, and need no search."""
        self.text = text
        self._keywords: list[tuple[int, str]]
        self.openings: set[str]
        """Those of its comments."""
        start = _start_of_an_edit_in_code(earlier.text, text) if earlier else None
        if earlier and start is not None:
            growth = len(text) - len(earlier.text)
            self._keywords = [
                (offset + growth * (offset >= start), word) for offset, word in earlier._keywords
            ]
            self.openings = earlier.openings
        else:
            self._keywords, self.openings = lit.keywords_in(text), openings_in(text)
        self.lit_directives = lit.read_directives(text, self._keywords)
        self.scripts = [*lit.scripts_in(self.lit_directives)]
        self.commands = [command for script in self.scripts for command in commands_of(script)]
        self.llc_commands = run_lines_in(self.commands)
        self.run_lines = [*dict.fromkeys(self.llc_commands.values())]
        self.parts = split_parts(text, self.commands)
        """Those of `split-file`."""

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
        """In order."""
        return self.list_of(check).directives

    def list_of(self, check: "FileCheckCommand") -> "DirectiveList":
        return self._lists[check]

    @cached_property
    def directive_lists(self) -> "list[DirectiveList]":
        return [*dict.fromkeys(self._lists.values())]

    @cached_property
    def _lists(self) -> "dict[FileCheckCommand, DirectiveList]":
        if not self.file_checks:
            return {}
        from mirls_grammar.harness.file_check.finding import DirectiveList, PrefixLines

        lines = PrefixLines(self.text, (prefix for check in self.file_checks for prefix in check.prefixes))
        distinct: dict[object, DirectiveList] = {}
        for check in self.file_checks:
            span = self.checked_span(check)
            key = span, frozenset(check.prefixes), check.comment_prefixes
            if key not in distinct:
                distinct[key] = lines.read_by(check, span) if span else DirectiveList([], set())
            distinct[key].checks.append(check)
        return {check: each for each in distinct.values() for check in each.checks}

    @cached_property
    def directives(self) -> "list[Directive]":
        """All that some command reads: in order, and one for each line."""
        if len(self.directive_lists) == 1:
            return self.directive_lists[0].directives
        by_line = {each.line_start: each for found in self.directive_lists[::-1] for each in found.directives}
        return [by_line[start] for start in sorted(by_line)]

    def unread_openings(self) -> set[str]:
        """Of the comments that no command reads, and that may yet be meant as directives."""
        read = {str(head) for found in self.directive_lists for head in found.heads if not head.is_literal}
        prefixes = tuple(prefix for check in self.file_checks for prefix in check.prefixes)
        return {each for each in self.openings - read if may_be_a_directive(each, prefixes)}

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


def _start_of_an_edit_in_code(before: str, after: str) -> int | None:
    """None if the lines that differ have a comment or one of lit's keywords."""
    start = common_prefix(before, after)
    same_end = min(common_suffix(before, after), len(before) - start, len(after) - start)
    for text in before, after:
        lines = text[line_around(text, start).start : line_around(text, len(text) - same_end).end]
        if ";" in lines or "#" in lines or lit.keywords_in(lines):
            return None
    return start
