"""Hovers on lit's lines."""

import re

from mirls_backend.engine import CheckedFile
from mirls_backend.ide.harness import glossary
from mirls_backend.ide.harness.options import Tool, choice_meaning, tool_of
from mirls_backend.ide.harness.passes import describe_pass
from mirls_backend.ide.harness.places import subtarget_of
from mirls_backend.ide.harness.prefixes import directives_with, prefix_at
from mirls_backend.ide.markdown import code, code_block, codes, counted, facts, paragraphs
from mirls_backend.tables import Subtarget, TableSet
from mirls_grammar.harness.excerpt import Excerpt
from mirls_grammar.harness.lit import CONDITION_KEYWORDS, LitDirective
from mirls_grammar.harness.pass_names import pass_names
from mirls_grammar.harness.run_lines import RunLine
from mirls_grammar.harness.shell import Flag, ShellCommand
from mirls_grammar.text import Span, line_around

Said = tuple[Span, str]

_SUBSTITUTION = re.compile(r"%%|%\{[\w:/-]+\}|%/?\w+")
_CONDITION = re.compile(r"[\w.=+-]+")


def describe_lit(analysis: CheckedFile, directive: LitDirective, offset: int) -> Said | None:
    text, keyword = analysis.text, directive.keyword
    line = line_around(text, offset)
    start = text.find(keyword, *line)
    if offset < start + len(keyword):
        return Span(start, start + len(keyword)), paragraphs(code(keyword), glossary.LIT_KEYWORDS[keyword])
    words = (_CONDITION if keyword in CONDITION_KEYWORDS else _SUBSTITUTION).finditer(text, *line)
    if word := next((each for each in words if each.start() <= offset < each.end()), None):
        meaning = _feature_meaning(word[0]) if keyword in CONDITION_KEYWORDS else _defined(analysis, word)
        return (Span(*word.span()), paragraphs(code(word[0]), meaning)) if meaning else None
    if prefix := prefix_at(analysis.harness, offset):
        return prefix[1], _describe_prefix(analysis, prefix[0])
    found = (_in_command(analysis, command, offset) for command in analysis.harness.commands)
    return next(filter(None, found), None)


def _feature_meaning(feature: str) -> str:
    if feature.endswith("-registered-target"):
        return f"LLVM was built with the backend {code(feature.removesuffix('-registered-target'))}."
    return glossary.LIT_FEATURES.get(feature, "")


def _defined(analysis: CheckedFile, word: re.Match[str]) -> str:
    meaning = glossary.SUBSTITUTIONS.get(word[0]) or glossary.SUBSTITUTIONS["%t"] * word[0].startswith("%t_")
    for keyword, span, value, _ in analysis.harness.lit_directives:
        name, _, text = value.text.partition("=")
        if keyword in ("DEFINE:", "REDEFINE:") and span.start < word.start() and name.strip() == word[0]:
            meaning = code_block(text.strip(), "sh")
    return meaning


def _describe_prefix(analysis: CheckedFile, prefix: str) -> str:
    directives = directives_with(analysis.harness, prefix)
    if not directives:
        return f"Prefix {code(prefix)}, which no directive of this file has."
    line = analysis.position(directives[0].line_start)[0] + 1
    return f"Prefix {code(prefix)}: {counted(len(directives), 'directive')}, from line {line}."


def _has(word: Excerpt, offset: int) -> bool:
    return offset in word.offsets[:-1]


def _in_command(analysis: CheckedFile, command: ShellCommand, offset: int) -> Said | None:
    for program in (*command.wrappers, command.program):
        name = re.sub(r".*/|-\d+$", "", "not" if program.text == "--crash" else program.text)
        if _has(program, offset) and name in glossary.TOOLS:
            return program.span, paragraphs(code(name), glossary.TOOLS[name])
    tables = analysis.part_at(offset).llvm.tables
    tool = tool_of(command, tables) if any(_has(word, offset) for word in command.arguments) else None
    for flag in tool.flags if tool else ():
        assert tool
        if tool.llc and flag.value and _has(flag.value, offset):
            said = _in_value(analysis, command, tool.llc, flag, offset)
            if said and said[1]:
                return said
        for word in flag.word, flag.value:
            if word and _has(word, offset):
                return word.span, _describe_flag(tool, flag)
    return None


def _describe_flag(tool: Tool, flag: Flag) -> str:
    option = tool.options.get(flag.name)
    if option is None:
        return ""
    title = f"-{flag.name}" + (f"=<{option.value}>" if option.value else "")
    return paragraphs(code(title), option.meaning, facts([("Values", codes(option.choices))]))


def _in_value(
    analysis: CheckedFile, command: ShellCommand, llc: RunLine, flag: Flag, offset: int
) -> Said | None:
    assert flag.value
    tables, subtarget = analysis.part_at(offset).llvm.tables, subtarget_of(analysis, llc, offset)
    for name in pass_names(command):
        if tables.llc and _has(name.word, offset):
            return name.word.span, describe_pass(tables.llc, name, subtarget.name if subtarget else None)
    word = next((each for each in flag.value.split(",") if _has(each, offset)), flag.value)
    if subtarget and flag.name in ("mtriple", "march"):
        return word.span, _describe_triple(subtarget)
    if subtarget and flag.name == "mcpu":
        return word.span, _describe_cpu(tables, subtarget, word.text)
    if subtarget and flag.name == "mattr":
        return word.span, _describe_feature(tables, subtarget, llc.cpu, word.text.lstrip("+-"))
    meaning = choice_meaning(tables, flag.name, word.text)
    return word.span, meaning and paragraphs(code(f"-{flag.name}={word.text}"), meaning)


def _describe_triple(subtarget: Subtarget) -> str:
    parts = {
        "Architecture": subtarget.arch,
        "Vendor": subtarget.vendor,
        "System": subtarget.os,
        "Environment": subtarget.environment,
        "CPU": subtarget.cpu,
        "Data layout": subtarget.data_layout,
    }
    rows = [(label, code(value)) for label, value in parts.items() if value not in ("", "unknown")]
    return paragraphs(f"Triple {code(subtarget.triple)}, for the {subtarget.name} backend", facts(rows))


def _features(tables: TableSet, subtarget: Subtarget, cpu: str, changes: str = "") -> frozenset[str]:
    return (tables.subtarget(subtarget.triple, None, cpu, changes) or subtarget).features


def _describe_cpu(tables: TableSet, subtarget: Subtarget, cpu: str) -> str:
    if cpu not in subtarget.cpu_names:
        return ""
    features = ", ".join(map(code, sorted(_features(tables, subtarget, cpu))))
    return paragraphs(f"{subtarget.name} CPU {code(cpu)}", facts([("Features", features)]))


def _describe_feature(tables: TableSet, subtarget: Subtarget, cpu: str, feature: str) -> str:
    if feature not in subtarget.feature_names:
        return ""
    usual = _features(tables, subtarget, cpu)
    rows = [
        (f"On {code(cpu)}" if cpu else "By default", "on" if feature in usual else "off"),
        (
            "Turning it on adds",
            codes(sorted(_features(tables, subtarget, cpu, f"+{feature}") - usual - {feature})),
        ),
        (
            "Turning it off removes",
            codes(sorted(usual - _features(tables, subtarget, cpu, f"-{feature}") - {feature})),
        ),
    ]
    return paragraphs(f"{subtarget.name} feature {code(feature)}", facts(rows))
