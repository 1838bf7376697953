"""Opcodes, registers and classes that a directive spells, and that the target lacks."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from mirls_backend.checks.harness.rules import UNMATCHABLE_CHECK
from mirls_backend.checks.harness.subject import CheckedTest, is_in_the_input, output_of, spelling_fixes
from mirls_backend.model.spelling import one_of, similar_names
from mirls_backend.source.diagnostics import Diagnostic
from mirls_backend.tables import Subtarget, shipped_tables
from mirls_grammar.harness.file_check.directives import Directive
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_FLAGS = r"(?>(?:[a-z][a-z-]*+ )*)"
_NAME = lazy_pattern(
    r"\$[a-zA-Z]\w*+"
    rf"|=[ \t]++{_FLAGS}(?:t2?)?[A-Z]\w++"
    rf"|:(?:[ \t]++{_FLAGS}(?:t2?)?[A-Z]\w++(?![:(])|(?<=[\]}}0-9]:)[a-z]\w++)"
    r"|\.(?<=[\]}0-9]\.)[a-z]\w++"
)
_REGISTER_BEFORE = lazy_pattern(
    r"(?:%[0-9]+|%\{\{[^ ]*\}\}|\{\{%[^ ]*\}\}|(?<![\w.])%?\[\[[^ ]*\]\])(?:\.\w+)?$"
)
_OPERANDS_AFTER = lazy_pattern(r" +(?:killed |renamable |implicit |undef )*(?:[$%]\w|\[\[)")
_NOUNS = {
    "$": "register",
    "=": "opcode",
    " ": "opcode",
    ":": "register class or bank",
    ".": "subregister index",
}
_MOST_TRIED = 200
_MOST_PLACES = 8
_MOST_REPORTED = 20


def unknown_names(test: CheckedTest) -> Iterator[Diagnostic]:
    harness = test.harness
    readers = {
        check: test.subtarget_of(llc)
        for check in harness.file_checks
        if (llc := harness.llc_of(check))
        and output_of(harness, check) == "mir"
        and not check.has("ignore-case")
    }
    suspects = set()
    for found in () if test.has_new_names else harness.directive_lists:
        targets = [readers.get(check) for check in found.checks]
        if all(targets) and (target := targets[0]):
            suspects.update(_unknown_tokens(target, {*_NAME.findall(found.patterns)}))
    reported: set[tuple[str, bool]] = set()
    for token in sorted(suspects)[:_MOST_TRIED]:
        # What the input spells may be a symbol, a slot or a block, or is reported there.
        if is_in_the_input(harness, _name(token), is_whole=True):
            continue
        for directive, span in _places(harness.directives, token):
            key = _name(token), directive.kind == "NOT"
            own = [readers.get(check) for check in harness.checks_reading(directive)]
            if key in reported or len(reported) == _MOST_REPORTED or not all(own):
                continue
            if problem := _problem(test, directive, span, [*filter(None, own)]):
                reported.add(key)
                yield problem


def _places(directives: Sequence[Directive], token: str) -> Iterator[tuple[Directive, Span]]:
    """Only the first few: the later ones are most likely the same again."""
    for directive in islice((each for each in directives if token in each[1]), _MOST_PLACES):
        for found in _NAME.finditer(directive.line, directive.head.end - 1):
            if found[0] == token:
                yield directive, Span(*found.span())


def _name(token: str) -> str:
    return token[1:].rpartition(" ")[2].rpartition("\t")[2]


def _mark(token: str) -> str:
    """A key of `_NOUNS`."""
    return " " if token.startswith((": ", ":\t")) else token[0]


def _unknown_tokens(target: Subtarget, tokens: set[str]) -> set[str]:
    known = _known_tokens(target.vocabulary)
    known.update(token for token in tokens - known if _is_known(target, token))
    return tokens - known


@lru_cache(64)
def _known_tokens(vocabulary: object) -> set[str]:
    return {"$noreg"}


def _is_known(target: Subtarget, token: str) -> bool:
    name, mark = _name(token), _mark(token)
    if mark == "$":
        return target.register(name) is not None
    return target.has_opcode(name) if mark in "= " else name in _names(target, mark)


def _names(target: Subtarget, mark: str) -> Sequence[str]:
    if mark == "$":
        return (*target.register_names, "noreg")
    if mark == ":":
        return (*target.register_class_names, *target.register_bank_names)
    return target.subregister_index_names if mark == "." else target.opcode_names


@lru_cache(16)
def _listing(target: Subtarget, mark: str) -> str:
    return f" {' '.join(_names(target, mark))} "


def _problem(
    test: CheckedTest, directive: Directive, token: Span, targets: list[Subtarget]
) -> Diagnostic | None:
    line = directive.line
    name, mark = _name(token.of(line)), _mark(token.of(line))
    span = Span(token.end - len(name), token.end).shifted(directive.line_start)
    piece = next((each for each in directive.pieces if each.span.start <= span.start < each.span.end), None)
    if piece is None or piece.kind != "text" or name.startswith(("DW_", "DI")):
        return None
    if mark in ":." and not _REGISTER_BEFORE.search(line, max(token.start - 200, 0), token.start):
        return None
    if mark == " " and token.start != directive.head.end - 1:
        return None
    # At either end of the plain text, the pattern may match the rest of a longer name.
    before = "" if span.start == piece.span.start else " "
    after = "" if span.end == piece.span.end else " "
    others = [shipped_tables(version) for version in test.other_versions]
    alike = [
        tables.default_subtarget(targets[0].name)
        for tables in others
        if targets[0].name in tables.target_names
    ]
    if any(
        f"{before}{name}{after}" in f" {' '.join(_names(target, mark))} " for target in (*targets, *alike)
    ):
        return None
    if not (before and after) and is_in_the_input(test.harness, name, is_whole=False):
        return None
    meant = similar_names(name, _names(targets[0], mark))
    # A word that stands alone may be a part of anything else that llc prints.
    if mark == " " and not (meant and len(name) > 3) and not _OPERANDS_AFTER.match(line, token.end):
        return None
    effect = "can never fail" if directive.kind == "NOT" else "cannot match"
    message = f"{targets[0].name} has no {_NOUNS[mark]} `{'$' * (mark == '$')}{name}`, so this check {effect}"
    message += f"; did you mean {one_of(meant)}?" if meant else ""
    return Diagnostic(UNMATCHABLE_CHECK, span, message, fixes=spelling_fixes(span, meant))
