"""Completion in a directive's pattern, and of the word that opens a comment."""

import re
from collections.abc import Iterable, Iterator

from mirls_backend.engine import CheckedFile
from mirls_backend.engine.plugins import target_for
from mirls_backend.ide.completion.items import Item, classes, keywords, plain
from mirls_backend.ide.completion.opcodes import opcode_items
from mirls_backend.ide.glossary import keywords as mir_glossary
from mirls_backend.ide.harness import glossary
from mirls_backend.ide.harness.bindings import in_force
from mirls_backend.ide.harness.places import subtargets_of
from mirls_backend.ide.harness.prefixes import directives_with
from mirls_backend.ide.outline import function_names
from mirls_backend.tables import Subtarget
from mirls_grammar.harness.file_check.directives import Directive
from mirls_grammar.harness.file_check.numeric import FUNCTIONS
from mirls_grammar.harness.file_check.patterns import pieces_of
from mirls_grammar.harness.pass_names import PASS_FLAGS
from mirls_grammar.text import line_around

Offer = tuple[str, Iterable[Item]]
"""What has been typed of the word, and all that may stand there."""

_OPENING = re.compile(r"[ \t]*([#;])+[ \t]*([A-Z][\w-]*)?")
_VARIABLE = re.compile(r"\[\[(?:(\$?\w*|@\w*)|#(?:[^\]]*[^\w$@\]])?([$@]?\w*))")
_FUNCTION = re.compile(r"(name:[ \t]*)?([\w.$-]*)")
_WORD = re.compile(r"(?:%subreg\.\w*|[%$@&]?[\w-]*)$")
_LONGEST_WORD = 200
_MASK = "%0"
"""Stands for a variable or a regular expression, which is mostly a virtual register."""
_BEFORE_OPCODE = re.compile(r"(?:.* = |\s*)(?:[a-z-]+ +)*")
_MIR_FLAGS = PASS_FLAGS - {"start-before", "start-after"}


def at_opening(analysis: CheckedFile, before: str, after: str) -> Offer | None:
    """Prose starts there too, so a word must start as it is typed."""
    opening = _OPENING.fullmatch(before)
    if opening is None or (opening[1] == ";" and not analysis.harness.file_checks):
        return None
    typed = opening[2] or ""
    prefixes = dict.fromkeys(prefix for check in analysis.harness.file_checks for prefix in check.prefixes)
    items = [
        Item(f"{prefix}-{kind}" if kind else prefix, "keyword", markdown=meaning)
        for kind, meaning in glossary.DIRECTIVES.items()
        for prefix in prefixes or ["CHECK"]
    ]
    items += keywords({"COM": "FileCheck passes over this line, and any directive in it."})
    items += keywords({word.removesuffix(":"): text for word, text in glossary.LIT_KEYWORDS.items()})
    has_colon = re.match(r"[\w-]*(?:\{LITERAL\})?:", after)
    return typed, (each if has_colon else _with_colon(each) for each in items if each.label.startswith(typed))


def _with_colon(item: Item) -> Item:
    if item.label.endswith("-COUNT"):
        return item._replace(label=f"{item.label}-2:", pieces=(f"{item.label}-", "2", ": "))
    return item if item.label.endswith(".") else item._replace(label=f"{item.label}:")


def in_pattern(analysis: CheckedFile, directive: Directive, offset: int) -> Offer:
    written = directive.line[directive.head.end : offset - directive.line_start]
    pattern = written.lstrip()
    pieces = [] if directive.head.is_literal else pieces_of(pattern)
    if pieces and pieces[-1].problem and pieces[-1].problem.kind == "unclosed":
        return _variables(analysis, directive, pieces[-1].text, offset)
    if not written:
        return "", ()
    label = _FUNCTION.fullmatch(pattern)
    if label and (label[1] or directive.kind == "LABEL"):
        return label[2], _functions(analysis, directive, has_key=bool(label[1]))
    masked = (
        "".join(piece.text if piece.kind == "text" else _masked(piece.text) for piece in pieces) or pattern
    )
    word = _WORD.search(masked, max(len(masked) - _LONGEST_WORD, 0))
    if word is None or not pattern.endswith(word[0]) or not _reads_mir(analysis, directive):
        return "", ()
    before, typed = masked[: word.start()], word[0]
    return typed, (
        item for each in subtargets_of(analysis, directive) for item in _names(each, before, typed)
    )


def _masked(block: str) -> str:
    return " " if re.fullmatch(r"\{\{(?:\^? *[*+]?|\.\*)\}\}", block) else _MASK


def _reads_mir(analysis: CheckedFile, directive: Directive) -> bool:
    """Unless every command that it checks is known to write assembly."""
    harness = analysis.harness
    commands = [harness.llc_of(check) for check in harness.checks_reading(directive)] or [None]
    return any(
        llc is None
        or any(name in _MIR_FLAGS or name.startswith(("print-", "debug")) for name in llc.options())
        for llc in commands
    )


def _variables(analysis: CheckedFile, directive: Directive, block: str, offset: int) -> Offer:
    opened = _VARIABLE.fullmatch(block)
    if opened is None:
        return "", ()
    harness, text, is_numeric = analysis.harness, analysis.text, opened[1] is None
    is_closed = is_numeric or re.match(r"\w*[\]:]", text[offset : offset + _LONGEST_WORD])
    items: dict[str, Item] = {}
    for check in harness.checks_reading(directive):
        for each in in_force(harness, check, directive, offset):
            if each.is_numeric == is_numeric and each.name not in items:
                line = line_around(text, each.span.start).of(text).strip(" \t\r\n#;")[:_LONGEST_WORD]
                items[each.name] = Item(
                    each.name, "register", line, pieces=() if is_closed else (f"{each.name}]]",)
                )
    functions = plain(FUNCTIONS if is_numeric else (), "keyword")
    return opened[1] or opened[2] or "", (*items.values(), *keywords({"@LINE": glossary.LINE}), *functions)


def _functions(analysis: CheckedFile, directive: Directive, *, has_key: bool) -> Iterator[Item]:
    """Those that have no label yet come first."""
    labels = (each for each in directives_with(analysis.harness, directive.prefix) if each.kind == "LABEL")
    labelled = {found[2] for each in labels if (found := _FUNCTION.match(each.pattern))}
    names = sorted((name for name, _ in function_names(analysis.text)), key=lambda name: name in labelled)
    is_key_needed = not has_key and _reads_mir(analysis, directive)
    return plain(names, "global", "name: " * is_key_needed)


def _names(tables: Subtarget, before: str, typed: str) -> Iterable[Item]:
    if typed.startswith("$"):
        return plain(("noreg", *tables.register_names), "register", "$")
    if typed.startswith("%s"):
        return plain(tables.subregister_index_names, "value", "%subreg.")
    if re.search(r"%[\w.]+:$", before[-_LONGEST_WORD:]):
        return classes(tables)
    if re.search(r"%\d+\.$", before[-_LONGEST_WORD:]):
        return plain(tables.subregister_index_names)
    if typed.startswith(("%", "@", "&")) or before[-1:].strip():
        return ()
    if not _BEFORE_OPCODE.fullmatch(before):
        return keywords(mir_glossary.REGISTER_FLAGS) if typed else ()
    target = target_for(tables, is_cpu_known=tables.cpu_is_known and bool(tables.cpu))
    items = [item for _, item in opcode_items(target, typed)]
    words = [*keywords({**mir_glossary.INSTRUCTION_FLAGS, **mir_glossary.REGISTER_FLAGS})]
    return words + items if typed.islower() and len(typed) > 2 else items + words
