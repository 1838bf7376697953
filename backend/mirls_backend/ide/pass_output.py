"""What a test's passes make of one function: which llc commands to run, and what to show of their output."""

import re
from collections.abc import Container
from typing import NamedTuple

from mirls_backend.engine import CheckedFile
from mirls_backend.source.text_edits import TextEdit, apply_edits
from mirls_grammar.documents import split_documents
from mirls_grammar.harness.run_lines import llc_flags
from mirls_grammar.harness.shell import ShellCommand
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span
from mirls_grammar.yaml import Mapping, Scalar, read_function_yaml

_PASS_FLAGS = frozenset((
    "run-pass", "passes", "p", "start-before", "start-after", "stop-before", "stop-after", "enable-new-pm",
))  # fmt: skip
_LISTS = ("run-pass", "passes", "p")
_CHOICE_OF_TARGET_OR_PASS = lazy_pattern(
    r"(?<=\s)(?:--?(?:mtriple|march|mcpu|mattr|run-pass|passes|(?:start|stop)-(?:before|after))=|-O)[\w,.+-]*+"
)
_KEY = lazy_pattern(r"^(\w+):.*\n(?>(?:[ \t].*\n|\n)*)", re.MULTILINE)
_END_OF_ASSEMBLY = lazy_pattern(r"^.*(?:func_end\d+:|-- End function).*\n", re.MULTILINE)


def llc_calls(analysis: CheckedFile) -> list[ShellCommand]:
    """The first llc command of each `RUN:` line that has one."""
    first: dict[Span, ShellCommand] = {}
    for command in analysis.harness.llc_commands:
        first.setdefault(command.script.span, command)
    return [*first.values()]


def title_of(call: ShellCommand) -> str:
    """Its flags, without those that every call has."""
    flags = (flag for flag in llc_flags(call) if flag.name not in ("o", "verify-machineinstrs"))
    return " ".join(f"-{name}={value.text}" if value else word.text for name, word, value in flags)


def harmful_part(analysis: CheckedFile) -> str:
    """All in a test's commands that could write or start something. Other edits are safe to follow."""
    scripts = (script.source.text for script in analysis.harness.scripts)
    return "\n".join(" ".join(_CHOICE_OF_TARGET_OR_PASS.sub("", each).split()) for each in scripts)


class Variant(NamedTuple):
    """The test with other flags in one call. Every line keeps its number."""

    text: str
    call_offset: int


def with_passes(analysis: CheckedFile, call: ShellCommand) -> Variant:
    """It prints text, and not an object file."""
    return _variant(analysis.text, call, {"filetype"}, "")


def without_passes(analysis: CheckedFile, call: ShellCommand) -> Variant:
    """It prints the input in the same form as the output, so that only the work of the passes differs."""
    return _variant(analysis.text, call, {"filetype", *_PASS_FLAGS}, " -run-pass=none")


def with_one_pass(analysis: CheckedFile, call: ShellCommand, name: str) -> str:
    """Fit to be saved, unlike the variants."""
    flags = [flag for flag in llc_flags(call) if flag.name in _PASS_FLAGS]
    if len(flags) == 1 and flags[0].name in _LISTS and flags[0].value and flags[0].value.text == name:
        return analysis.text
    variant = _variant(analysis.text, call, {"filetype", *_PASS_FLAGS}, f" -run-pass={name}", "\0")
    return re.sub(" ?\0+", "", variant.text)


def _variant(text: str, call: ShellCommand, dropped: Container[str], added: str, blank: str = " ") -> Variant:
    # Blanks take the place of a flag's own characters and quotes, so continuations stay whole.
    words = (each for flag in llc_flags(call) if flag.name in dropped for each in (flag.word, flag.value))
    offsets: set[int] = set()
    for word in filter(None, words):
        offsets.update(word.offsets[:-1])
        offsets.update(at for at in range(*_with_quotes(text, word.span)) if text[at] in "'\"")
    edits = [TextEdit(Span(offset, offset + 1), blank) for offset in offsets]
    end = _with_quotes(text, call.program.span).end
    moved = len(added) if end < call.script.span.start else 0
    return Variant(
        apply_edits(text, [*edits, TextEdit(Span(end, end), added)]), call.script.span.start + moved
    )


def _with_quotes(text: str, span: Span) -> Span:
    start, end = span
    while text[start - 1 : start] in ("'", '"'):
        start -= 1
    while text[end : end + 1] in ("'", '"'):
        end += 1
    return Span(start, end)


def function_in(output: str, name: str) -> str:
    """Its document if the output is MIR, or its assembly. Empty if it is not there."""
    if output.startswith("---"):
        return next((each.text for each in split_documents(output) if _name_in(each.text) == name), "")
    label = re.search(rf'(?m)^[_.]?"?{re.escape(name)}"?:', output)
    end = label and _END_OF_ASSEMBLY.search(output, label.end())
    return output[label.start() : end.end() if end else None] if label else ""


def _name_in(document: str) -> str | None:
    line = re.search(r"(?m)^name:.*\n", document)
    node = line and read_function_yaml(line[0])[0]
    name = node.entries[0][1] if isinstance(node, Mapping) else None
    return name.value if isinstance(name, Scalar) else None


def side_by_side(before: str, after: str) -> tuple[str, str]:
    """llc prints dozens of keys. Only the name, the body and those that differ are kept."""
    old, new = ({key[1]: key[0] for key in _KEY.finditer(each)} for each in (before, after))
    if not after.startswith("---"):
        new = {}
    hidden = {key for key in old if not new or old[key] == new.get(key)} - {"name", "body"}
    # The body shows each register's class too.
    if old.get("body") != new.get("body"):
        hidden.add("registers")
    first, second = ("".join(text for key, text in each.items() if key not in hidden) for each in (old, new))
    return first, second or after
