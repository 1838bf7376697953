"""FileCheck lines follow what the user has asked to drop: the other functions, or the IR."""

from mirls_backend.engine import CheckedFile
from mirls_backend.following.result import Following
from mirls_backend.source.file_check import HOLE, Output, checks_in
from mirls_grammar.harness.reader import Harness
from mirls_grammar.ir.words import NAME

_LOCAL_LABEL = r"(?:(?:BB|CPI|JTI)(?=\d++_)|func_begin|func_end)(?P<number>\d++)"
_FROM_THE_IR = (
    rf"\b(?:bb|stack)\.(?:\d++|{HOLE})(\.(?>(?:[\w.$-]|{HOLE})+))",
    rf"\bbb\.\d++( \(%ir-block\.{NAME}\))",
    rf"\bbb\.\d++ \((%ir-block\.{NAME}, )",
    rf"( (?:from|into|on) (?:%ir\.{NAME}|@{NAME}|`[^`]*+`)(?: [-+] \d++)?)",
    rf"(, !(?:tbaa|alias\.scope|noalias|range) !(?:\d++|{HOLE}))",
)


def without_other_functions(checked: CheckedFile, name: str, following: Following) -> None:
    """Their lines go, and the labels of assembly then count from this function."""
    offsets = [base for base, source in checked.functions if source.function.name == name]
    gone: set[int] = set()
    labelled = {command for check in checks_in(checked) if check.heading for command in check.commands}
    for check in checks_in(checked):
        if check.head and check.subject is not None and check.subject not in offsets:
            following.remove(check)
            gone.add(check.start)
        elif check.head and (check.subject is None or not labelled.issuperset(check.commands)):
            following.doubt("a line that follows no label may be about a function that is left out")
        elif "OUTLINED_FUNCTION" in check.pattern:
            following.doubt("what is outlined depends on the other functions")
        elif Output.ASSEMBLY in check.reads:
            for span, _ in check.find(_LOCAL_LABEL, "number"):
                following.replace(span, "0")
    _allow_unused_prefixes(checked.harness, gone, following)


def _allow_unused_prefixes(harness: Harness, gone: set[int], following: Following) -> None:
    for check in harness.file_checks:
        left = {each.prefix for each in harness.directives_of(check) if each.pattern_span.start not in gone}
        program = check.command.program
        if (
            left
            and left != set(check.prefixes)
            and not check.has("allow-unused-prefixes")
            and program.is_verbatim
        ):
            following.replace(program.span, f"{program.text} --allow-unused-prefixes")


def without_ir(checked: CheckedFile, following: Following) -> None:
    for check in checks_in(checked):
        for regex in _FROM_THE_IR if Output.MIR in check.reads else ():
            for span, _ in check.find(regex, 1):
                following.replace(span, "")
