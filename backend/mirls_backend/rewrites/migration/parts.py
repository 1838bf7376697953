"""Subregister indices that kept their spelling, and name another part of some registers."""

from collections.abc import Callable, Iterator

from mirls_backend.following.spelt import spelt
from mirls_backend.rewrites.migration.numbers import Move
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit
from mirls_backend.tables import RegisterClass, Subtarget
from mirls_grammar.comments import comment_start
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span, line_around

_PART = lazy_pattern(r"(%[\w-]++|\[\[\w++(?::[^ ]*?)?\]\])(\.\w++)")
_VARIABLE = lazy_pattern(r"\[\[(\w++)")
_CLASS_OF_VARIABLE = lazy_pattern(r"\[\[(\w++):[^ ]*?\]\](?:\.\w++)?:(\w++)")

NewName = Callable[[RegisterClass, str], str | None]


def moved_parts(source: SourceMap, offset: int, new_name: NewName) -> Iterator[Move]:
    """In the body, and in the FileCheck lines there that show their register's class."""
    text, tables = source.text, source.function.target.tables
    for found in _PART.finditer(text, *source.body_span):
        line = line_around(text, found.start())
        is_check = comment_start(line.of(text)) < found.start() - line.start
        whole = found[1]
        if whole == "%subreg":
            code = line.of(text)
            instruction = spelt(code[: comment_start(code)].strip())
            is_taken_apart = instruction and instruction.opcode.text == "EXTRACT_SUBREG"
            wholes = (instruction.operands if is_taken_apart else instruction.results) if instruction else ()
            whole = wholes[0].register if wholes else ""
            if is_check and "EXTRACT_SUBREG" not in code and (result := _CLASS_OF_VARIABLE.search(code)):
                whole = result[0]
        if variable := _VARIABLE.match(whole):
            shown = _CLASS_OF_VARIABLE.findall(text, source.body_span.start, line.end)
            register_class = tables.register_class(dict(shown).get(variable[1], ""))
        else:
            # llc prints other numbers than the input has.
            virtual = None if is_check and whole[1:].isdecimal() else source.function.virtuals.get(whole)
            register_class = virtual.register_class if virtual else None
        if register_class and (new := new_name(register_class, found[2][1:])):
            span = Span(*found.span(2)).shifted(offset)
            message = f"`{found[2][1:]}` of a `{register_class.name}` was the part that is now `{new}`"
            yield Move(span, "" if is_check else message, (TextEdit(span, f".{new}"),), False)


def part_by_tables(old: Subtarget, new: Subtarget, register_class: RegisterClass, index: str) -> str | None:
    """The one other index that now gives each register the part that this one gave it."""
    fitting: set[str] | None = None
    for register in register_class.registers:
        then = old.register(register.name)
        if part := then and then.subregisters.get(index):
            names = {name for name, each in register.subregisters.items() if each.name == part.name}
            fitting = names if fitting is None else fitting & names
    is_moved = fitting and len(fitting) == 1 and index not in fitting and new.subregister_index(index)
    return fitting.pop() if fitting and is_moved else None
