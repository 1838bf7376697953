"""Takes debug information out of IR."""

import re
from collections.abc import Collection

from mirls_grammar.ir.words import STRING, closing_bracket

DEBUG_LISTS = ("!llvm.dbg.cu", "!llvm.debugify", "!llvm.mir.debugify", "!llvm.gcov")

_ATTACHMENT = re.compile(rf"{STRING}|(,?\s*+!(?:dbg|DIAssignID|heapallocsite|srcloc)\s++)(!\d++)?")
_ELEMENT = re.compile(rf"{STRING}|,\s*+(!\d++)")


def decides_the_code(ir: str) -> bool:
    """Relocations against a structure's fields are worked out from its debug information."""
    return "!llvm.preserve.access.index" in ir


def without_debug_attachments(text: str) -> str:
    parts, done = [], 0
    for found in _ATTACHMENT.finditer(text) if "!" in text else ():
        if found[1] and found.start() >= done:
            parts.append(text[done : found.start()])
            done = found.end() if found[2] else closing_bracket(text, found.end())
    return "".join(parts) + text[done:]


def without_locations(node: str, locations: Collection[str]) -> str:
    """A loop's metadata lists where the loop starts and ends."""
    return _ELEMENT.sub(lambda found: "" if found[1] in locations else found[0], node)


def empty_compile_unit(symbol: str) -> str:
    """Having one makes llc write call-frame directives, which instructions are not scheduled across."""
    fields = 'language: DW_LANG_C, file: !DIFile(filename: "", directory: ""), emissionKind: FullDebug'
    return f"!llvm.dbg.cu = !{{{symbol}}}\n{symbol} = distinct !DICompileUnit({fields})"
