"""The comments outside a body, which stay in their order. Each is given as a whole line of YAML."""

import re
from collections.abc import Iterator

from mirls_grammar.harness.reader import Harness
from mirls_grammar.ir.module import IrModule
from mirls_grammar.ir.outline import ir_content
from mirls_grammar.ir.words import comments_in

_COMMENT = re.compile(r"^[ \t]*+(#[^\r\n]*)", re.MULTILINE)
_ANY_COMMENT = re.compile(r"^[ \t]*+[#;]([^\r\n]*)", re.MULTILINE)
_FOR_LIT = re.compile(r"\b(?:RUN|REQUIRES|UNSUPPORTED|XFAIL|(?:RE)?DEFINE):")
_DIRECTIVE = re.compile(r";+ *[A-Z][\w-]*:")
_PRINTED_BY_LLC = re.compile(
    r"/\*|; (?:ModuleID = |Function Attrs: |preds = |No predecessors!|Materializable)"
)


def comments_of_yaml(yaml: str) -> list[str]:
    return [f"{comment}\n" for comment in _COMMENT.findall(yaml)]


def comments_for_tools(document: str, offset: int, harness: Harness) -> Iterator[str]:
    """Those for lit and FileCheck, of a function that is left out."""
    for comment in _ANY_COMMENT.finditer(document):
        if _FOR_LIT.search(comment[1]) or harness.directive_at(offset + comment.start()):
            yield f"#{comment[1]}\n"


def comments_of_ir(module: IrModule) -> list[str]:
    """They move out of the IR. One that only remarks on its line means nothing there."""
    text = module.text
    start, end = ir_content(text)
    ir = text[start:end]
    inside = [
        span.of(ir)
        for span in comments_in(ir)
        if not _PRINTED_BY_LLC.match(ir, *span)
        and (_DIRECTIVE.match(ir, *span) or not ir[ir.rfind("\n", 0, span.start) + 1 : span.start].strip())
    ]
    return [
        *comments_of_yaml(text[:start]),
        *(f"#{each.lstrip(';')}\n" for each in inside),
        *comments_of_yaml(text[end:]),
    ]
