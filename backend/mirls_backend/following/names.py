"""Follows the rename of a function, a global, or a value or block of the IR. llc prints these as they are."""

import re

from mirls_backend.following.commands import follow_flags
from mirls_backend.following.holes import admits, widened
from mirls_backend.following.result import Following
from mirls_backend.model import analysis
from mirls_backend.source.file_check import HOLE, Check, TestedFile, checks_about, checks_in
from mirls_backend.source.mentions import Symbol
from mirls_backend.source.mentions.checks import before_name, spellings_of
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_KNOWN_TO_LLC = lazy_pattern(r".*(?:mcount|tls_get_addr|chkstk|morestack|personality|[hH]andler\d?)(?:_\w+)?")
_SLOT_ENTRY = lazy_pattern(r"\b(?:alignment: *\d+|stack-id: *[\w-]+),")


def follow_name(file: TestedFile, symbol: Symbol, new: str, offset: int, following: Following) -> None:
    old = symbol.name
    for check, span, is_certain in spellings_of(file, symbol, offset):
        quoted = Span(span.start - 1, span.end + 1)
        # llc quotes only a name that needs it.
        if quoted.of(file.text) == f'"{old}"' and not re.fullmatch(r"[A-Za-z_.][\w.-]*", old):
            span = quoted
        if is_certain:
            following.replace(span, new)
        else:
            following.allow(check, span, new)
    owner = next((each for each in file.functions if each[1].function.name == symbol.scope), None)
    checks = checks_about(file, owner[0]) if owner else checks_in(file)
    before = before_name(file, symbol)
    for check in checks:
        _follow_parts(file, check, before, old, new, following)
    if checks and not re.fullmatch(r"[ !#-\[\]-~]*", old):
        following.doubt("llc prints the old name with escapes")
    if (
        owner
        and len(old) != len(new)
        and any(each.name == old for each in owner[1].function.frame.objects.values())
    ):
        for check in (check for check in checks if _SLOT_ENTRY.search(check.pattern)):
            following.doubt("may be wrapped otherwise, after a name of another length", check)
    if symbol.kind == "@":
        follow_flags(file, old, new, following)
        _doubt_labels(file, old, new, following)
        if checks and old.startswith(("_", "rust_")) and _KNOWN_TO_LLC.fullmatch(old):
            following.doubt(f"llc may know `{old}` by its name")


def _follow_parts(
    file: TestedFile, check: Check, before: str, old: str, new: str, following: Following
) -> None:
    """A pattern may end within the name, or match it, or its end, with a regular expression."""
    if check.kind == "NOT" and check.pattern and check.pattern in new and check.pattern not in old:
        following.doubt(f"must not match `{new}`", check)
    if not (check.holes or old[0] in check.pattern) or check.heading:
        return
    for span, start in check.find(rf"{before}(?P<name>[\w.$-]++)(?:$|\ue000)", "name"):
        if old.startswith(start) and not new.startswith(start) and start not in _names_in_ir(file):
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


@analysis
def _names_in_ir(file: TestedFile) -> set[str]:
    modules = {source.function.module for _, source in file.functions}
    codes = (re.sub(r";.*", "", module.text) for module in modules if module)
    return {word for code in codes for word in re.findall(r"[\w.$-]+", code)}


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


def variable_stem(opcode: str) -> str:
    """The update script names a variable after the opcode that defines it, and then counts."""
    return re.sub(r"^G_|(?<=\d)$", lambda found: "" if found[0] else "_", opcode)
