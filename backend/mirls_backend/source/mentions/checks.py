"""Where FileCheck lines spell a name. They are about llc's output, and spell it as llc prints it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mirls_backend.source.file_check import HOLE, Check, Output, TestedFile, checks_about, checks_in
from mirls_backend.source.map import SourceMap
from mirls_backend.source.mentions.function import mentions
from mirls_backend.source.mentions.printed import printed_names
from mirls_backend.source.mentions.symbols import Symbol
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

REGISTER = (
    r"%(?!(?:bb|stack|fixed-stack|const|jump-table|subreg|ir|ir-block)\.)(?P<name>\d++|[A-Za-z_][\w-]*+)"
)
LISTED_REGISTER = r"\bid: *+(?P<name>\d++), *+class\b"
_BEFORE_GLOBAL = rf"""(?:@|^define\b[^@]*{HOLE}|^name:\s*+|\bcallee:\s*+|\bfunction:?\s++)['"]?"""
_BEFORE_BLOCK = rf"(?:%ir-block\.|(?:\bbb\.\d++|{HOLE})\.|%bb\.\d++ |\bBB %)"
_BEFORE_VALUE = rf"(?:%ir\.|\bstack\.(?:\d++|{HOLE})\.|[,{{]\s*+name:\s*+'?)"
_END = r"(?![\w$-]|\.[\w$-])"
_IR_LINE = lazy_pattern(
    r"define\b|declare\b|attributes #|target [dt]|[@!][\w.$\[-]\S* = |(?:br|ret|store|call) "
    r"|%[\w.$-]+ = (?:[a-z]+ |[a-z]+$)(?!.*\b[A-Z]\w+ )"
)
_DEBUG_NAME = lazy_pattern(r"DW_AT_|DEBUG_(?:VALUE|LABEL)|!DI[A-Z]\w+\(|\.(?:asciz|ascii|string|file)\s")


class Spelling(NamedTuple):
    check: Check
    span: Span
    """Of the name, without its sigil."""
    is_certain: bool = True
    """Otherwise it may be another function's, or a word of the assembly language."""


def spellings_of(file: TestedFile, symbol: Symbol, offset: int) -> list[Spelling]:
    """In order. `offset` is in the function that has the symbol, unless that is a global or from the IR."""
    if not file.harness.file_checks or symbol.kind == "!":
        return []
    if symbol.kind == "@":
        return [each for check in checks_in(file) for each in _of_global(file, check, symbol.name)]
    if symbol.kind == "%ir":
        return [*_of_ir_name(file, symbol)]
    placed = file.function_at(offset)
    name = placed and printed_names(placed[1]).get(symbol)
    if not (placed and name):
        return []
    if symbol.kind == "%":
        regexes = [REGISTER, LISTED_REGISTER]
    else:
        regexes = [rf"(?<![\w-]){symbol.kind[1:]}\.(?P<name>\d++)"]
    return [
        Spelling(check, span, check.subject is not None)
        for check in checks_about(file, placed[0])
        if name in check.pattern and (symbol.kind != "%" or may_spell_registers(check))
        for regex in regexes
        for span, written in check.find(regex, "name")
        if written == name
    ]


def spelt_at(file: TestedFile, offset: int) -> tuple[Span, int] | None:
    """The name that a FileCheck line has there, and where the code mentions what it stands for."""
    directive = file.harness.directive_at(offset) if file.harness.file_checks else None
    start = directive.pattern_span.start if directive else None
    check = next((each for each in checks_in(file) if each.start == start), None) if directive else None
    placed = file.function_at(check.subject) if check and check.subject is not None else None
    if not (check and placed):
        return None
    base, source = placed
    printed = printed_names(source)
    for symbol, mention in {each.symbol: each for each in mentions(source)}.items():
        name = printed.get(symbol, symbol.name)
        is_here = name in file.text[max(offset - len(name), 0) : offset + len(name)]
        if is_here or (check.heading and symbol.name == source.function.name):
            for _, span, is_certain in spellings_of(file, symbol, base):
                if is_certain and span.touches(offset):
                    return span, base + mention.name_span.start
    return None


def may_spell_registers(check: Check) -> bool:
    return bool(check.reads & (Output.MIR | Output.MESSAGES)) and not is_of_ir(check)


def before_name(file: TestedFile, symbol: Symbol) -> str:
    """A regular expression for what MIR has in front of a global, or of a name from the IR."""
    if symbol.kind == "@":
        return _BEFORE_GLOBAL
    owners = (source.function.ir for _, source in file.functions if source.function.name == symbol.scope)
    return _BEFORE_BLOCK if any(ir and symbol.name in ir.blocks for ir in owners) else _BEFORE_VALUE


def is_of_ir(check: Check) -> bool:
    """llc prints the IR before the machine functions."""
    return _IR_LINE.match(check.pattern) is not None


def _of_global(file: TestedFile, check: Check, name: str) -> Iterator[Spelling]:
    subject = file.function_at(check.subject) if check.subject is not None else None
    if check.heading and subject and subject[1].function.name == name:
        yield Spelling(check, check.heading)
    if name not in check.pattern or check.reads == Output.DWARF:
        return
    word = f"(?P<name>{re.escape(name)})"
    found = {span: True for span, _ in check.find(rf"{_BEFORE_GLOBAL}{word}{_END}", "name")}
    if check.head is None or check.kind == "LABEL" or check.masked.rstrip(":") == name:
        found |= {span: True for span, _ in check.find(rf"(?<![\w.$%-]){word}{_END}", "name")}
    if check.reads & (Output.ASSEMBLY | Output.MESSAGES) and not _DEBUG_NAME.search(check.pattern):
        found = dict(_symbols_in_assembly(file, check, name)) | found
    yield from (Spelling(check, span, found[span]) for span in sorted(found) if span != check.heading)


def _symbols_in_assembly(file: TestedFile, check: Check, name: str) -> Iterator[tuple[Span, bool]]:
    """Platforms put letters before a symbol, and make local symbols and sections from it."""
    before = r"(?:(?<![\w.$%])(?:_|\.|\.L_?|[Ll]_{1,2}|\$)?|\.(?:text|data|bss|rodata)\.|\.L\.\.|__imp_)"
    tables = (source.function.target.tables for _, source in file.functions[:1])
    is_register = any(each.register(name.lower()) for each in tables)
    for span, _ in check.find(rf"{before}(?P<name>{re.escape(name)})(?![\w-])", "name"):
        head, rest = check.masked[: span.start - check.start], check.masked[span.end - check.start :]
        is_assembly = Output.ASSEMBLY in check.reads
        is_mnemonic = (
            is_assembly and not head and rest[:1] in (" ", "\t", ".") and not re.match(r"\S*:|\s*=", rest)
        )
        is_directive = head == "." and not re.match(r"\S*:", rest)
        is_in_mir = "::" in head or (head.endswith(("$", ".", "_", "(")) and not is_assembly)
        # Such as `lsl` among the operands, or `undef` in a listing.
        is_word = name.isalpha() and (not is_assembly or (len(name) < 5 and head.endswith(", ")))
        if not (is_mnemonic or is_directive or is_in_mir):
            yield span, not (is_word or is_register or _is_longer(file, name, rest))


def _is_longer(file: TestedFile, name: str, rest: str) -> bool:
    """Whether this is the start of another global, such as `f.cold`."""
    more = re.match(r"[.$][\w.$]+", rest)
    return more is not None and f"@{name}{more[0]}" in file.text


def _of_ir_name(file: TestedFile, symbol: Symbol) -> Iterator[Spelling]:
    word = f"(?P<name>{re.escape(symbol.name)})"
    owners = {base: source for base, source in file.functions if _has_ir_name(source, symbol.name)}
    before = before_name(file, symbol)
    is_unique = all(source.function.name == symbol.scope for source in owners.values())
    for check in checks_in(file):
        if symbol.name not in check.pattern or check.reads == Output.DWARF:
            continue
        owner = owners.get(check.subject) if check.subject is not None else None
        address = rf"blockaddress\(@{re.escape(symbol.scope)}, %(?:ir-block\.)?{word}{_END}"
        found = {span: True for span, _ in check.find(address, "name")}
        if (owner.function.name == symbol.scope) if owner else (is_unique or check.subject is None):
            regexes = [rf"{before}{word}{_END}", rf"^{word}:(?:$|\s+;)"]
            is_register = owner and f"%{symbol.name}" in owner.function.virtuals
            if not is_register or Output.MIR not in check.reads or is_of_ir(check):
                regexes.append(rf"%{word}{_END}")
            spans = (span for regex in regexes for span, _ in check.find(regex, "name"))
            found = dict.fromkeys(spans, bool(owner) or is_unique) | found
        yield from (Spelling(check, span, found[span]) for span in sorted(found) if span != check.heading)


def _has_ir_name(source: SourceMap, name: str) -> bool:
    ir = source.function.ir
    return ir is not None and (name in ir.values or name in ir.blocks)
