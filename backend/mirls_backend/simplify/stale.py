"""Finds the FileCheck lines that spell something which llc no longer prints."""

import re
from collections.abc import Iterable, Iterator, Mapping

from mirls_backend.engine import CheckedFile
from mirls_backend.simplify.kept import Kept
from mirls_backend.simplify.needs import NOTHING, Needs
from mirls_backend.source.file_check import Check, Output, checks_in
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions.checks import LISTED_REGISTER, is_of_ir
from mirls_grammar.ir.outline import ir_code
from mirls_grammar.ir.words import NAME

_WORD = re.compile(rf"%\d++|[%@!]?{NAME}")
_COMMENT = re.compile(r'("[^"\n]*+")|;.*|^ *+#.*', re.MULTILINE)
_OWN_NUMBER = re.compile(r"^(%?bb|%stack|%fixed-stack)\.\d+")
_BLOCK_NAME = re.compile(r"\bbb\.(?:\d++|\{\{[^}]*+\}\}|\[[^ .]*+)\]*+\.[\w{[]|%ir-block\.|%bb\.\d+ [a-z]")
_FROM_DEBUG_INFORMATION = re.compile(
    r"\.(?:cv_\w+|loc|file)\b|\bDW_|DEBUG_|DBG_|\.debug|![A-Z\d\ue000]|callSites|debug-|[Dd]ebugValue"
    r"|\bLtmp|Lfunc_|fwdArgRegs|\.\w+:\d+|^- \{ *(?:srcinst|arg|bb):"
)

Lost = Mapping[str, Needs]
"""The spellings that llc will no longer print, each with what would have kept it."""


def lost_in_function(source: SourceMap, body: str, kept: Kept, registers: Iterable[str]) -> Lost:
    """`registers` are those that llc will print with another number, or not at all."""
    function = source.function
    words = _words(source.body_span.of(source.text)) - _words(body)
    lost = {word: Needs.IR for word in words if not word.lstrip("%").isdecimal()}
    if of_blocks := [word for word in words if word.startswith(("bb.", "%bb.", "%ir-block."))]:
        # Assembly names IR blocks in its comments.
        names = [f"%{block.name}" for block in function.blocks if block.name]
        lost |= dict.fromkeys([*names, *of_blocks, _BLOCK_NAME.pattern], Needs.BLOCKS)
    for old, new in kept.ir_numbers.items():
        if old != new:
            lost |= {f"%ir.{old}": Needs.IR, f"%ir-block.{old}": Needs.IR}
    return lost | dict.fromkeys(registers, Needs.REGISTERS)


def stale_checks(
    old: CheckedFile, new: CheckedFile, lost: Mapping[str, Lost]
) -> Iterator[tuple[Check, Needs]]:
    """Those of the new file. `lost` is by the name of each function that is in it."""
    if not checks_in(new):
        return
    old_code, code = (ir_code(each.module.text) if each.module else "" for each in (old, new))
    from_ir = dict.fromkeys(_lost_in_ir(old_code, code) - lost.keys(), Needs.IR)
    anywhere = {word: needs for each in lost.values() for word, needs in each.items()}
    has_less_ir = old_code.split() != code.split()
    has_less_debug = _has_debug_information(old) and not _has_debug_information(new)
    for check in checks_in(new):
        subject = new.function_at(check.subject) if check.subject is not None else None
        own = lost.get(subject.function.name, anywhere) if subject else anywhere
        needs = NOTHING
        for word in _spelt_by(check):
            needs |= own.get(word, NOTHING) | from_ir.get(word, NOTHING)
        reads_debug = check.reads == Output.DWARF or _FROM_DEBUG_INFORMATION.search(check.masked)
        if (has_less_debug and (reads_debug or Output.OBJECT in check.reads)) or (
            has_less_ir and _is_about_ir(check, code)
        ):
            needs |= Needs.IR
        if (needs and check.kind != "NOT") or "@LINE" in check.pattern or (needs and reads_debug):
            yield check, needs


def _spelt_by(check: Check) -> Iterator[str]:
    yield from _spellings(_WORD.findall(check.masked))
    yield from (f"%{name}" for _, name in check.find(LISTED_REGISTER, "name"))
    if _BLOCK_NAME.search(check.pattern):
        yield _BLOCK_NAME.pattern


def _is_about_ir(check: Check, code: str) -> bool:
    if Output.MIR not in check.reads or (check.heading and "define" not in check.pattern):
        return False
    return is_of_ir(check) and check.pattern not in code


def _has_debug_information(file: CheckedFile) -> bool:
    functions = (placed.function for placed in file.functions)
    return bool(file.module and "!DISubprogram" in file.module.text) or any(
        each.is_debug or each.operation.trailers for function in functions for each in function.instructions()
    )


def _lost_in_ir(old_code: str, code: str) -> set[str]:
    old, new = ({word for word in _WORD.findall(each) if word[0] in "@!"} for each in (old_code, code))
    # llc numbers metadata afresh, so the nodes after one that is gone move up.
    nodes = sorted(
        (word for word in old if word[0] == "!" and word[1:].isdecimal()), key=lambda n: (len(n), n)
    )
    # Assembly spells a global without its sign.
    symbols = {word[1:] for word in old - new if word[0] == "@"}
    return old - new | symbols | (set(nodes) if not new.issuperset(nodes) else set())


def _words(body: str) -> set[str]:
    return set(_spellings(_WORD.findall(_COMMENT.sub(r"\1", body))))


def _spellings(words: Iterable[str]) -> Iterable[str]:
    """llc numbers blocks and slots by their order, which stays."""
    return (_OWN_NUMBER.sub(r"\1", word) for word in words)
