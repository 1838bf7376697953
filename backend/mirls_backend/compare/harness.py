"""Compares what lit and FileCheck read in two tests."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from re import Match

from mirls_backend.compare.changes import Change
from mirls_backend.compare.matching import changes_between, changes_in, match
from mirls_backend.compare.rows import Listing, Meaning, Page, Row
from mirls_backend.engine import CheckedFile
from mirls_grammar.harness.file_check.directives import Directive
from mirls_grammar.harness.reader import Harness
from mirls_grammar.lazy_pattern import lazy_pattern

Renamings = Mapping[str, Mapping[str, str]]
"""For each function, what the new side's body calls each name of the old side's."""

_SHELL_WORD = lazy_pattern(r"""(?>(?:'[^']*+'|"(?>(?:[^"\\]++|\\.)*)"|\\.|\S)+)""")
_BLANKS = lazy_pattern(r"[ \t]+")
_NUMBERED = lazy_pattern(
    r"(?<![\w.$%-])(?:%?(bb\.)|%(stack\.|fixed-stack\.|const\.|jump-table\.|))(\d++)(?![\w$-])"
)
_LABEL = lazy_pattern(r"bb\.\d")
_RESULTS = lazy_pattern(r"[^=]*+=")
_FUNCTION_LABEL = lazy_pattern(r"(?>(?:name\s*+:|\{\{.*?\}\}|[\s@'\"])*)([\w.$-]++)")


def compare_commands(old: CheckedFile, new: CheckedFile) -> list[Change]:
    """`RUN:`, `REQUIRES:` and the like."""
    return changes_between(*(Listing(Page(each.text), [*_lit_rows(each.harness)]) for each in (old, new)))


def _lit_rows(harness: Harness) -> Iterator[Row]:
    for keyword, span, value, loose_end in harness.lit_directives:
        words = keyword, *_SHELL_WORD.findall(value.text), "" if loose_end is None else "\\"
        yield Row(Meaning(" ".join(words)), span, "run")


def compare_checks(old: CheckedFile, new: CheckedFile, renamings: Renamings) -> list[Change]:
    families = _families(old.harness, new.harness)
    left, right = _Checks(old, families), _Checks(new, families)
    old_page, new_page = Page(old.text), Page(new.text)
    changes = []
    for family in dict.fromkeys(families.values()):
        before, after = Listing(old_page, left.rows(family, {})), Listing(new_page, right.rows(family, {}))
        found = match(before, after)
        if found.hunks and renamings:
            # The checks may have been renumbered along with the bodies.
            followed = match(Listing(old_page, left.rows(family, renamings)), after)
            found = min(found, followed, key=lambda each: each.size)
        changes += changes_in(found.hunks, before, after)
    return sorted(changes, key=lambda change: (change.added or change.removed)[0].number)


def _families(*harnesses: Harness) -> dict[str, frozenset[str]]:
    """For each prefix, those that it is read together with. Only among those does the order count."""
    used = dict.fromkeys(each.prefix for harness in harnesses for each in harness.directives)
    families = {prefix: frozenset([prefix]) for prefix in used}
    for check in (check for harness in harnesses for check in harness.file_checks):
        joined = frozenset[str]().union(*(families[each] for each in check.prefixes if each in used))
        families.update(dict.fromkeys(joined, joined))
    return families


class _Checks:
    def __init__(self, file: CheckedFile, families: Mapping[str, frozenset[str]]) -> None:
        self._file = file
        self._is_strict = any(check.has("strict-whitespace") for check in file.harness.file_checks)
        self._functions = {placed.function.name for placed in file.functions}
        self._directives: dict[frozenset[str], list[Directive]] = {}
        for directive in file.harness.directives:
            self._directives.setdefault(families[directive.prefix], []).append(directive)
        self._pieces = {each: each.pieces for each in file.harness.directives}
        self._variables = self._resolved_variables()

    def _resolved_variables(self) -> dict[int, dict[str, None]]:
        """By a variable's offset, the definitions that it stands for: one for each command that reads it.

        Each definition is a name of its own, since a later one may take the same spelling.
        """
        harness, resolved = self._file.harness, dict[int, dict[str, None]]()
        counts: Counter[str] = Counter()
        label = ""
        for directive, pieces in self._pieces.items():
            label = directive.pattern if directive.kind == "LABEL" else label
            for variable in (each for piece in pieces for each in piece.variables if each.is_definition):
                counts[name := f"{label} {directive.prefix} {variable.name}"] += 1
                resolved[variable.span.start] = {f"{name} {counts[name]}": None}
        for directives in {
            id(each): each for each in map(harness.directives_of, harness.file_checks)
        }.values():
            latest: dict[str, dict[str, None]] = {}
            for piece in (piece for directive in directives for piece in self._pieces.get(directive, ())):
                for name, span, is_definition, *_ in piece.variables:
                    if is_definition:
                        latest[name] = resolved[span.start]
                    else:
                        resolved.setdefault(span.start, {}).update(latest.get(name) or {"": None})
        return resolved

    def rows(self, family: frozenset[str], renamings: Renamings) -> list[Row]:
        sections: list[list[Directive]] = [[]]
        for directive in self._directives.get(family, ()):
            if directive.kind == "LABEL" or directive.pattern.startswith("name:"):
                sections.append([])
            sections[-1].append(directive)
        counts: Counter[str] = Counter()
        rows: list[Row] = []
        for section in filter(None, sections):
            counts[title := f"{section[0].prefix} {section[0].pattern}"] += 1
            rows += self._section_rows(section, f"{title} {counts[title]}", renamings)
        return rows

    def _section_rows(self, section: Sequence[Directive], scope: str, renamings: Renamings) -> Iterator[Row]:
        """A number is a name if the section checks its definition. Any other could be anything's."""
        defined = {name for directive in section for name in _defined_in(directive.pattern)}
        label = _FUNCTION_LABEL.match(section[0].pattern)
        labelled = label[1] if label and label[1] in self._functions else ""
        for directive in section:
            home = None if labelled else self._file.function_at(directive.line_start)
            function = home.function.name if home else labelled
            meaning = self._meaning(directive, defined, scope, renamings.get(function, {}))
            yield Row(meaning, directive.span, "checks", directive.prefix, function=function)

    def _meaning(
        self, directive: Directive, defined: set[str], scope: str, renamed: Mapping[str, str]
    ) -> Meaning:
        head, text = directive.head, self._file.text
        definitions: list[str] = []
        uses: list[str] = []
        own = {*_defined_in(directive.pattern)} if defined else ()
        words = [directive.line[head.column : head.end]]

        def numbered(found: Match[str]) -> str:
            name, before = _name_of(found), found[0].removesuffix(found[3])
            if name not in defined:
                return before + renamed.get(name, name).removeprefix(name.removesuffix(found[3]))
            is_definition = name in own and f"{scope} {name}" not in definitions
            (definitions if is_definition else uses).append(f"{scope} {name}")
            return before + ("\0d" if is_definition else "\0u")

        for piece in self._pieces[directive]:
            done = piece.span.start
            for name, span, is_definition, *_ in sorted(piece.variables, key=lambda each: each.span):
                meant = self._variables.get(span.start, {"": None})
                (definitions if is_definition else uses).extend(filter(None, meant))
                # One that the command line may define keeps its name.
                mark = name if "" in meant or piece.problem else "$" * name.startswith("$")
                words += text[done : span.start], mark, ("\0d" if is_definition else "\0u") * len(meant)
                done = span.end
            rest = text[done : piece.span.end]
            words.append(_NUMBERED.sub(numbered, rest) if piece.kind == "text" else rest)
        shape = "".join(words)
        if self._is_strict:
            shape += "\0" + directive.line[head.end :].replace(directive.pattern, "\0", 1)
        return Meaning(
            shape if self._is_strict else _BLANKS.sub(" ", shape), (*definitions, *uses), len(definitions)
        )


def _name_of(found: Match[str]) -> str:
    return f"%{found[1] or found[2]}{found[3]}"


def _defined_in(pattern: str) -> Iterator[str]:
    defining = _LABEL.match(pattern) or _RESULTS.match(pattern)
    end = defining.end() if defining else 0
    for found in _NUMBERED.finditer(pattern) if end else ():
        if found.start() < end and (found[0].startswith("bb.") or found[2] == ""):
            yield _name_of(found)
