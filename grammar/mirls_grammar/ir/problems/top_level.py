"""Characters that IR cannot have, and entities that are cut short or out of place."""

import re
from collections.abc import Iterator
from string import ascii_letters, digits, whitespace

from mirls_grammar.ir.outline import Entity
from mirls_grammar.ir.problems.problem import IrProblem, words_from
from mirls_grammar.ir.words import NAME, STRING, closing_bracket
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import line_around

PREAMBLE = ("target", "source_filename")

_CHARACTERS = f'{ascii_letters}{digits}{whitespace}_"#$%(),*+.:<=>@[\\]^{{|}}!-'
_LONE_HASH = lazy_pattern(r"#(?!\s*+(?:\d|dbg_))")
_WHOLE_ENTITY = {
    "target": lazy_pattern(rf"target\s++\w++\s*+=\s*+{STRING}"),
    "source_filename": lazy_pattern(rf"source_filename\s*+=\s*+{STRING}"),
    "comdat": lazy_pattern(rf"\${NAME}\s*+=\s*+comdat\s++\w++"),
}
_BRACKETED = {
    "metadata": lazy_pattern(r"\s*+=\s*+(?:distinct\s*+)?!\s*+(?:\{|\w++\s*+\()"),
    "named-metadata": lazy_pattern(r"\s*+=\s*+!\s*+\{"),
    "attributes": lazy_pattern(r"\s*+=\s*+\{"),
}
_DATA = lazy_pattern(r"\b(?:prefix|prologue|personality)\b|!")
_NOT_AFTER_PARAMETERS = lazy_pattern(r"\([^()]*+\)|([@%{}]|\n\s*+[A-Z]|\b(?:void|ptr|i\d+)\b)")
_NOT_IN_A_VARIABLE = lazy_pattern(rf"@{NAME}\s*+\(|\n\s*+(?:[A-Z](?![^()\n]*+[,)|])|ret\b)")


def foreign_character(code: str) -> IrProblem | None:
    others = code.encode(errors="replace").translate(None, _CHARACTERS.encode())
    if not (others or code.count('"') % 2 or ("#" in code and _LONE_HASH.search(code))):
        return None
    suspects = re.finditer(rf'{STRING}|"|{_LONE_HASH.pattern}|[^{re.escape(_CHARACTERS)}]', code)
    found = next((each for each in suspects if len(each[0]) == 1), None)
    if found is None:
        return None
    if found[0] == '"':
        return IrProblem("syntax", words_from(code, found.start()), "a string in the IR is not closed")
    help = "a comment in the IR starts with `;`" if found[0] in "#/" else ""
    return IrProblem("syntax", words_from(code, found.start()), f"IR cannot have a `{found[0]}` here", help)


def top_level_problems(code: str, entities: list[Entity], *, has_content: bool) -> Iterator[IrProblem]:
    """`has_content` is whether an entity above the code ends the module's preamble."""
    done = 0
    for entity in entities:
        yield from _stray(code, done, entity.span.start)
        if entity.kind in PREAMBLE:
            if has_content:
                yield IrProblem(
                    "syntax", entity.symbol_span, f"`{entity.kind}` must come before the rest of the IR"
                )
        else:
            has_content = True
        if entity.kind in ("define", "declare") and not entity.symbol:
            yield IrProblem("syntax", entity.symbol_span, "this function needs a name, such as `@f`")
        elif entity.kind == "define" and entity.body is None:
            help = "give it one, if only `{ ret void }`, or write `declare`"
            yield IrProblem("syntax", entity.symbol_span, f"`{entity.symbol}` has no body", help)
        elif not entity.is_closed:
            yield IrProblem("syntax", entity.symbol_span, f"the body of `{entity.symbol}` has no `}}`")
        elif entity.kind in _BRACKETED and not _BRACKETED[entity.kind].match(code, entity.symbol_span.end):
            example = "{ … }" if entity.kind == "attributes" else "!{ … }"
            yield IrProblem("syntax", entity.symbol_span, f"expected `= {example}` after this")
        done = _end_of(code, entity)
        if entity.kind in _BRACKETED and code[done - 1] not in ")}":
            yield IrProblem(
                "syntax", entity.symbol_span, f"`{entity.symbol}` must end with its closing bracket"
            )
    yield from _stray(code, done, len(code))


def _stray(code: str, start: int, end: int) -> Iterator[IrProblem]:
    if rest := code[start:end].lstrip():
        message = "expected a function, a global, a type, attributes or metadata"
        yield IrProblem("syntax", words_from(code, end - len(rest)), message)


def _end_of(code: str, entity: Entity) -> int:
    """Where it surely ends, if that is before the next entity starts."""
    kind, (start, end) = entity.kind, entity.span
    if kind in _WHOLE_ENTITY:
        whole = _WHOLE_ENTITY[kind].match(code, start, end)
        return whole.end() if whole else end
    if code.find("\n", start, end) < 0:
        return end
    if kind in _BRACKETED:
        return closing_bracket(code, start, end)
    intruder = None
    if kind == "declare":
        after = closing_bracket(code, entity.symbol_span.end, end)
        if not _DATA.search(code, after, end):
            intruder = next(
                (each for each in _NOT_AFTER_PARAMETERS.finditer(code, after, end) if each[1]), None
            )
    elif kind in ("variable", "type"):
        intruder = _NOT_IN_A_VARIABLE.search(code, start, end)
    return max(line_around(code, intruder.end() - 1).start, entity.symbol_span.end) if intruder else end
