"""Completion in a function's body."""

from collections.abc import Iterable, Iterator

from mirls_backend.checks.operands.wording import parameters
from mirls_backend.facets.roles import Roles
from mirls_backend.ide.completion import items
from mirls_backend.ide.completion.items import Item, keywords, plain
from mirls_backend.ide.completion.opcodes import opcode_items
from mirls_backend.ide.cursor import Cursor
from mirls_backend.ide.glossary import keywords as glossary
from mirls_backend.ide.operand_words import operand_names
from mirls_backend.ide.signature import implicit_operands
from mirls_backend.ide.statement import Call, call_at, opcode_word
from mirls_backend.readers.body.operands import FLOAT_PREDICATES, INTEGER_PREDICATES
from mirls_backend.tables import Opcode
from mirls_grammar.body import Token
from mirls_grammar.body.partial import PartialLine


def in_body(cursor: Cursor, before: str, typed: str) -> Iterable[Item]:
    """`before` is the line up to the word that is being typed."""
    line = PartialLine(before)
    tokens, bracket = line.tokens, line.open_bracket
    if before.endswith((".", ":")) and (register := _register_ending(tokens[:-1])):
        return _subregister_indices(cursor, register) if before[-1] == "." else items.classes(cursor.tables)
    if before.endswith((".", "!", "&")) or (before.endswith(":") and not typed):
        return ()
    if line.kind == "successors":
        return items.blocks(cursor) if bracket is None else ()
    if line.kind == "liveins":
        return items.physical_registers(cursor)
    if line.kind == "label":
        return () if bracket is None else keywords(glossary.BLOCK_ATTRIBUTES)
    if bracket and bracket == len(tokens) - 1 and _takes_type(tokens[:bracket]):
        return plain(str(virtual.type) for virtual in cursor.function.virtuals.values() if virtual.type)
    if line.memory_operands:
        places = (*items.slots(cursor), *items.ir_values(cursor), *items.global_names(cursor))
        return places if tokens[-1] in ("from", "into", "on") else keywords(glossary.MEMORY_WORDS)
    if bracket:
        return _in_brackets(cursor, tokens[bracket - 1])
    name = opcode_word(cursor.words)
    if (name and name.span.end < cursor.offset) or typed.startswith(("%", "$")):
        return _operands(cursor, call_at(cursor), line)
    return _heads(cursor, line, typed)


def _register_ending(tokens: list[Token]) -> str | None:
    """The virtual register that the tokens end with, perhaps with its subregister index or class."""
    end = len(tokens)
    while end > 2 and tokens[end - 2] in (".", ":"):
        end -= 2
    return str(tokens[end - 1]) if end and tokens[end - 1].type == "VIRTUAL" else None


def _takes_type(tokens: list[Token]) -> bool:
    return tokens[-1] in ("load", "store") or _register_ending(tokens) is not None


def _subregister_indices(cursor: Cursor, register: str) -> Iterator[Item]:
    virtual, tables = cursor.function.virtuals.get(register), cursor.tables
    own = virtual.register_class if virtual else None
    for index in filter(None, map(tables.subregister_index, tables.subregister_index_names)):
        if own is None or own.subclass_with(index):
            yield Item(index.name, "value")


def _in_brackets(cursor: Cursor, keyword: str) -> Iterable[Item]:
    tables = cursor.tables
    if keyword == "intrinsic":
        return plain(tables.intrinsic_names, "global", "@")
    if keyword == "blockaddress":
        return items.global_names(cursor)
    if keyword in ("liveout", "CustomRegMask"):
        return items.physical_registers(cursor)
    names: dict[str, Iterable[str]] = {
        "target-flags": (*tables.direct_target_flags, *tables.bitmask_target_flags),
        "target-index": tables.target_indices,
        "intpred": INTEGER_PREDICATES,
        "floatpred": FLOAT_PREDICATES,
    }
    return plain(names.get(keyword, ()))


