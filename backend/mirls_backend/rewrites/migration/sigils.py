"""Until LLVM 6, `%r2d` was a physical register and `$memcpy` a symbol."""

import re
from collections.abc import Iterator

from mirls_backend.model import Function
from mirls_backend.readers.body.body import statement_lines
from mirls_backend.readers.body.rules import MISSING_REGISTER_CLASS, SYNTAX, UNKNOWN_REGISTER
from mirls_backend.readers.header.rules import INVALID_VALUE
from mirls_backend.source.diagnostics import Diagnostic, Report, TextEdit, upgrade
from mirls_grammar.text import Span, line_around
from mirls_grammar.yaml import BlockScalar

# Strings, IR constants and comments are matched only to be passed over.
_SIGNED_NAME = re.compile(r"\"[^\"]*\"|`[^`]*`|;.*|(?<![\w.$@&-])(?:%(\w+)(?![\w.$-])|\$([\w.$-]+))")
_RULES = (SYNTAX, MISSING_REGISTER_CLASS, INVALID_VALUE)


def with_old_sigils(function: Function, report: Report) -> list[Diagnostic]:
    """A body that is old throughout gets one error on each old line, and none that follow from them."""
    body = function.header.get("body") if function.header else None
    if not isinstance(body, BlockScalar) or not any(diagnostic.rule in _RULES for diagnostic in report):
        return report
    lines = [list(_signed_names(line)) for line in statement_lines(function.text, body)]
    names = {span.of(function.text) for line in lines for span in line}
    old = {name for name in names if _is_old_register(name, function)}
    if not old or any(name[0] == "$" and _is_register(name[1:], function) for name in names):
        return report
    symbols = {name for name in names if name[0] == "$"}
    kept = [diagnostic for diagnostic in report if diagnostic.span.start < body.content.start]
    for line in lines:
        if spans := [span for span in line if span.of(function.text) in old | symbols]:
            rule = next(
                (d.rule for d in report if d.span.touches(spans[0].start) and d.rule in _RULES), SYNTAX
            )
            kept.append(_respelt(Diagnostic(rule, spans[0], ""), spans, function, is_certain=True))
    return kept


def old_sigil(diagnostic: Diagnostic, function: Function) -> Diagnostic | None:
    """One old spelling among new ones."""
    span = diagnostic.span
    written = span.of(function.text)
    if diagnostic.right_in or any(fix.is_safe for fix in diagnostic.fixes):
        return None
    if diagnostic.rule in _RULES and _is_old_register(written, function):
        # Where a virtual register may stand, this may be one that lacks its class.
        if diagnostic.rule is MISSING_REGISTER_CLASS:
            respelt = _respelt(diagnostic, [span], function, is_certain=False)
            return respelt._replace(message=diagnostic.message, help=respelt.message)
        return _respelt(diagnostic, [span], function, is_certain=True)
    if diagnostic.rule is UNKNOWN_REGISTER and not diagnostic.fixes and _is_callee(span, function):
        return _respelt(diagnostic, [span], function, is_certain=True)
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


def _is_callee(span: Span, function: Function) -> bool:
    block, line = function.block_at(span.start), line_around(function.text, span.start)
    for instruction in block.instructions if block else ():
        if instruction.opcode.is_call and line.start <= instruction.line_start < line.end:
            index, described = instruction.operand_at(span.start), instruction.opcode.operands
            return index is not None and index < len(described) and not described[index].register_class
    return False


def _respelt(
    diagnostic: Diagnostic, spans: list[Span], function: Function, *, is_certain: bool
) -> Diagnostic:
    signs = {"%": "$", "$": "&"}
    edits = [TextEdit(Span(start, start + 1), signs[function.text[start]]) for start, _ in spans]
    written = spans[0].of(function.text)
    new, noun = edits[0].text + written[1:], "register" if written[0] == "%" else "symbol"
    title = f"Change to `{new}`" if len(edits) == 1 else "Upgrade the names on this line"
    message = f"`{written}` is how LLVM 6 and earlier wrote the {noun} `{new}`"
    return diagnostic._replace(
        message=message, help="", fixes=(upgrade(title, *edits, is_certain=is_certain),)
    )
