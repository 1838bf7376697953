"""`constants`: the pool that `%const.N` refers to.

A value is LLVM IR. Numbers and vectors of them are checked; any other constant is taken on trust.
"""

import re

from mirls_backend.header.entries import numbered_entries
from mirls_backend.header.rules import INVALID_VALUE, MISSING_KEY
from mirls_backend.header.schema import Fields, Reading
from mirls_backend.model.operands import FLOAT_BITS
from mirls_backend.resolve.floats import check_float
from mirls_grammar.text import Span

_OTHER_TYPES = ("ptr", "target", "token", "x86_mmx", "x86_amx")
_OF_ANY_TYPE = ("undef", "poison", "zeroinitializer", "null")


def read_constants(header: Fields, reading: Reading) -> None:
    for name, span, entry in numbered_entries(header, "constants", "%const.", reading):
        reading.function.constants[name] = span
        value = entry.get("value")
        if entry.get("isTargetSpecific"):
            message = "llc prints target-specific constants, but cannot read them back"
            reading.report.add(INVALID_VALUE, value.span if value else span, message)
        elif "value" not in entry and not entry.has_refused_keys:
            reading.report.add(MISSING_KEY, reading.first_line(entry.node), "`value` is missing")
        elif value and (problem := _problem(value.value.strip(), value.span, reading)):
            reading.report.add(INVALID_VALUE, value.span, problem)


def _problem(constant: str, span: Span, reading: Reading) -> str | None:
    if vector := re.fullmatch(r"<\s*([0-9]{1,9}) x (\w+)\s*>\s*<([^<>()\"]*)>", constant):
        lanes = [lane.strip() for lane in vector[3].split(",")]
        return _vector_problem(int(vector[1]), vector[2], lanes, span, reading)
    if constant.startswith(("<", "[", "{", "%")) or any(mark in constant for mark in "(*;"):
        return None
    type_name, _, literal = " ".join(constant.split()).partition(" ")
    is_integer = re.fullmatch("[ib][0-9]+", type_name)
    if not literal or not (is_integer or type_name in FLOAT_BITS or type_name in _OTHER_TYPES):
        return "expected a type and a value, such as `double 1.5`"
    if literal.startswith("@"):
        return "llc cannot read a global's address as a constant"
    if literal in _OF_ANY_TYPE or type_name in _OTHER_TYPES:
        return None
    if is_integer:
        pattern = "-?[0-9]+|[us]0x[0-9a-fA-F]+" + ("|true|false" if type_name == "i1" else "")
        return None if re.fullmatch(pattern, literal) else f"`{literal}` is not an `{type_name}`"
    check_float(type_name, literal, span, INVALID_VALUE, reading.tables, reading.report)
    return None


def _vector_problem(count: int, type_name: str, lanes: list[str], span: Span, reading: Reading) -> str | None:
    if len(lanes) != count:
        return f"the type has {count} lanes, but the value has {len(lanes)}"
    if any(lane.split()[:1] != [type_name] for lane in lanes):
        return f"each lane must start with its type, `{type_name}`"
    return (
        None
        if type_name in _OTHER_TYPES
        else next(filter(None, (_problem(lane, span, reading) for lane in dict.fromkeys(lanes))), None)
    )
