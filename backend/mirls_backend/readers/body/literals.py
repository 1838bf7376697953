"""Numbers, types and constants, with the limits that llc puts on them."""

from mirls_backend.model import Immediate, LowLevelType, TypedImmediate
from mirls_backend.model.findings import Report
from mirls_backend.readers.body.dating import check_date
from mirls_backend.readers.body.rules import INVALID_LITERAL
from mirls_backend.tables import Subtarget
from mirls_backend.tables.versions import TYPES_HAVE_KINDS_SINCE
from mirls_grammar.body import Node, Token, span_of

_LONGEST_NUMBER = 4000  # Python refuses to convert much longer ones.


def number(text: str) -> int:
    text = text[:_LONGEST_NUMBER]
    return int(text, 16) if text[1:2] in ("x", "X") else int(text)


def numbered_name(text: str) -> tuple[int, str]:
    """The 3 and the "loop" of `%bb.3.loop`, `bb.3.loop` or `%stack.3.loop`."""
    digits, _, name = text.partition(".")[2].partition(".")
    return number(digits), name


def bounded(token: Token, low: int, high: int, what: str, report: Report) -> int:
    value = number(token)
    if not low <= value <= high:
        report.add(INVALID_LITERAL, span_of(token), f"{what} must be from {low} to {high}")
    return value


def unsigned(token: Token, bits: int, what: str, report: Report) -> int:
    """llc reads a negative number here as some unsigned one."""
    value = number(token)
    return value if value < 0 else bounded(token, 0, 2**bits - 1, what, report)


def alignment(token: Token, report: Report) -> int:
    value = number(token)
    if not 0 < value < 2**64 or value.bit_count() != 1:
        report.add(INVALID_LITERAL, span_of(token), f"an alignment must be a power of two, not {token}")
        return 1
    return value


def displacement(owner: Node, report: Report) -> int:
    node = owner.child("displacement")
    if node is None:
        return 0
    sign, digits = node.tokens
    value = number(digits)
    if not -(2**63) <= value < 2**64:
        report.add(INVALID_LITERAL, span_of(digits), "an offset must fit in 64 bits")
    return -value if sign == "-" else value


def read_immediate(token: Token, report: Report) -> Immediate:
    value = number(token)
    if not -(2**63) <= value < 2**64:
        report.add(INVALID_LITERAL, span_of(token), "an immediate must fit in 64 bits")
    return Immediate(value - 2**64 if value >= 2**63 else value, str(token))


def read_typed_immediate(node: Node, report: Report) -> TypedImmediate:
    width, literal = node.tokens
    bits = number(width[1:])
    is_boolean = literal in ("true", "false")
    if not 1 <= bits <= 2**23:
        report.add(INVALID_LITERAL, span_of(width), f"an integer type has from 1 to {2**23} bits")
    elif is_boolean and bits != 1:
        report.add(INVALID_LITERAL, node.span, f"`{literal}` is an `i1`, not an `{width}`")
    return TypedImmediate(
        bits, int(literal == "true") if is_boolean else number(literal), f"{width} {literal}"
    )


def read_type(typed: Node, tables: Subtarget, report: Report) -> LowLevelType:
    """From a `typed` node: a type in brackets."""
    tokens = typed.nodes[0].tokens
    is_vector = len(tokens) > 1
    element = tokens[-2] if is_vector else tokens[0]
    lanes = bounded(tokens[-4], 1, 2**16 - 1, "the number of lanes", report) if is_vector else 0
    is_scalable = is_vector and tokens[1] == "vscale"
    kind = element.rstrip("0123456789")
    size = number(element[len(kind) :])
    if kind == "p":
        if size >= 2**24:
            report.add(INVALID_LITERAL, span_of(element), f"an address space must be below {2**24}")
        return LowLevelType(tables.pointer_bits(size), size, lanes, is_scalable)
    if kind != "s":
        help = f"LLVM {tables.llvm_version} writes `s{size}`"
        check_date(TYPES_HAVE_KINDS_SINCE, f"the type `{element}`", span_of(element), tables, report, help)
    if kind == "bf" and size != 16 and not is_vector:
        report.add(INVALID_LITERAL, span_of(element), "the only `bf` type is `bf16`")
    elif not (is_vector or kind == "f") <= size < 2**16:
        report.add(INVALID_LITERAL, span_of(element), f"a scalar has from 1 to {2**16 - 1} bits")
    return LowLevelType(size, None, lanes, is_scalable, kind if size else "s")
