"""FileCheck lines follow what the user has asked to drop: the other functions, or the IR."""

from mirls_backend.engine import CheckedFile
from mirls_backend.following.result import Following
from mirls_backend.source.file_check import HOLE, Output, checks_in
from mirls_grammar.ir.words import NAME

_LOCAL_LABEL = r"(?:BB|CPI|JTI)(?P<number>\d++)_|\bL?func_(?:begin|end)(?P<number2>\d++)"
_FROM_THE_IR = (
    rf"\b(?:bb|stack)\.(?:\d++|{HOLE})(\.(?:[\w.$-]|{HOLE})++)",
    rf"\bbb\.\d++( \(%ir-block\.{NAME}\))",
    rf"\bbb\.\d++ \((%ir-block\.{NAME}, )",
    rf"( (?:from|into|on) (?:%ir\.{NAME}|@{NAME}|`[^`]*+`)(?: [-+] \d++)?)",
    rf"(, !(?:tbaa|alias\.scope|noalias|range) !(?:\d++|{HOLE}))",
)


def without_other_functions(checked: CheckedFile, name: str, following: Following) -> None:
    """Their lines go, and the labels of assembly then count from this function."""
    offsets = [base for base, source in checked.functions if source.function.name == name]
    for check in checks_in(checked):
        if check.head and check.subject is not None and check.subject not in offsets:
            following.remove(check)
        elif check.head and check.subject is None:
            following.doubt("a line that follows no label may be about a function that is left out")
        elif Output.ASSEMBLY in check.reads:
            for span, _ in (*check.find(_LOCAL_LABEL, "number"), *check.find(_LOCAL_LABEL, "number2")):
                following.replace(span, "0")


def without_ir(checked: CheckedFile, following: Following) -> None:
    for check in checks_in(checked):
        for regex in _FROM_THE_IR if Output.MIR in check.reads else ():
            for span, _ in check.find(regex, 1):
                following.replace(span, "")
