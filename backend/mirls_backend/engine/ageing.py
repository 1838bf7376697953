"""Tells cheaply whether an input needs `meanings.py`, which few do."""

from mirls_backend.engine.checked_file import CheckedFile, Part
from mirls_backend.model.findings import UPGRADE
from mirls_backend.source.diagnostics import Diagnostic
from mirls_grammar.lazy_pattern import lazy_pattern

_MANGLED_TYPE = lazy_pattern(r"(?:nx)?[apv]\d|[bfi]\d|bf16|ppcf|x86|s_|sl_|f_|t|isVoid|Metadata|\d")
_IN_MOST_FILES = ("llvm.dbg.", "llvm.lifetime.", "llvm.mem", "llvm.stackprotector", "llvm.assume")
"""They are not worth the time that it takes to open the table of intrinsics."""
_ASSEMBLY = lazy_pattern(r"INLINEASM.*")
_NAMED_CLASS = lazy_pattern(r"(\d{1,10}) /\* reg[\w-]+:(\w+)")
_ENDS_IN_ZERO = lazy_pattern(r", 0(?:, (?:debug-|implicit)|\s*$)")


def may_be_old(file: CheckedFile, part: Part, found: list[Diagnostic]) -> bool:
    if part.llvm.upgrades_from or (file.mentions("INLINEASM") and _has_odd_flag_word(file, part)):
        return True
    return any(each.right_in or any(fix.name == UPGRADE for fix in each.fixes) for each in found)


def _has_odd_flag_word(file: CheckedFile, part: Part) -> bool:
    names = part.choice.subtarget.register_class_names if part.choice.subtarget else ()
    return any(
        _ENDS_IN_ZERO.search(line)
        or any(
            name.lower() not in names[(int(word) >> 16 & 0x3FFF) - 1 :][:1]
            for word, name in _NAMED_CLASS.findall(line)
        )
        for line in _ASSEMBLY.findall(file.text, *part.span)
    )


def odd_intrinsics(part: Part) -> list[str]:
    """The names in the IR that go on from an intrinsic's with something other than types."""
    tables, module = part.choice.subtarget, part.module
    if not (tables and module and part.llvm.is_certain):
        return []
    names = dict.fromkeys(name for _, section in module.sections for name in section.intrinsics)
    return [
        name
        for name in names
        if not name.startswith(_IN_MOST_FILES)
        and (intrinsic := tables.intrinsic(name))
        and intrinsic.name != name
        and not _MANGLED_TYPE.match(name, len(intrinsic.name) + 1)
    ]
