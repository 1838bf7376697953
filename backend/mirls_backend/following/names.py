"""Follows the rename of a function, a global, or a value or block of the IR. llc prints these as they are."""

import re

from mirls_backend.following.holes import admits, widened
from mirls_backend.following.result import Following
from mirls_backend.source.file_check import HOLE, Check, TestedFile, checks_in
from mirls_backend.source.mentions import Symbol
from mirls_backend.source.mentions.checks import before_name, spellings_of

_NAMING_FLAGS = ("filter-print-funcs", "disassemble-symbols", "debug-only-function", "view-misched-only-func")
_KNOWN_TO_LLVM = re.compile(r"main|mem(?:cpy|move|set|cmp)|__\w+|_[A-Z]\w*_\w+|m?count|.*setjmp|vfork")
"""Passes treat these differently for their names: personalities, stack guards and the like."""


def follow_name(file: TestedFile, symbol: Symbol, new: str, offset: int, following: Following) -> None:
    spelt = spellings_of(file, symbol, offset)
    for check, span, is_certain in spelt:
        if is_certain:
            following.replace(span, new)
        else:
            following.allow(check, span, new)
    owner = next((base for base, source in file.functions if source.function.name == symbol.scope), None)
    before = before_name(file, symbol)
    for check in checks_in(file):
        if symbol.kind == "@" or check.subject in (owner, None):
            _follow_parts(file, check, before, symbol.name, new, following)
    if symbol.kind == "@":
        _follow_flags(file, symbol.name, new, following)
        _doubt_labels(file, symbol.name, new, following)
        if _KNOWN_TO_LLVM.fullmatch(symbol.name) and symbol.name != "main" and checks_in(file):
            following.doubt(f"llc may know `{symbol.name}` by its name")


def _follow_parts(
    file: TestedFile, check: Check, before: str, old: str, new: str, following: Following
) -> None:
    """A pattern may end within the name, or match it, or its end, with a regular expression."""
    if check.kind == "NOT" and check.pattern and check.pattern in new and check.pattern not in old:
        following.doubt(f"must not match `{new}`", check)
    if not (check.holes or old[0] in check.pattern) or check.heading:
        return
    for span, start in check.find(rf"{before}(?P<name>[\w.$-]++)(?:$|\ue000)", "name"):
        is_own_name = re.search(rf"[@%\s]{re.escape(start)}(?![\w.$-])", _code_of(file))
        if old.startswith(start) and not new.startswith(start) and not is_own_name:
            if span.end == check.span.end or check.holes[span.end].regex in (".*", ".+"):
                following.allow(check, span, new[:-1] or new)
            else:
                following.doubt("may spell the start of the old name", check)
    for span, _ in check.find(rf"{before}(?P<name>{HOLE})", "name"):
        hole = check.holes[span.start]
        if admits(hole, old) and not admits(hole, new) and (edit := widened(hole, old, new)):
            following.replace(*edit)
    for hole in check.holes.values():
        spelt = re.search(rf"(?<![\w\[-]){re.escape(old)}(?![\w\]-])", hole.regex)
        if spelt and not admits(hole, old) and len(old) > 1:
            following.doubt("may spell the old name in a regular expression", check)


def _code_of(file: TestedFile) -> str:
    module = next((source.function.module for _, source in file.functions), None)
    return re.sub(r";.*", "", module.text) if module else ""


def _follow_flags(file: TestedFile, old: str, new: str, following: Following) -> None:
    for command in file.harness.commands:
        for flag in command.flags(_NAMING_FLAGS):
            for name in flag.value.split(",") if flag.value and flag.name in _NAMING_FLAGS else ():
                if name.text == old and name.is_verbatim:
                    following.replace(name.span, new)
        words = " ".join(word.text for word in command.arguments)
        if command.program.text in ("sed", "grep", "awk") and re.search(rf"\b{re.escape(old)}\b", words):
            following.doubt(f"a `{command.program.text}` command spells `{old}`")


def _doubt_labels(file: TestedFile, old: str, new: str, following: Following) -> None:
    """The label of a later function may now match this one first, unless a label of its own has gone by."""
    base = next((base for base, source in file.functions if source.function.name == old), None)
    if base is None:
        return
    passed: set[int] = set()
    for check in checks_in(file):
        if not check.heading or check.subject is None:
            continue
        if check.subject == base:
            passed.update(check.commands)
        elif check.subject > base and not passed.issuperset(check.commands):
            word = check.written(check.heading)
            if word in new and word not in old:
                following.doubt(f"may now find `{new}` first", check)
