"""Hovers on types and floating-point constants."""

import re

from mirls_backend.facets.generic_types import GenericTypes
from mirls_backend.ide.cursor import Cursor
from mirls_backend.ide.markdown import code, counted, facts, paragraphs
from mirls_backend.model import FloatImmediate, LowLevelType, Target
from mirls_backend.model.findings import Report
from mirls_backend.readers.body.floats import FORMATS, value_of
from mirls_backend.readers.body.literals import read_type
from mirls_backend.source.words import Word
from mirls_backend.tables.versions import TYPES_HAVE_KINDS_SINCE
from mirls_grammar.body import parse_piece
from mirls_grammar.text import Span

_ELEMENTS = {"s": "scalar", "i": "integer", "f": "floating-point number", "bf": "bfloat number"}
_TYPE = re.compile(r"\(\s*(<[^<>()]*>|\w+)\s*\)")


def describe_type(target: Target, text: str, line: Span, word: Word) -> str:
    """Empty unless the word is in a type, which stands alone between brackets."""
    found = _TYPE.finditer(text, *line)
    written = next((match[0] for match in found if match.start() < word.start < match.end()), "")
    register, report = parse_piece("register", f"%0{written}"), Report()
    typed = register and register.child("typed")
    if typed is None:
        return ""
    type = read_type(typed, target.tables, report)
    rows = [("Size", "vscale times " * type.is_scalable + counted(type.bits, "bit"))]
    return paragraphs(f"Type {code(type)}: {_in_words(type)}.", facts(rows), _mixing(target, type.element))


def _in_words(type: LowLevelType) -> str:
    if not type.bits:
        return "a token"
    if type.address_space is None:
        noun, detail = _ELEMENTS[type.kind], f"of {counted(type.element_bits, 'bit')}"
    else:
        noun, detail = "pointer", f"into address space {type.address_space}"
    if type.is_vector:
        return f"a vector of {'vscale times ' * type.is_scalable}{counted(type.lanes, noun)} {detail}"
    return f"{'an' if type.kind == 'i' else 'a'} {noun} {detail}"


def _mixing(target: Target, element: LowLevelType) -> str:
    if not (element.is_scalar and element.bits) or target.tables.llvm_version < TYPES_HAVE_KINDS_SINCE:
        return ""
    plain = code(element.without_kind)
    if element.kind == "s":
        return f"{plain} goes with integer and floating-point types of its size."
    if GenericTypes.of(target).tells_kinds_apart:
        return f"{code(element)} goes with {plain}. Other types of its size need a `G_BITCAST`."
    return f"{target.tables.name} reads {code(element)} as {plain}."


def describe_float(cursor: Cursor) -> str:
    """Empty unless the cursor is on a floating-point constant."""
    instruction, index = cursor.instruction, cursor.operand_index
    constant = instruction.operands[index] if instruction and index is not None else None
    if not isinstance(constant, FloatImmediate):
        return ""
    value, precision = value_of(constant), FORMATS[constant.format].precision
    rows = [
        ("Value", "" if value is None else code(repr(value))),
        ("Size", counted(constant.bits, "bit")),
        ("Precision", counted(precision * (1 + (constant.format == "ppc_fp128")), "bit")),
    ]
    return paragraphs(f"Floating-point constant {code(constant.text)}", facts(rows))
