"""Every place where the embedded IR names a global, a value, a block or a metadata node."""

import re
from bisect import bisect_right
from functools import lru_cache

from mirls_backend.ide.mentions import Access, Mention, Symbol, ir_name
from mirls_grammar.ir import IrModule
from mirls_grammar.ir_function import NAME, unquote
from mirls_grammar.text import Span

_TOKEN = re.compile(
    rf"""(?xm) ;.* | ^\#.*
    | (?P<sigil>[@%]|!(?=\d)) (?P<name>{NAME}) (?P<assigned>[ \t]*=[ \t]*(?P<type>type\b)?)?
    | ^[ \t]*(?P<label>{NAME}):
    | "[^"]*"
    """
)
_BLOCK_ADDRESS = re.compile(rf"blockaddress\s*\(\s*@({NAME})\s*,\s*$")


@lru_cache(maxsize=4)
def ir_mentions(module: IrModule) -> list[Mention]:
    """In order. A `%name` that its function does not define is a type, and is left out."""
    text = module.text
    functions = sorted(module.functions.values(), key=lambda function: function.span)
    starts = [function.span.start for function in functions]
    found = []
    for token in _TOKEN.finditer(text):
        group = "label" if token["label"] else "name"
        if not token[group] or token["type"]:
            continue
        name_span = Span(*token.span(group))
        span = name_span if token["label"] else Span(token.start(), name_span.end)
        name, sigil = ir_name(token[group]), token["sigil"]
        if sigil in ("@", "!"):
            is_declared = bool(token["assigned"]) or (sigil == "@" and module.globals.get(name) == span)
            found.append(
                Mention(Symbol(sigil, name), span, name_span, "declaration" if is_declared else "read")
            )
            continue
        address = _BLOCK_ADDRESS.search(text, max(span.start - 300, 0), span.start)
        place = bisect_right(starts, span.start)
        owner = (
            module.functions.get(unquote(address[1])) if address else functions[place - 1] if place else None
        )
        if owner is None:
            continue
        if name.isdecimal():
            declaration = owner.numbered_span(int(name[:20]))
        else:
            declaration = owner.values.get(unquote(name)) or owner.blocks.get(unquote(name))
        if declaration:
            access: Access = "declaration" if declaration.end == span.end else "read"
            found.append(Mention(Symbol("%ir", name, owner.name), span, name_span, access))
    return found
