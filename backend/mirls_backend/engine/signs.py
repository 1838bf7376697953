"""What in a file shows that it is for a newer LLVM than the default."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from mirls_backend.checks.operands.classes import REGISTER_CLASS
from mirls_backend.checks.operands.shape import OPERAND_KIND
from mirls_backend.engine.llvm_choice import Sign
from mirls_backend.engine.strangers import strangers_in
from mirls_backend.engine.target_choice import TargetChoice
from mirls_backend.readers.body.rules import MISSING_IMPLICIT_OPERAND
from mirls_backend.readers.header.keys import FUNCTION
from mirls_backend.readers.header.schema import Record
from mirls_backend.source.diagnostics import Diagnostic
from mirls_backend.tables import DEFAULT_VERSION, SHIPPED_VERSIONS, shipped_tables
from mirls_grammar.harness.run_lines import RunLine

_PASS_SINCE = {"prolog-epilog": 23}
_PASS_FLAGS = ("run-pass", "start-before", "start-after", "stop-before", "stop-after")

_EVERYDAY_MISTAKES = (MISSING_IMPLICIT_OPERAND, OPERAND_KIND, REGISTER_CLASS)
"""That a newer LLVM happens to allow one of these says little about the file."""

_LONGEST_TEXT = 40


def early_sign(choice: TargetChoice, run_line: RunLine | None, first_function: str) -> Sign | None:
    """From what is quick to see, so that a newer LLVM's dump is checked only once."""
    header = first_function.partition("\nbody:")[0]
    signs = [*_in_target(choice), *_in_passes(run_line)]
    for key, since in _newer_keys():
        if key in header and re.search(rf"(?m)^[ \t]*{key}:", header):
            signs.append(Sign(since, key))
    return max(signs, default=None)


def sign_among(diagnostics: Iterable[Diagnostic], text: str, version: int) -> Sign | None:
    """An error that only later versions accept."""
    signs = (
        Sign(each.right_in[0], " ".join(each.span.of(text).split())[:_LONGEST_TEXT])
        for each in diagnostics
        if each.right_in and each.right_in[0] > version and each.rule not in _EVERYDAY_MISTAKES
    )
    return max(signs, key=lambda sign: sign.version, default=None)


def _in_target(choice: TargetChoice) -> Iterator[Sign]:
    flags = choice.flags
    if choice.subtarget:
        for stranger in strangers_in(choice.subtarget, flags):
            if stranger.known_in and stranger.known_in[0] > DEFAULT_VERSION:
                yield Sign(stranger.known_in[0], stranger.name)
    elif flags.triple or flags.march:
        for version in SHIPPED_VERSIONS:
            if version > DEFAULT_VERSION and shipped_tables(version).subtarget(flags.triple, flags.march):
                yield Sign(version, flags.march or flags.triple)
                return


def _in_passes(run_line: RunLine | None) -> Iterator[Sign]:
    for name, since in _PASS_SINCE.items():
        if run_line and any(name in argument for argument in run_line.arguments):
            passes = ",".join(run_line.option(flag) or "" for flag in _PASS_FLAGS).split(",")
            yield from [Sign(since, name)] * (name in passes)


@cache
def _newer_keys() -> list[tuple[str, int]]:
    records = [FUNCTION, *(key.kind for key in FUNCTION.keys if isinstance(key.kind, Record))]
    keys = [key for record in records for key in record.keys]
    old = {key.name for key in keys if key.since <= DEFAULT_VERSION}
    return [(key.name, key.since) for key in keys if key.name not in old]
