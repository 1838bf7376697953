"""Reports what llc refuses in the embedded IR itself."""

import re

from mirls_backend.model.findings import Report
from mirls_backend.model.rule import Rule
from mirls_backend.readers.body.rules import REDEFINITION, UNDEFINED_GLOBAL, UNDEFINED_IR_NAME
from mirls_backend.readers.body.stale_ir import stale_parts
from mirls_grammar.ir.body import OPCODES
from mirls_grammar.ir.module import IrModule
from mirls_grammar.ir.problems import problems_in
from mirls_grammar.ir.words import comments_in, has_block_comment_opener
from mirls_grammar.text import Span

IR_SYNTAX = Rule(
    "ir-syntax",
    "error",
    "The embedded IR cannot be read.",
    """
    llc reads the IR before any machine function. Its comments start with `;`, each block ends with a
    terminator, and the numbers of unnamed values must rise. mirls checks the IR's outline and its names,
    but not its types or the operands of its instructions.
    """,
    """
    --- |
      define void @f() {}
    ...
    ---
    name: f
    body: |
      bb.0:
        Return
    ...
    """,
)

_FIRST_WITH_BLOCK_COMMENTS = 20


def check_ir(module: IrModule, version: int, llc_arguments: tuple[str, ...], report: Report) -> None:
    if version < _FIRST_WITH_BLOCK_COMMENTS and has_block_comment_opener(module.text):
        start, end = module.document.content
        comments = (
            each for each in comments_in(module.text[start:end]) if module.text[start + each.start] == "/"
        )
        if comment := next(comments, None):
            span = Span(comment.start, comment.start + 2).shifted(start)
            report.add(IR_SYNTAX, span, f"`/* */` in the IR needs LLVM {_FIRST_WITH_BLOCK_COMMENTS}; use `;`")
    report.extend(stale_parts(module, version))
    may_be_incomplete = any(each.lstrip("-") == "allow-incomplete-ir" for each in llc_arguments)
    for kind, span, message, help, known in problems_in(module):
        written = span.of(module.code)
        if kind != "undefined":
            rule = IR_SYNTAX if kind == "syntax" else REDEFINITION
            report.add(rule, span, message, help=help, novelty=_unknown_keyword(written))
        elif not (may_be_incomplete and written.startswith(("@", "!"))):
            rule = UNDEFINED_GLOBAL if written.startswith("@") else UNDEFINED_IR_NAME
            report.add_unknown_name(rule, span, message, written, known, help=help)


def _unknown_keyword(written: str) -> str:
    """The word that the text starts with, if a later LLVM may have such an instruction or entity."""
    word = re.match(r"[a-z][a-z_]+(?![\w.:])", written)
    return (
        word[0]
        if word and word[0] not in (*OPCODES, "target", "source_filename", "define", "declare")
        else ""
    )
