"""Operands other than registers, and trailers."""

import re
from collections.abc import Callable, Iterable
from itertools import chain

from mirls_backend import model
from mirls_backend.facets.spelling import Spelling
from mirls_backend.model import Operand, Reference, Target
from mirls_backend.model.findings import Report
from mirls_backend.readers.body import literals
from mirls_backend.readers.body.dating import check_date, excuse_misprint, faults_among
from mirls_backend.readers.body.inline_asm import read_asm_flag, read_asm_properties
from mirls_backend.readers.body.registers import physical_register, read_register, subregister_index
from mirls_backend.readers.body.rules import (
    INVALID_LITERAL,
    INVALID_OPERAND,
    UNKNOWN_NAME,
    UNKNOWN_REGISTER_MASK,
)
from mirls_backend.tables.versions import KEYWORD_SINCE, SHUFFLE_NEEDS_VECTORS_SINCE
from mirls_grammar.body import Node, Token, span_of
from mirls_grammar.ir.words import unquote
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

INTEGER_PREDICATES = ("eq", "ne", "sgt", "sge", "slt", "sle", "ugt", "uge", "ult", "ule")
FLOAT_PREDICATES = (
    *("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"),
    *("uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"),
)
_LOCATION_FIELDS = {
    **dict.fromkeys(("line", "column", "atomGroup", "atomRank"), "a number"),
    "scope": "a `!N`",
    "inlinedAt": "a `!N` or a `!DILocation`",
    "isImplicitCode": "`true` or `false`",
}
_LOCATION_VALUES = {"INTEGER": "a number", "METADATA_ID": "a `!N`"}
_NODE_ROLES = {"scope": "DIScope", "inlinedAt": "DILocation"}
_SYMBOLS: dict[str, type[model.Symbolic]] = {
    "constant": model.ConstantIndex,
    "jump_table": model.JumpTableIndex,
    "global_address": model.GlobalAddress,
    "external_symbol": model.ExternalSymbol,
    "mc_symbol": model.McSymbol,
}
# Between tokens that have been joined by line ends, the places where llc prints no space.
_TIGHT = lazy_pattern(r"\n(?:(?=[,()>:]$)|(?<=^[(<]\n))", re.MULTILINE)
_TIGHT_IN_MEMORY_OPERAND = lazy_pattern(r"\n(?:(?=[,)>]$)|(?<=^[(<]\n)|(?<=^syncscope\n))", re.MULTILINE)
REFERENCE_TOKENS = frozenset(
    {"BLOCK", "STACK_SLOT", "FIXED_SLOT", "CONSTANT", "JUMP_TABLE_INDEX"}
    | {"GLOBAL", "IR_BLOCK", "IR_VALUE", "METADATA_ID"}
)


def read_operand(node: Node, target: Target, report: Report) -> Operand:
    if node.kind == "register":
        return read_register(node, target.tables, report)
    return _READERS[node.kind](node, target, report)


def references(tokens: Iterable[Token], role: str = "") -> tuple[Reference, ...]:
    return tuple(
        [Reference(token.type, str(token), role) for token in tokens if token.type in REFERENCE_TOKENS]
    )


def slot_name(written: str) -> str:
    """The key in `Frame.objects`."""
    return f"{written.partition('.')[0]}.{literals.numbered_name(written)[0]}"


def spelling(node: Node) -> str:
    """The node with the spacing that llc gives it."""
    tight = _TIGHT_IN_MEMORY_OPERAND if node.kind == "memory_operand" else _TIGHT
    return tight.sub("", "\n".join(node.leaves())).replace("\n", " ")


def check_version(token: Token, target: Target, report: Report) -> None:
    if token in KEYWORD_SINCE:
        check_date(KEYWORD_SINCE[token], f"`{token}`", span_of(token), target.tables, report)


def check_name(token: Token, known: Iterable[str], what: str, report: Report) -> None:
    known = list(known)
    if token not in known:
        report.add_unknown_name(UNKNOWN_NAME, span_of(token), f"`{token}` is not {what}", str(token), known)


def _referring(operand: Operand, node: Node, role: str = "") -> Operand:
    operand.references = references(node.leaves(), role)
    return operand


def _flagged(node: Node, target: Target, report: Report) -> Operand:
    tables = target.tables
    flags = node.tokens[2::2]
    for place, flag in enumerate(flags):
        if flag.type == "UNNAMED_FLAG":
            report.add(INVALID_OPERAND, span_of(flag), f"`{flag}` stands for a flag that has no name in MIR")
            excuse_misprint(report, tables)
        elif tables.has_unlisted_flags:
            continue
        elif place == 0:
            check_name(
                flag, [*tables.direct_target_flags, *tables.bitmask_target_flags], "a target flag", report
            )
        else:
            check_name(flag, tables.bitmask_target_flags, "a target flag that can follow another", report)
    operand = read_operand(node.nodes[0], target, report)
    operand.target_flags = tuple(map(str, flags))
    return operand


