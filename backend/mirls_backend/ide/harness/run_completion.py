"""Completion in lit's lines."""

import re
from collections.abc import Iterable, Iterator

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.completion.items import Item, keywords, plain
from mirls_backend.ide.harness import glossary
from mirls_backend.ide.harness.check_completion import Offer
from mirls_backend.ide.harness.options import Tool, choice_meaning, tool_of
from mirls_backend.ide.harness.passes import parameter_items, pass_items
from mirls_backend.ide.harness.places import CARET, HEAD, command_with_caret, subtarget_of
from mirls_backend.tables import Subtarget, TableSet
from mirls_grammar.harness.lit import CONDITION_KEYWORDS, KEYWORDS, SCRIPT_KEYWORDS, LitDirective
from mirls_grammar.harness.pass_names import PassName, pass_names
from mirls_grammar.harness.shell import Flag, ShellCommand

_NOTHING: Offer = "", ()
_SUBSTITUTION = re.compile(r"(?<!%)%[\w{/:-]*$")
_NO_PREFIXES = ("COM", "NOTE", "TODO", "FIXME", *(each.rstrip(":") for each in KEYWORDS))


def in_lit_line(analysis: CheckedFile, directive: LitDirective, before: str, offset: int) -> Offer:
    """`before` is the line up to the offset."""
    tables = analysis.part_at(offset).llvm.tables
    if directive.keyword not in before or before.endswith(directive.keyword):
        return _NOTHING
    if directive.keyword in CONDITION_KEYWORDS:
        backends = (f"{name.lower()}-registered-target" for name in tables.target_names if name != "R600")
        return _last(before, r"[^\w-]"), (*keywords(glossary.LIT_FEATURES), *plain(backends))
    if substitution := _SUBSTITUTION.search(before):
        return substitution[0], _substitutions(analysis, offset)
    command = (
        command_with_caret(analysis, directive, offset) if directive.keyword in SCRIPT_KEYWORDS else None
    )
    if command is None:
        return _NOTHING
    if CARET in command.program.text:
        return _typed(command.program.text), keywords(glossary.TOOLS)
    tool = tool_of(command, tables)
    for flag in tool.flags if tool else ():
        assert tool
        if flag.name and flag.value and CARET in flag.value.text:
            return _values(analysis, command, tool, flag, offset)
        if CARET in flag.word.text and (typed := _typed(flag.word.text))[:1] in ("", "-"):
            return typed, _flags(tool, typed, has_value="=" in flag.word.text)
    return _NOTHING


def _typed(word: str) -> str:
    return word.partition(CARET)[0]


def _last(text: str, separator: str) -> str:
    return re.split(separator, text)[-1]


def _substitutions(analysis: CheckedFile, offset: int) -> Iterator[Item]:
    for keyword, span, value, _ in analysis.harness.lit_directives:
        name, equals, text = value.text.partition("=")
        if keyword == "DEFINE:" and equals and span.end < offset:
            yield Item(name.strip(), "global", text.strip())
    yield from keywords(glossary.SUBSTITUTIONS)


def _flags(tool: Tool, typed: str, *, has_value: bool) -> Iterator[Item]:
    """Both tools take one dash or two. FileCheck's flags are mostly written with two."""
    dashes = "--" if typed.startswith("--") or not (typed or tool.llc) else "-"
    for name, option in tool.options.items():
        is_short = len(name) == 1 or name in ("O0", "O1", "O2", "O3")
        label = "-" * (1 if is_short else len(dashes)) + name
        is_open = option.value and not (has_value or is_short)
        yield Item(label + "=" * bool(is_open), "key", option.value, option.meaning)


def _values(analysis: CheckedFile, command: ShellCommand, tool: Tool, flag: Flag, offset: int) -> Offer:
    assert flag.value
    tables, whole = analysis.part_at(offset).llvm.tables, _typed(flag.value.text)
    typed = _last(whole, ",")
    if flag.name in ("check-prefix", "check-prefixes"):
        given = (
            each.value.text for each in tool.flags if each.value and each.name.startswith("check-prefix")
        )
        return typed, _prefixes(analysis, ",".join(given).split(","))
    subtarget = subtarget_of(analysis, tool.llc, offset) if tool.llc else None
    if name := next((each for each in pass_names(command) if CARET in each.word.text), None):
        return _passes(tables, name, subtarget)
    if flag.name == "mtriple":
        return _last(whole, "-"), _triple_parts(tables, whole.split("-")[:-1])
    if flag.name == "march":
        return typed, plain(tables.march_names)
    if flag.name == "mcpu" and subtarget:
        return typed, plain(subtarget.cpu_names)
    if flag.name == "mattr" and subtarget:
        sign = typed[:1] if typed.startswith(("+", "-")) else ""
        names = subtarget.feature_names
        return typed[len(sign) :], (
            Item(each, "value", pieces=() if sign else (f"+{each}",)) for each in names
        )
    choices = tool.options[flag.name].choices if flag.name in tool.options else ()
    return typed, (
        Item(each, "value", markdown=choice_meaning(tables, flag.name, each) if tool.llc else "")
        for each in choices
    )


def _prefixes(analysis: CheckedFile, given: list[str]) -> Iterable[Item]:
    """Those that the file's directives have, and first those that no command enables."""
    enabled = {prefix for check in analysis.harness.file_checks for prefix in check.prefixes}
    heads = (
        head[1] for head in HEAD.finditer(analysis.text) if head[2] or head[1].isupper() or head[1] in enabled
    )
    written = (each for each in dict.fromkeys(heads) if each not in given and each not in _NO_PREFIXES)
    return plain(sorted(written, key=lambda prefix: prefix in enabled))


def _passes(tables: TableSet, name: PassName, subtarget: Subtarget | None) -> Offer:
    typed, target = _typed(name.word.text), subtarget.name if subtarget else None
    if tables.llc is None:
        return _NOTHING
    stem, bracket, parameters = typed.partition("<")
    if bracket and (items := [*parameter_items(tables.llc, stem, target)]):
        return _last(parameters, ";"), items
    # An editor may have closed the bracket already.
    is_closed = bracket and name.word.text.endswith(">")
    offered = pass_items(tables.llc, name, target)
    return typed, (
        each._replace(pieces=(each.label.removesuffix(">"),)) if is_closed else each for each in offered
    )


def _triple_parts(tables: TableSet, earlier: list[str]) -> Iterator[Item]:
    """Any part but the architecture may be left out."""
    if not earlier:
        for name in sorted(tables.architecture_names, key=len):
            yield Item(name, "value", tables.target_name(name) or "")
        return
    nouns = "vendor", "system", "environment"
    for noun, names in [*zip(nouns, tables.triple_parts, strict=True)][len(earlier) - 1 :]:
        yield from (Item(name, "value", noun) for name in (*names, *["unknown"] * (noun != nouns[-1])))
