"""Until LLVM 6, `%r2d` was a physical register and `$memcpy` a symbol."""

import re
from collections.abc import Iterator

from mirls_backend.model import Function
from mirls_backend.readers.body.rules import MISSING_REGISTER_CLASS, SYNTAX, UNKNOWN_REGISTER
from mirls_backend.readers.body.text import statement_lines
from mirls_backend.readers.header.rules import INVALID_VALUE
from mirls_backend.source.diagnostics import Diagnostic, upgrade_by_edits
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span
from mirls_grammar.yaml import BlockScalar

# Strings, IR constants and comments are matched only to be passed over.
_SIGNED_NAME = lazy_pattern(r"\"[^\"]*\"|`[^`]*`|;.*|(?<![\w.$@&-])(?:%(\w+)(?![\w.$-])|\$([\w.$-]+))")
_RULES = (SYNTAX, MISSING_REGISTER_CLASS, INVALID_VALUE)


def with_old_sigils(source: SourceMap, report: list[Diagnostic]) -> list[Diagnostic]:
    """A body that is old throughout gets one error on each old line, and none that follow from them."""
    function = source.function
    body = source.header.get("body")
    if not isinstance(body, BlockScalar) or not any(diagnostic.rule in _RULES for diagnostic in report):
        return report
    lines = [list(_signed_names(line)) for line in statement_lines(source.text, body)]
    names = {span.of(source.text) for line in lines for span in line}
    old = {name for name in names if _is_old_register(name, function)}
    if not old or any(name[0] == "$" and _is_register(name[1:], function) for name in names):
        return report
    symbols = {name for name in names if name[0] == "$"}
    kept = [diagnostic for diagnostic in report if diagnostic.span.start < body.content.start]
    for line in lines:
        if spans := [span for span in line if span.of(source.text) in old | symbols]:
            rule = next(
                (d.rule for d in report if d.span.touches(spans[0].start) and d.rule in _RULES), SYNTAX
            )
            kept.append(_respelt(Diagnostic(rule, spans[0], ""), spans, source, is_certain=True))
    return kept


def old_sigil(diagnostic: Diagnostic, source: SourceMap) -> Diagnostic | None:
    """One old spelling among new ones."""
    function = source.function
    span = diagnostic.span
    written = span.of(source.text)
    if diagnostic.right_in or any(fix.is_safe for fix in diagnostic.fixes):
        return None
    if diagnostic.rule in _RULES and _is_old_register(written, function):
        # Where a virtual register may stand, this may be one that lacks its class.
        if diagnostic.rule is MISSING_REGISTER_CLASS:
            respelt = _respelt(diagnostic, [span], source, is_certain=False)
            return respelt._replace(message=diagnostic.message, help=respelt.message)
        return _respelt(diagnostic, [span], source, is_certain=True)
    if diagnostic.rule is UNKNOWN_REGISTER and not diagnostic.fixes and _is_callee(span, source):
        return _respelt(diagnostic, [span], source, is_certain=True)
    return None


def _signed_names(line: re.Match[str]) -> Iterator[Span]:
    for match in _SIGNED_NAME.finditer(line.string, *line.span(1)):
        if match[1] or match[2]:
            yield Span(*match.span())


def _is_register(name: str, function: Function) -> bool:
    return name == "noreg" or function.target.tables.register(name) is not None


def _is_old_register(written: str, function: Function) -> bool:
    virtual = function.virtuals.get(written)
    is_virtual = virtual and (virtual.register_class or virtual.is_generic or virtual.type)
    return written.startswith("%") and not is_virtual and _is_register(written[1:], function)


def _is_callee(span: Span, source: SourceMap) -> bool:
    for instruction in source.instructions_on_line(span.start):
        if instruction.opcode.is_call:
            index, described = source.operand_at(instruction, span.start), instruction.opcode.operands
            return index is not None and index < len(described) and not described[index].register_class
    return False


def _respelt(diagnostic: Diagnostic, spans: list[Span], source: SourceMap, *, is_certain: bool) -> Diagnostic:
    signs = {"%": "$", "$": "&"}
    edits = [TextEdit(Span(start, start + 1), signs[source.text[start]]) for start, _ in spans]
    written = spans[0].of(source.text)
    new, noun = edits[0].text + written[1:], "register" if written[0] == "%" else "symbol"
    title = f"Change to `{new}`" if len(edits) == 1 else "Upgrade the names on this line"
    message = f"`{written}` is how LLVM 6 and earlier wrote the {noun} `{new}`"
    return diagnostic._replace(
        message=message, help="", fixes=(upgrade_by_edits(title, *edits, is_certain=is_certain),)
    )
