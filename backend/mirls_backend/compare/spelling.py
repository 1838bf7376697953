"""One spelling for each statement that MIR lets be spelt in several ways."""

from collections.abc import Sequence
from math import isnan

from mirls_backend import model
from mirls_backend.model import Label, LiveIn, MemoryOperand, Operand, Operation, RegisterOperand, Successor
from mirls_backend.readers.body.floats import value_of
from mirls_backend.tables import OperandInfo, Subtarget
from mirls_grammar.lazy_pattern import lazy_pattern

_CERTAIN = 1 << 31
_UNKNOWN_WEIGHT = 2**32 - 1
_ALL_LANES = 2**64 - 1
_ACCESS = lazy_pattern(
    r'\((?>(?:"[^"]*" |volatile |non-temporal |dereferenceable |invariant )*)'
    r'(?P<access>(?:[a-z_]+ |syncscope\("[^"]*"\) )+)(?:\([^()]*\)|\d+|unknown-size)(?P<rest>.*)\)'
)
_ATTRIBUTE = lazy_pattern(r", ((?:align|basealign|addrspace|![a-z.]+) !?\d+)$")
_CONSTANT_POINTER = lazy_pattern(r"`ptr (?:addrspace\((\d+)\) )?(?:poison|undef|null)`")


def is_known(tables: Subtarget) -> bool:
    """What stands in for an unknown target has no name."""
    return bool(tables.name)


def spell_operation(operation: Operation, tables: Subtarget) -> str:
    operands = operation.operands
    count = next((index for index, each in enumerate(operands) if not _is_result(each)), len(operands))
    spelt = [
        _register(each, operation.opcode.operands[index : index + 1], is_result=index < count)
        if isinstance(each, RegisterOperand)
        else _operand(each, tables)
        for index, each in enumerate(operands)
    ]
    words = [
        f"{', '.join(spelt[:count])} =" if count else "",
        *sorted(set(operation.flags)),
        operation.opcode.name,
        ", ".join([*spelt[count:], *map(str, operation.trailers)]),
    ]
    if operation.memory_operands:
        words += "::", ", ".join(_access(each, tables) for each in operation.memory_operands)
    return " ".join(words)


def _is_result(operand: Operand) -> bool:
    return type(operand) is RegisterOperand and operand.is_def and not operand.is_implicit


def _register(operand: RegisterOperand, described: Sequence[OperandInfo], *, is_result: bool) -> str:
    """llc adds the tie and the `early-clobber` that the opcode asks for."""
    for description in () if operand.is_implicit else described:
        if description.is_early_clobber and operand.is_def:
            operand = operand.with_flags(add=("early-clobber",))
        if operand.tied_def is not None and description.tied_to == operand.tied_def:
            operand = operand.copy()
            operand.tied_def = None
    return operand.spelling(is_result=is_result)


def _operand(operand: Operand, tables: Subtarget) -> str:
    if operand.target_flags:
        return str(operand)
    if type(operand) is model.Immediate:
        return str(operand.value)
    if isinstance(operand, model.TypedImmediate) and 0 < operand.bits <= 1024:
        half = 1 << operand.bits - 1
        return f"i{operand.bits} {(operand.value + half) % (2 * half) - half}"
    if isinstance(operand, model.FloatImmediate) and operand.bits <= 64:
        value = value_of(operand)
        return str(operand) if value is None or isnan(value) else f'{operand.format} "{value.hex()}"'
    if isinstance(operand, model.IntrinsicOperand) and (intrinsic := tables.intrinsic(operand.name)):
        return f"intrinsic(@{intrinsic.name})"
    if operand.text.startswith(("CustomRegMask(", "liveout(")):
        keyword, _, registers = operand.text[:-1].partition("(")
        return f"{keyword}({','.join(sorted(set(registers.replace(',', ' ').split())))})"
    return str(operand)


def _access(operand: MemoryOperand, tables: Subtarget) -> str:
    parts = _ACCESS.fullmatch(operand.text)
    if not parts:
        return operand.text
    rest, attributes = parts["rest"], dict[str, str]()
    while found := _ATTRIBUTE.search(rest, max(rest.rfind(", "), 0)):
        keyword, value = found[1].split()
        attributes.setdefault(keyword.removeprefix("base"), value)
        rest = rest[: found.start()]
    type = operand.type
    size = (type.bits + 7) // 8 if type else 1
    is_sized = is_known(tables) or type is None or type.address_space is None
    if is_sized and attributes.get("align") == str(1 << (size - 1).bit_length()):
        del attributes["align"]
    pointer = _CONSTANT_POINTER.match(operand.pointee)
    if (pointer or not operand.pointee) and attributes.get("addrspace") == ((pointer and pointer[1]) or "0"):
        del attributes["addrspace"]
    words = [*sorted(operand.flags), parts["access"], f"({type})" if type else "unknown-size"]
    listed = [f", {keyword} {value}" for keyword, value in sorted(attributes.items())]
    return f"({' '.join(words)}{rest.removesuffix(' + 0')}{''.join(listed)})"


def spell_label(label: Label) -> str:
    attributes = {("ir-block", f"%ir-block.{label.name}")} if label.name else set()
    attributes |= {*dict(label.attributes).items()} - {("align", "1"), ("call-frame-size", "0")}
    listed = ", ".join(value if key == "ir-block" else f"{key} {value}" for key, value in sorted(attributes))
    return f"bb.{label.number} ({listed}):" if listed else f"bb.{label.number}:"


def spell_successors(successors: Sequence[Successor]) -> str:
    """Weights count by their shares, so equal ones are as good as none."""
    weights = [weight or 0 for _, weight in successors]
    if len(set(weights)) <= 1:
        return "successors: " + ", ".join(f"%bb.{number}" for number, _ in successors)
    if _UNKNOWN_WEIGHT not in weights:
        total = sum(weights)
        weights = [(weight * _CERTAIN + total // 2) // total for weight in weights]
    weighted = zip(successors, weights, strict=True)
    return "successors: " + ", ".join(f"%bb.{each.number}({weight:#010x})" for each, weight in weighted)


def spell_live_ins(live_ins: Sequence[LiveIn | None]) -> str:
    return "liveins: " + ", ".join(sorted(map(_live_in, live_ins)))


def _live_in(live_in: LiveIn | None) -> str:
    if live_in is None:
        return "$noreg"
    register, mask = live_in
    return f"${register.name}" if mask in (None, _ALL_LANES) else f"${register.name}:0x{mask:016X}"
