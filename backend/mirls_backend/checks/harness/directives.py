"""What FileCheck refuses in its directives."""

from collections.abc import Iterator, Sequence
from itertools import islice

from mirls_backend.checks.harness.rules import FILE_CHECK_SYNTAX
from mirls_backend.checks.harness.subject import spelling_fixes
from mirls_backend.source.diagnostics import Diagnostic, QuickFix
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.harness.file_check.directives import Directive
from mirls_grammar.harness.file_check.finding import DirectiveList
from mirls_grammar.harness.file_check.patterns import Piece
from mirls_grammar.harness.file_check.regex import group_count
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_FAULTS = {
    "count": "a count is written as in `-COUNT-2:`, and is at least 1",
    "not": "`-NOT` cannot be joined to another suffix",
}
_MOST_GROUPS = 9
_NO_PATTERN = lazy_pattern(r"\n:[ \t]*+\n")
_LONG_PATTERN = lazy_pattern(r"\n.{60,}+")
_DEFINED = lazy_pattern(r"\[\[(\$?\w++):")


def directive_problems(found: DirectiveList) -> Iterator[Diagnostic]:
    """Of each line by itself."""
    keeps_spaces = any(
        check.has("strict-whitespace") and check.has("match-full-lines") for check in found.checks
    )
    for directive in _suspects(found):
        _, line, head = directive
        if head.fault:
            yield _refused_head(directive)
        elif (head.kind == "EMPTY") == (len(line if keeps_spaces else line.rstrip(" \t")) > head.end):
            yield _wrong_emptiness(directive)
        elif "[[" in line or "{{" in line:
            yield from islice(_pattern_problems(directive), 1)


def _suspects(found: DirectiveList) -> list[Directive]:
    """A look at the distinct patterns clears most lines at once."""
    patterns = f"\n{found.patterns}\n"
    if any(block.problem for block in found.blocks) or _NO_PATTERN.search(patterns):
        return found.directives
    if any(head.fault or head.kind == "EMPTY" for head in found.heads):
        return found.directives
    if not found.blocks:
        return []
    if any(map(_may_refer_far, _LONG_PATTERN.findall(patterns))):
        return found.directives
    return [each for each in found.directives if each[2].kind == "LABEL" and "[[" in each[1]]


def nothing_to_follow(directives: Sequence[Directive]) -> Iterator[Diagnostic]:
    """Of the directives of one command."""
    first = next((each for each in directives if each.kind not in ("NOT", "DAG")), None)
    if first and first.kind in ("NEXT", "SAME", "EMPTY") and not first.head.fault:
        start = first.head_span.start + len(first.prefix)
        edit = TextEdit(Span(start, start + 1 + len(first.kind)), "")
        fixes = (QuickFix("remove-suffix", f"Change to `{first.prefix}:`", (edit,)),) if first.pattern else ()
        message = f"`-{first.kind}` needs an earlier match to follow"
        advice = "" if first is directives[0] else "`-DAG` and `-NOT` do not count as one"
        yield Diagnostic(FILE_CHECK_SYNTAX, first.head_span, message, advice, fixes=fixes)


def _refused_head(directive: Directive) -> Diagnostic:
    head, span = directive.head, directive.head_span
    if head.fault != "underscore":
        return Diagnostic(FILE_CHECK_SYNTAX, span, _FAULTS[head.fault])
    meant = f"{head.prefix}-{directive.line[head.column + len(head.prefix) + 1 : head.end]}"
    message = "a suffix is joined to its prefix by `-`, not by `_`"
    return Diagnostic(FILE_CHECK_SYNTAX, span, message, fixes=spelling_fixes(span, [meant]))


def _wrong_emptiness(directive: Directive) -> Diagnostic:
    if directive.kind == "EMPTY":
        return Diagnostic(FILE_CHECK_SYNTAX, directive.span, "`-EMPTY` takes no pattern")
    span = directive.head_span
    fixes = spelling_fixes(span, [f"{directive.prefix}-EMPTY:"]) if directive.kind in ("", "NEXT") else ()
    advice = "an empty line is matched by `-EMPTY`"
    return Diagnostic(FILE_CHECK_SYNTAX, span, "this directive has no pattern", advice, fixes=fixes)


def _may_refer_far(line: str) -> bool:
    is_full = line.count("[[") + line.count("(") > _MOST_GROUPS
    return is_full and any(f"[[{name}]]" in line for name in _DEFINED.findall(line))


def _pattern_problems(directive: Directive) -> Iterator[Diagnostic]:
    pieces = directive.pieces
    for piece in pieces:
        if piece.problem:
            yield Diagnostic(
                FILE_CHECK_SYNTAX, piece.problem.span, piece.problem.message, fixes=_closed(piece)
            )
    yield from _far_references(pieces)
    for piece in pieces if directive.kind == "LABEL" else ():
        # A number that is only captured is no variable of the label's.
        has_expression = piece.text[2:-2].rpartition(":")[2].rpartition(",")[2].strip("# \t")
        if piece.kind in ("definition", "use") or (piece.kind == "numeric" and has_expression):
            yield Diagnostic(FILE_CHECK_SYNTAX, piece.span, "a `-LABEL` cannot define or use a variable")


def _closed(piece: Piece) -> tuple[QuickFix, ...]:
    """Only where one bracket of the two is there: it shows where the block ends."""
    bracket = "}" if piece.kind == "regex" else "]"
    inside = piece.text[2:]
    is_plain = inside.endswith(bracket) and inside.count(bracket) == inside.count(piece.text[0]) + 1
    if not (piece.problem and piece.problem.kind == "unclosed" and is_plain):
        return ()
    edit = TextEdit(Span(piece.span.end, piece.span.end), bracket)
    return (QuickFix("close-block", f"Add the missing `{bracket}`", (edit,)),)


def _far_references(pieces: list[Piece]) -> Iterator[Diagnostic]:
    """A variable of the same line becomes a back-reference, and there are only nine of those."""
    groups = 0
    numbers: dict[str, int] = {}
    last_bar = max((index for index, piece in enumerate(pieces) if "|" in piece.text), default=-1)
    for index, piece in enumerate(pieces):
        if piece.kind == "use" and piece.variables and numbers.get(piece.variables[0].name, 0) > _MOST_GROUPS:
            message = (
                f"only the first {_MOST_GROUPS} groups and variables of a line can be used again in that line"
            )
            yield Diagnostic(FILE_CHECK_SYNTAX, piece.span, message)
        defined = [each.name for each in piece.variables if each.is_definition]
        groups += bool(defined) or (piece.kind == "regex" and index <= last_bar)
        numbers.update(dict.fromkeys(defined, groups))
        groups += group_count(piece.regex)
