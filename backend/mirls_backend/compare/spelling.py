"""One spelling for each statement that MIR lets be spelt in several ways."""

from collections.abc import Sequence

from mirls_backend import model
from mirls_backend.model import Label, LiveIn, MemoryOperand, Operand, Operation, RegisterOperand, Successor
from mirls_grammar.lazy_pattern import lazy_pattern

_CERTAIN = 1 << 31
_UNKNOWN_WEIGHT = 2**32 - 1
_ALL_LANES = 2**64 - 1
_ACCESS = lazy_pattern(
    r'\((?:"[^"]*" |volatile |non-temporal |dereferenceable |invariant )*+'
    r'(?P<access>(?:[a-z_]+ |syncscope\("[^"]*"\) )+)(?:\([^()]*\)|\d+|unknown-size)(?P<rest>.*)\)'
)
_ATTRIBUTE = lazy_pattern(r", ((?:align|basealign|addrspace|![a-z.]+) !?\d+)$")


def spell_operation(operation: Operation, *, knows_pointers: bool) -> str:
    operands = operation.operands
    count = next((index for index, each in enumerate(operands) if not _is_result(each)), len(operands))
    spelt = [_operand(operation, index, is_result=index < count) for index in range(len(operands))]
    words = [
        f"{', '.join(spelt[:count])} =" if count else "",
        *sorted(set(operation.flags)),
        operation.opcode.name,
        ", ".join([*spelt[count:], *map(str, operation.trailers)]),
    ]
    if operation.memory_operands:
        words += "::", ", ".join(_access(each, knows_pointers) for each in operation.memory_operands)
    return " ".join(words)


def _is_result(operand: Operand) -> bool:
    return type(operand) is RegisterOperand and operand.is_def and not operand.is_implicit


def _operand(operation: Operation, index: int, *, is_result: bool) -> str:
    operand = operation.operands[index]
    if isinstance(operand, RegisterOperand):
        described = operation.opcode.operands[index : index + 1]
        if operand.tied_def is not None and described and described[0].tied_to == operand.tied_def:
            operand = operand.copy()
            operand.tied_def = None
        return operand.spelling(is_result=is_result)
    if operand.target_flags:
        return str(operand)
    if type(operand) is model.Immediate:
        return str(operand.value)
    if isinstance(operand, model.TypedImmediate) and 0 < operand.bits <= 1024:
        half = 1 << operand.bits - 1
        return f"i{operand.bits} {(operand.value + half) % (2 * half) - half}"
    if operand.text.startswith(("CustomRegMask(", "liveout(")):
        keyword, _, registers = operand.text[:-1].partition("(")
        return f"{keyword}({','.join(sorted(set(registers.replace(',', ' ').split())))})"
    return str(operand)


def _access(operand: MemoryOperand, knows_pointers: bool) -> str:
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
    is_sized = knows_pointers or type is None or type.address_space is None
    if is_sized and attributes.get("align") == str(1 << (size - 1).bit_length()):
        del attributes["align"]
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
