"""Finds the FileCheck lines that spell something which llc no longer prints."""

import re
from collections.abc import Collection, Iterable

from mirls_backend.engine import CheckedFile
from mirls_backend.simplify.kept import Kept
from mirls_backend.source.file_check import check_lines
from mirls_backend.source.map import SourceMap
from mirls_grammar.ir.module import IrModule
from mirls_grammar.ir.outline import ir_code
from mirls_grammar.ir.words import NAME

_WORD = re.compile(rf"%\d++|[%@!]?{NAME}")
_COMMENT = re.compile(r'("[^"\n]*+")|;.*|^ *+#.*', re.MULTILINE)
_OWN_NUMBER = re.compile(r"^(%?bb|%stack|%fixed-stack)\.\d+")
_SOME_BLOCK_NAME = re.compile(r"\bbb\.(?:\d+|\{\{[^}]*\}\})(?:\]\])?\.(?:\{\{|\[\[)")
_LISTED_REGISTER = re.compile(r"\bid: *(\d+), *class\b")
_FROM_DEBUG_INFORMATION = re.compile(
    r"\.(?:cv_)?loc\b|\bDW_[A-Z]+_|DEBUG_|\.debug_|!DI|callSites|debug-info-"
)


def lost_in_function(source: SourceMap, body: str, kept: Kept) -> set[str]:
    function = source.function
    lost = _words(source.body_span.of(source.text)) - _words(body)
    lost = {word for word in lost if not word.lstrip("%").isdecimal()}
    for old, new in kept.ir_numbers.items():
        if old != new:
            lost |= {f"%ir.{old}", f"%ir-block.{old}"}
    # Assembly names IR blocks in its comments.
    blocks = {f"%{block.name}" for block in function.blocks if block.name and not kept.ir_blocks}
    return lost | blocks | ({_SOME_BLOCK_NAME.pattern} if blocks else set())


def stale_lines(
    result: CheckedFile, lost: dict[str, set[str]], left_out: Collection[str], old_ir: IrModule | None
) -> tuple[int, ...]:
    """Counted from 1 in the result. `lost` is by the name of each function that is in it."""
    checks = list(check_lines(result, {*lost, *left_out}))
    if not checks:
        return ()
    old_code = ir_code(old_ir.text) if old_ir else ""
    code = ir_code(result.module.text) if result.module else ""
    from_ir = _lost_in_ir(old_code, code)
    anywhere = set().union(*lost.values())
    had_debug_information = "!DISubprogram" in old_code and "!DISubprogram" not in code

    def is_stale(subject: str | None, pattern: str) -> bool:
        words = {*_spellings(_WORD.findall(pattern)), *(f"%{id}" for id in _LISTED_REGISTER.findall(pattern))}
        if _SOME_BLOCK_NAME.search(pattern):
            words.add(_SOME_BLOCK_NAME.pattern)
        return (
            subject in left_out
            or "@LINE" in words
            or not words.isdisjoint(lost[subject] if subject else anywhere)
            or not words.isdisjoint(from_ir)
            or (had_debug_information and _FROM_DEBUG_INFORMATION.search(pattern) is not None)
        )

    return tuple(line for line, subject, pattern in checks if is_stale(subject, pattern))


def _lost_in_ir(old_code: str, code: str) -> set[str]:
    old, new = ({word for word in _WORD.findall(each) if word[0] in "@!"} for each in (old_code, code))
    # llc numbers metadata afresh, so the nodes after one that is gone move up.
    nodes = sorted(
        (word for word in old if word[0] == "!" and word[1:].isdecimal()), key=lambda n: (len(n), n)
    )
    first_gone = next((place for place, node in enumerate(nodes) if node not in new), len(nodes))
    return old - new | set(nodes[first_gone:])


def _words(body: str) -> set[str]:
    return set(_spellings(_WORD.findall(_COMMENT.sub(r"\1", body))))


def _spellings(words: Iterable[str]) -> Iterable[str]:
    """llc numbers blocks and slots by their order, which stays."""
    return (_OWN_NUMBER.sub(r"\1", word) for word in words)