def _heads(cursor: Cursor, line: PartialLine, typed: str) -> Iterator[Item]:
    is_rest_empty = not cursor.source.text[cursor.offset : cursor.line.end].partition(";")[0].strip()
    flags = {**glossary.INSTRUCTION_FLAGS, **({} if "=" in line.tokens else glossary.REGISTER_FLAGS)}
    words = [*keywords(flags)]
    if line.kind == "empty":
        words += (
            Item(name, "keyword", "", text, (f"{name}: ",)) for name, text in glossary.BLOCK_LISTS.items()
        )
    is_keyword_likely = typed.islower() and len(typed) > 2
    yield from words if is_keyword_likely else ()
    for opcode, item in opcode_items(cursor.target, typed, is_selected=cursor.function.is_selected):
        pieces = _template(cursor, opcode, with_results=line.kind == "empty") if is_rest_empty else ()
        yield item._replace(pieces=pieces)
    yield from words


def _template(cursor: Cursor, opcode: Opcode, *, with_results: bool) -> tuple[str, ...]:
    roles = Roles.of(cursor.target)
    names = [
        name.partition(":")[0].replace(" ", "_")
        for name in parameters(opcode, operand_names(cursor.target, opcode))
    ]
    for index, role in enumerate(roles.roles(opcode)):
        is_register = opcode.operands[index].register_class is not None
        if is_register and role != "base" and roles.may_be_absent(opcode, index):
            names[index] = "$noreg"
    results, inputs = names[: opcode.num_defs] if with_results else [], names[opcode.num_defs :]
    pieces = [""]
    for place, name in enumerate(results, start=1):
        pieces += [name, " = " if place == len(results) else ", "]
    pieces[-1] += opcode.name
    for place, name in enumerate(inputs):
        pieces[-1] += ", " if place else " "
        pieces += [name, ""]
    if implicit := implicit_operands(opcode):
        pieces[-1] += (", " if inputs else " ") + ", ".join(implicit)
    return tuple(pieces)


def _operands(cursor: Cursor, call: Call | None, line: PartialLine) -> Iterator[Item]:
    opcode, index = call or (None, None)
    is_implicit = any(token.startswith("implicit") for part in line.operands[-1:] for token in part.tokens)
    if opcode is None or index is None or index >= len(opcode.operands) or is_implicit:
        if opcode and not is_implicit:
            yield from plain(
                (each for each in implicit_operands(opcode) if each not in line.text), "register"
            )
        yield from _anything(cursor)
        return
    operand, roles = opcode.operands[index], Roles.of(cursor.target)
    if operand.register_class or operand.kind in ("register", "generic"):
        yield from items.virtual_registers(cursor, operand.register_class)
        if roles.may_be_absent(opcode, index):
            yield Item("$noreg", "register", "none")
        if roles.roles(opcode)[index] == "base" or operand.kind == "memory":
            yield from items.slots(cursor)
        if operand.kind != "generic":
            yield from items.physical_registers(cursor, operand.register_class)
        yield from keywords(glossary.REGISTER_FLAGS)
    elif operand.kind == "unknown":
        yield from items.blocks(cursor) if opcode.is_branch else ()
        yield from _anything(cursor)
    else:
        yield from items.blocks(cursor) if operand.kind == "pcrel" or opcode.is_branch else ()
        yield from (*items.global_names(cursor), *items.pool_entries(cursor), *items.slots(cursor))


def _anything(cursor: Cursor) -> Iterator[Item]:
    yield from (*items.virtual_registers(cursor), *items.blocks(cursor), *items.slots(cursor))
    yield from (*items.pool_entries(cursor), *keywords(glossary.REGISTER_FLAGS), *items.global_names(cursor))
    yield from plain(("intrinsic", "intpred", "floatpred", "target-flags", "debug-location"), "keyword")
    yield from plain(cursor.tables.register_mask_names)
    yield from plain(cursor.tables.subregister_index_names, "value", "%subreg.")
    yield from (Item("$noreg", "register", "none"), *items.physical_registers(cursor))
