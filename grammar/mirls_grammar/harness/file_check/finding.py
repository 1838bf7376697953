"""Finds the directives that a command reads.

Most lines of a test are directives, so this takes them in bulk, with no Python code for each line.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial, reduce
from itertools import accumulate, compress, count, repeat
from operator import add, contains, itemgetter, or_

from mirls_grammar.harness.file_check.commands import FileCheckCommand
from mirls_grammar.harness.file_check.directives import Directive, Head, read_head
from mirls_grammar.harness.file_check.patterns import Piece, distinct_blocks
from mirls_grammar.text import Span


class DirectiveList:
    """What some commands read, as they have the same file and prefixes."""

    def __init__(self, directives: list[Directive], heads: set[Head]) -> None:
        self.checks: list[FileCheckCommand] = []
        self.directives = directives
        self.heads = heads

    @cached_property
    def patterns(self) -> str:
        """The distinct ones, in order: each on a line, after its colon."""
        return "\n".join(dict.fromkeys([line[head.end - 1 :] for _, line, head in self.directives]))

    @cached_property
    def blocks(self) -> list[Piece]:
        return distinct_blocks(self.patterns)


class PrefixLines:
    """The lines of a text in which one of the prefixes occurs."""

    def __init__(self, text: str, prefixes: Iterable[str]) -> None:
        wanted = {*prefixes} - {""}
        # A prefix that holds another is found with it.
        self._words = [each for each in wanted if sum(map(each.__contains__, wanted)) == 1]
        lines = text.split("\n")
        has_prefix = [*self._have_prefixes(lines)]
        self._starts = [*compress(map(add, accumulate(map(len, lines), initial=0), count()), has_prefix)]
        self._lines = [*compress(lines, has_prefix)]
        if "\r" in text:
            self._lines = [line.removesuffix("\r") for line in self._lines]
        parts = [*map(str.partition, self._lines, repeat(":"))]
        self._leads = [*map(add, map(itemgetter(0), parts), map(itemgetter(1), parts))]
        """Up to the first colon. Many lines are alike in that, and it nearly always settles what they are."""
        self._with_later_prefix = [*compress(count(), self._have_prefixes([*map(itemgetter(2), parts)]))]

    def _have_prefixes(self, texts: Sequence[str]) -> Iterator[bool]:
        tests = [map(contains, texts, repeat(word)) for word in self._words]
        return reduce(partial(map, or_), tests) if tests else iter(())

    def read_by(self, check: FileCheckCommand, part: Span) -> DirectiveList:
        """A line has at most one directive: the first, unless a comment prefix comes before it."""
        prefixes, comments = check.prefixes, check.comment_prefixes
        by_lead = {lead: read_head(lead, prefixes, comments) for lead in set(self._leads)}
        live = {lead: head for lead, head in by_lead.items() if head and head.prefix not in comments}
        heads = [*map(live.get, self._leads)]
        distinct = {*live.values()}
        for index in self._with_later_prefix:
            head = None if by_lead[self._leads[index]] else read_head(self._lines[index], prefixes, comments)
            if head and head.prefix not in comments:
                heads[index] = head
                distinct.add(head)
        rows = compress(zip(self._starts, self._lines, heads, strict=True), heads)
        directives = [*map(tuple.__new__, repeat(Directive), rows)]
        if directives and not part.start <= directives[0].line_start <= directives[-1].line_start < part.end:
            directives = [each for each in directives if part.start <= each.line_start < part.end]
            distinct = {each.head for each in directives}
        return DirectiveList(directives, distinct)
