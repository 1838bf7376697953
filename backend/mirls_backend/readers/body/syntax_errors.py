"""The finding for a line that does not parse, with its repair if that is plain."""

from collections.abc import Callable

from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Finding, Fix
from mirls_backend.readers.body.rules import SYNTAX
from mirls_backend.readers.places import span_in
from mirls_grammar.body import parse_line
from mirls_grammar.text import Span, SyntaxProblem


def syntax_finding(line: str, problem: SyntaxProblem) -> Finding:
    start = problem.span.start
    gap = Span(len(line[:start].rstrip()), start)
    repairs: dict[str, Callable[[], tuple[str, Replace]]] = {
        "hash-number": lambda: ("Remove `#`", Replace(Span(start, start + 1), "")),
        "hash-comment": lambda: ("Start the comment with `;`", Replace(Span(start, start + 1), ";")),
        "missing-comma": lambda: ("Add `,`", Replace(gap, ", ")),
        "missing-equals": lambda: ("Add `=`", Replace(gap, " = ")),
        "hexadecimal": lambda: (
            "Write it in decimal",
            Replace(problem.span, str(int(problem.span.of(line), 16))),
        ),
    }
    if problem.kind not in repairs:
        return Finding(SYNTAX, problem.span, problem.message)
    title, edit = repairs[problem.kind]()
    span = span_in(edit.place)
    is_whole_repair = not parse_line(f"{line[: span.start]}{edit.new}{line[span.end :]}").problem
    # After an instruction, only a `#` that stands apart is surely a comment's.
    stands_apart = not gap.start or (gap.start < start and not line[start + 1 : start + 2].strip())
    fix = Fix(problem.kind, title, (edit,), is_safe=problem.kind == "hash-comment" and stands_apart)
    return Finding(SYNTAX, problem.span, problem.message, fixes=(fix,) if is_whole_repair else ())
