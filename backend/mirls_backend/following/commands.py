"""Follows a rename in the `RUN:` lines."""

import re
from collections.abc import Collection

from mirls_backend.following.result import Following
from mirls_backend.source.file_check import TestedFile
from mirls_grammar.harness.reader import Harness

_NAMING_FLAGS = ("filter-print-funcs", "disassemble-symbols", "view-misched-only-func")
_FILTERS = ("sed", "grep", "awk")


def follow_flags(file: TestedFile, old: str, new: str, following: Following) -> None:
    """Those that name a function."""
    for command in file.harness.commands:
        for flag in command.flags(_NAMING_FLAGS):
            for name in flag.value.split(",") if flag.value and flag.name in _NAMING_FLAGS else ():
                if name.text == old and name.is_verbatim:
                    following.replace(name.span, new)


def doubt_filters(file: TestedFile, spellings: Collection[str], following: Following) -> None:
    """A script may look for an old name. `sed` may also make code of a comment that has it."""
    harness = file.harness
    texts = {name: " ".join(scripts_of(harness, name)) for name in _FILTERS}
    if any(run.input == "sed" for run in harness.run_lines):
        comments = re.finditer(r"(?m)^[ \t]*+[#;].*", file.text)
        texts["sed"] += " ".join(each[0] for each in comments if not harness.directive_at(each.end()))
    for name, text in texts.items():
        words = re.findall(r"%[\w-]+(?:\.\d+)?|bb\.\d+|[\w.$-]+", text)
        if old := next((each for word in words for each in (word, f"%{word}") if each in spellings), None):
            following.doubt(f"`{name}` may depend on the name `{old}`")


def scripts_of(harness: Harness, program: str) -> list[str]:
    """The arguments of each command that runs it, but for flags and files."""
    commands = (each for each in harness.commands if each.program.text == program)
    words = (word.text for each in commands for word in each.arguments)
    return [word for word in words if not re.match(r"-\w*$|%/?[sStT]\b", word)]