def _mnemonic(node: Node, target: Target, report: Report) -> Operand:
    if not Spelling.of(target).has_mnemonics:
        message = f"no {target.tables.name} operand starts with `.`"
        report.add(INVALID_OPERAND, node.span, message, novelty=".")
    return model.Mnemonic(0, "".join(node.tokens))


def _float(node: Node, target: Target, report: Report) -> Operand:
    from mirls_backend.readers.body.floats import read_float_immediate

    return read_float_immediate(node, target.tables, report)


def _block(node: Node, target: Target, report: Report) -> Operand:
    written = str(node.children[0])
    return _referring(model.BlockOperand(literals.numbered_name(written)[0], written), node)


def _frame_index(node: Node, target: Target, report: Report) -> Operand:
    written = str(node.children[0])
    return _referring(model.FrameIndex(slot_name(written), written), node)


def _symbol(node: Node, target: Target, report: Report) -> Operand:
    return _referring(_SYMBOLS[node.kind](str(node.children[0]), literals.displacement(node, report)), node)


def _subregister_index(node: Node, target: Target, report: Report) -> Operand:
    token = node.tokens[0]
    name = token.removeprefix("%subreg.")
    span = Span(span_of(token).end - len(name), span_of(token).end)
    index = subregister_index(unquote(name), span, target.tables, report)
    return model.SubregisterIndexOperand(index) if index else model.Unresolved(str(token))


def _block_address(node: Node, target: Target, report: Report) -> Operand:
    function, block = node.tokens[2], node.tokens[4]
    operand = model.BlockAddress(f"blockaddress({function}, {block})", literals.displacement(node, report))
    operand.references = references([function], "function") + references([block], str(function))
    return operand


def _target_index(node: Node, target: Target, report: Report) -> Operand:
    name = node.tokens[2]
    if not target.tables.has_unlisted_flags:
        check_name(name, target.tables.target_indices, "a target index", report)
    return model.TargetIndex(f"target-index({name})", literals.displacement(node, report))


def _register_mask(node: Node, target: Target, report: Report) -> Operand:
    name, tables = str(node.children[0]), target.tables
    mask = tables.register_mask(name)
    if mask is not None:
        return model.RegisterMaskOperand(name, mask.preserved)
    known = chain(tables.register_mask_names, (f"${name}" for name in tables.register_names), ["$noreg"])
    message = f"`{name}` is not an operand: {tables.name} has no register mask of that name"
    report.add_unknown_name(UNKNOWN_REGISTER_MASK, node.span, message, name, known)
    return model.Unresolved(name)


def _register_list(node: Node, target: Target, report: Report) -> Operand:
    names = [token for token in node.tokens if token.type == "PHYSICAL"]
    registers = {physical_register(name, span_of(name), target.tables, report) for name in names}
    if node.kind == "liveout":
        return model.LiveOut(spelling(node))
    preserved = sum(register.bit for register in registers if register)
    return model.RegisterMaskOperand(f"CustomRegMask({','.join(names)})", preserved)


def _lane_mask(node: Node, target: Target, report: Report) -> Operand:
    check_version(node.tokens[0], target, report)
    return model.LaneMask(literals.unsigned(node.tokens[2], 64, "a lane mask", report))


def _expression(node: Node, target: Target, report: Report) -> Operand:
    from mirls_backend.readers.body.dwarf import DWARF_NAMES

    for token in node.tokens[2:-1:2]:
        if token.type == "INTEGER":
            literals.bounded(token, 0, 2**64 - 1, "a number in an expression", report)
        elif token not in DWARF_NAMES and not re.fullmatch("u0x[0-9a-fA-F]+", token):
            check_name(token, DWARF_NAMES, "a DWARF operation or encoding", report)
        else:
            check_version(token, target, report)
    return model.Metadata(spelling(node))


def _cfi(node: Node, target: Target, report: Report) -> Operand:
    tokens = node.tokens
    check_version(tokens[0], target, report)
    for token in tokens:
        if token.type == "PHYSICAL":
            register = physical_register(token, span_of(token), target.tables, report)
            if token == "$noreg" or (register and register.dwarf_number is None):
                report.add(INVALID_OPERAND, span_of(token), f"`{token}` has no DWARF number for CFI to use")
        elif token.type == "MC_SYMBOL":
            report.add(INVALID_OPERAND, span_of(token), "a CFI directive takes no label", help="remove it")
            excuse_misprint(report, target.tables)
        elif token.type == "HEX" and tokens[0] == "escape":
            literals.bounded(token, 0, 255, "an escape byte", report)
        elif token.type in ("INTEGER", "HEX") and tokens[0].startswith(("llvm_register_", "llvm_vector_")):
            is_offset = token is tokens[-1] and tokens[0] == "llvm_vector_offset"
            literals.bounded(token, -(2**31) * is_offset, 2**32 - 1, "a size, lane or offset", report)
        elif token.type == "INTEGER" and token is tokens[-1] and tokens[0] == "llvm_def_aspace_cfa":
            literals.bounded(token, 0, 2**64 - 1, "an address space", report)
        elif token.type == "INTEGER":
            literals.bounded(token, -(2**31), 2**32 - 1, "a CFI offset", report)
    return model.Cfi(spelling(node))


