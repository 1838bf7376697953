"""Where the embedded IR names a global, a value, a block or a metadata node. Only likely lines are read."""

import re
from collections.abc import Iterator

from mirls_backend.source.mentions.symbols import Access, Mention, Symbol, ir_name
from mirls_grammar.ir.function import IrFunction
from mirls_grammar.ir.module import IrModule
from mirls_grammar.ir.words import NAME, unquote
from mirls_grammar.text import Span, line_around

_TOKEN = re.compile(
    rf"""(?xm) ;.* | ^\#.*
    | (?P<sigil>[@%]|!(?=\d)) (?P<name>{NAME}) (?P<assigned>[ \t]*=[ \t]*(?P<type>type\b)?)?
    | (?<![^\s{{])(?P<label>{NAME}):
    | "[^"]*"
    """
)
_NAMESAKES = {"@": ("$", "comdat"), "%ir": ("%", "type")}
_BLOCK_ADDRESS = re.compile(rf"blockaddress\s*\(\s*@({NAME})\s*,\s*$")


def ir_mentions_of(module: IrModule, symbol: Symbol) -> Iterator[Mention]:
    text, within = module.text, Span(0, len(module.text))
    owner = module.functions.get(symbol.scope)
    if owner and "blockaddress" not in text:
        later = (other.span.start for other in module.functions.values() if other.span > owner.span)
        within = Span(owner.span.start, min(later, default=len(text)))
    # A quoted name may be spelt with escapes.
    likely = re.compile(rf"{re.escape(symbol.name)}(?![\w.$-])|\\").finditer(text, *within)
    for line in dict.fromkeys(line_around(text, found.start()) for found in likely):
        yield from (mention for mention in ir_mentions_on(module, line) if mention.symbol == symbol)


def ir_mentions_on(module: IrModule, line: Span) -> Iterator[Mention]:
    """A `%name` that its function does not define is a type, and is left out."""
    for token in _TOKEN.finditer(module.text, *line):
        group = "label" if token["label"] else "name"
        if not token[group] or token["type"]:
            continue
        name_span = Span(*token.span(group))
        span = name_span if token["label"] else Span(token.start(), name_span.end)
        name, sigil = ir_name(token[group]), token["sigil"]
        if sigil in ("@", "!"):
            is_declared = bool(token["assigned"]) or (sigil == "@" and module.globals.get(name) == span)
            access: Access = "declaration" if is_declared else "read"
            yield Mention(Symbol(sigil, name), span, name_span, access)
        elif (owner := _owner(module, line, span)) and (declaration := _declaration(owner, name)):
            access = "declaration" if declaration.end == span.end else "read"
            # A field of metadata looks like a label.
            if sigil or access == "declaration":
                yield Mention(Symbol("%ir", name, owner.name), span, name_span, access)


def namesake_of(module: IrModule, symbol: Symbol) -> str:
    """`comdat` or `type` if the IR has one whose mentions cannot be told from the symbol's; else empty."""
    if symbol.kind not in _NAMESAKES:
        return ""
    sigil, noun = _NAMESAKES[symbol.kind]
    return noun if re.search(rf"{re.escape(sigil + symbol.name)}\s*=\s*{noun}\b", module.text) else ""


def _owner(module: IrModule, line: Span, local: Span) -> IrFunction | None:
    if address := _BLOCK_ADDRESS.search(module.text, line.start, local.start):
        return module.functions.get(unquote(address[1]))
    above = (function for function in module.functions.values() if function.span.start < local.start)
    return max(above, key=lambda function: function.span, default=None)


def _declaration(owner: IrFunction, name: str) -> Span | None:
    if name.isdecimal():
        return owner.numbered_span(int(name[:20]))
    return owner.values.get(unquote(name)) or owner.blocks.get(unquote(name))
