"""`frameInfo`, `stack`, `fixedStack` and `entry_values`."""

from mirls_backend.model import StackObject
from mirls_backend.readers.body.rules import UNDEFINED_IR_NAME
from mirls_backend.readers.header.entries import numbered_entries
from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.metadata import check_debug_variable
from mirls_backend.readers.header.references import read_block, read_stack_slot
from mirls_backend.readers.header.rules import INVALID_VALUE
from mirls_backend.readers.header.schema import REGISTER, Fields, Reading
from mirls_backend.readers.header.schema.registers import mir_in
from mirls_grammar.text import Span
from mirls_grammar.yaml import Scalar


def read_frame(header: Fields, reading: Reading) -> None:
    frame = reading.function.frame
    for key, prefix in (("fixedStack", "%fixed-stack."), ("stack", "%stack.")):
        for slot, span, entry in numbered_entries(header, key, prefix, reading):
            frame.objects[slot] = _read_object(slot, span, entry, reading)
    for entry in header.get("entry_values") or ():
        _check_entry_value(entry, reading)
    info = header.get("frameInfo") or {}
    for key, value in info.items():
        if isinstance(value, int):
            frame.info[key] = value
        elif isinstance(value, Scalar):
            frame.info[key] = value.value
    for key in ("stackProtector", "functionContext"):
        if frame.info.get(key):
            read_stack_slot(info[key], reading)


def read_save_points(header: Fields, reading: Reading) -> None:
    """Leaves the first block of each key in `Frame.info`, whichever form the LLVM version has."""
    info = header.get("frameInfo") or {}
    for key in ("savePoint", "restorePoint"):
        value = info.get(key)
        if isinstance(value, Scalar):
            points = [value] if value.value else []
        else:
            points = [entry["point"] for entry in value or () if entry.get("point")]
        for point in points:
            read_block(point, reading)
        if points:
            reading.function.frame.info[key] = points[0].value


def _read_object(slot: str, span: Span, entry: Fields, reading: Reading) -> StackObject:
    kind = entry.get("type", "default")
    has_default_size = kind == "variable-sized" or slot.startswith("%fixed")
    size = entry.get("size", 0 if has_default_size else None)
    offset = entry.get("offset", 0)
    if None in (kind, size, offset) or entry.has_refused_keys:
        reading.function.frame.is_broken = True
    stack_object = StackObject(slot, size or 0, kind or "default", span)
    stack_object.offset = offset or 0
    stack_object.alignment = entry.get("alignment") or 1
    stack_object.callee_saved = entry.get("callee-saved-register")
    stack_object.stack_id = entry.get("stack-id") or "default"
    if stack_object.stack_id != "default":
        _check_stack_id(entry, reading)
    name = entry.get("name")
    if name and name.value:
        stack_object.name = name.value
        _check_alloca(name, reading)
    check_debug_variable(entry, reading)
    return stack_object


def _check_stack_id(entry: Fields, reading: Reading) -> None:
    info = FunctionInfo.of(reading.function.target)
    if info.is_known and entry["stack-id"] not in info.stack_ids:
        message = f"{reading.tables.name} has no `{entry['stack-id']}` stack"
        reading.report.add(INVALID_VALUE, entry.span("stack-id"), message, novelty=entry["stack-id"])


def _check_alloca(name: Scalar, reading: Reading) -> None:
    function, report = reading.function, reading.report
    help = "`name` is that of an `alloca` in the IR, and may be left out"
    if function.module is None:
        message = f"there is no alloca `{name.value}`: the file has no IR"
        report.add(UNDEFINED_IR_NAME, name.value_span, message, help=help)
    elif function.ir and name.value not in function.ir.allocas:
        message = f"the IR of `@{function.name}` has no alloca `{name.value}`"
        known = (alloca for alloca in function.ir.allocas if not alloca.isdigit())
        report.add_unknown_name(UNDEFINED_IR_NAME, name.value_span, message, name.value, known, help=help)


def _check_entry_value(entry: Fields, reading: Reading) -> None:
    register = entry.get("entry-value-register")
    if register and REGISTER.read(register, reading) is None and mir_in(register) == "$noreg":
        reading.report.add(INVALID_VALUE, register.value_span, "an entry value needs a real register")
    check_debug_variable(entry, reading)