def _intrinsic(node: Node, target: Target, report: Report) -> Operand:
    token, tables = node.tokens[2], target.tables
    name = unquote(token[1:])
    if tables.intrinsic(name) is None:
        known = (f"@{known}" for known in tables.intrinsic_names)
        message = f"LLVM {tables.llvm_version} has no intrinsic `{token}`"
        report.add_unknown_name(UNKNOWN_NAME, span_of(token), message, str(token), known)
    return model.IntrinsicOperand(name)


def _predicate(node: Node, target: Target, report: Report) -> Operand:
    keyword, _, name, _ = node.tokens
    is_float = keyword == "floatpred"
    what = "a floating-point predicate" if is_float else "an integer predicate"
    check_name(name, FLOAT_PREDICATES if is_float else INTEGER_PREDICATES, what, report)
    return model.Predicate(str(name), is_float=is_float)


def _shuffle_mask(node: Node, target: Target, report: Report) -> Operand:
    lanes = tuple(-1 if token == "undef" else literals.number(token) for token in node.tokens[2::2])
    if len(lanes) == 1 and target.tables.llvm_version >= SHUFFLE_NEEDS_VECTORS_SINCE:
        report.add(INVALID_LITERAL, node.span, "a shuffle mask needs at least two lanes")
    return model.ShuffleMask(lanes)


def _instruction_reference(node: Node, target: Target, report: Report) -> Operand:
    numbers = [literals.bounded(token, 0, 2**64 - 1, "an index", report) for token in node.tokens[2::2]]
    return model.InstructionReference(*numbers)


def _trailer(node: Node, target: Target, report: Report) -> Operand:
    keyword, value = node.tokens[0], node.children[1]
    check_version(keyword, target, report)
    if isinstance(value, Node):
        trailer = model.Trailer(str(keyword), spelling(value))
        trailer.references = _read_location(value, target, report)
        return trailer
    if node.kind == "count_trailer":
        literals.unsigned(value, 32, f"`{keyword}`", report)
    role = "DILocation" if keyword == "debug-location" else ""
    return _referring(model.Trailer(str(keyword), str(value)), node, role)


def _read_location(location: Node, target: Target, report: Report) -> tuple[Reference, ...]:
    problems_before = len(report)
    named: tuple[Reference, ...] = ()
    for field in location.nodes:
        check_version(field.tokens[0], target, report)
        name, value = field.tokens[0], field.children[2]
        check_name(name, _LOCATION_FIELDS, "a field of `!DILocation`", report)
        found = (
            "a `!DILocation`" if isinstance(value, Node) else _LOCATION_VALUES.get(value.type, f"`{value}`")
        )
        if found not in _LOCATION_FIELDS.get(name, found):
            report.add(INVALID_OPERAND, span_of(value), f"`{name}` takes {_LOCATION_FIELDS[name]}")
        elif isinstance(value, Node):
            named += _read_location(value, target, report)
        elif value.type == "INTEGER":
            literals.bounded(value, 0, 2**64 - 1, f"`{name}`", report)
        else:
            named += references([value], _NODE_ROLES.get(name, ""))
    missing = {"line", "scope"}.difference(field.tokens[0] for field in location.nodes)
    if missing and not faults_among(report[problems_before:]):
        report.add(INVALID_OPERAND, location.span, f"`!DILocation` needs its `{min(missing)}:`")
    return named


_READERS: dict[str, Callable[[Node, Target, Report], Operand]] = {
    "immediate": lambda node, _, report: literals.read_immediate(node.tokens[0], report),
    "typed_immediate": lambda node, _, report: literals.read_typed_immediate(node, report),
    "float_immediate": _float,
    "metadata": lambda node, _, report: _referring(model.Metadata(str(node.children[0])), node),
    **dict.fromkeys(_SYMBOLS, _symbol),
    "flagged": _flagged,
    "mnemonic": _mnemonic,
    "block": _block,
    "frame_index": _frame_index,
    "subregister_index": _subregister_index,
    "block_address": _block_address,
    "target_index": _target_index,
    "register_mask": _register_mask,
    "custom_mask": _register_list,
    "liveout": _register_list,
    "lane_mask": _lane_mask,
    "expression": _expression,
    "cfi": _cfi,
    "intrinsic": _intrinsic,
    "predicate": _predicate,
    "shuffle_mask": _shuffle_mask,
    "instruction_reference": _instruction_reference,
    "asm_properties": read_asm_properties,
    "asm_flag": read_asm_flag,
    "trailer": _trailer,
    "count_trailer": _trailer,
}
