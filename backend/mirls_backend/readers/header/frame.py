"""`frameInfo`, `stack`, `fixedStack` and `entry_values`."""

from mirls_backend.model import StackObject
from mirls_backend.model.findings import Report
from mirls_backend.readers.body.references import References
from mirls_backend.readers.body.rules import UNDEFINED_IR_NAME
from mirls_backend.readers.header.entries import numbered_entries
from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.metadata import check_debug_variable
from mirls_backend.readers.header.references import check_block, check_stack_slot
from mirls_backend.readers.header.rules import INVALID_VALUE
from mirls_backend.readers.header.schema import REGISTER, Fields, Reading
from mirls_backend.readers.header.schema.registers import mir_in
from mirls_grammar.yaml import Scalar

_POINT_KEYS = ("savePoint", "restorePoint")


def read_frame(header: Fields, reading: Reading) -> None:
    draft = reading.draft
    for key, prefix in (("fixedStack", "%fixed-stack."), ("stack", "%stack.")):
        for slot, entry in numbered_entries(header, key, prefix, reading):
            draft.objects[slot] = _read_object(slot, entry, reading)
    for entry in header.get("entry_values") or ():
        _check_entry_value(entry, reading)
    info = header.get("frameInfo") or {}
    for key, value in info.items():
        if isinstance(value, (int, str)):
            draft.frame_info[key] = value
        elif isinstance(value, Scalar):
            draft.frame_info[key] = value.value
    for key in ("stackProtector", "functionContext"):
        if draft.frame_info.get(key):
            check_stack_slot(info[key], reading.references(), reading.report)
    for key in _POINT_KEYS:
        if points := _points(info.get(key)):
            draft.frame_info[key] = points[0].value


def check_save_points(header: Fields, references: References, report: Report) -> None:
    for point in save_points(header):
        check_block(point, references, report)


def save_points(header: Fields) -> list[Scalar]:
    info = header.get("frameInfo") or {}
    return [point for key in _POINT_KEYS for point in _points(info.get(key))]


def _points(value: Scalar | list[Fields] | None) -> list[Scalar]:
    """In whichever form the LLVM version has."""
    if isinstance(value, Scalar):
        return [value] if value.value else []
    return [entry["point"] for entry in value or () if entry.get("point")]


def _read_object(slot: str, entry: Fields, reading: Reading) -> StackObject:
    kind = entry.get("type", "default")
    has_default_size = kind == "variable-sized" or slot.startswith("%fixed")
    size = entry.get("size", 0 if has_default_size else None)
    offset = entry.get("offset", 0)
    if None in (kind, size, offset) or entry.has_refused_keys:
        reading.draft.has_lost_slots = True
    stack_id, name = entry.get("stack-id") or "default", entry.get("name")
    if stack_id != "default":
        _check_stack_id(entry, reading)
    if name and name.value:
        _check_alloca(name, reading)
    check_debug_variable(entry, reading)
    return StackObject(
        slot,
        size=size or 0,
        kind=kind or "default",
        offset=offset or 0,
        alignment=entry.get("alignment") or 1,
        name=name.value if name else "",
        stack_id=stack_id,
        callee_saved=entry.get("callee-saved-register"),
        is_restored=entry.get("callee-saved-restored") is not False,
    )


def _check_stack_id(entry: Fields, reading: Reading) -> None:
    info = FunctionInfo.of(reading.target)
    if info.is_known and entry["stack-id"] not in info.stack_ids:
        message = f"{reading.tables.name} has no `{entry['stack-id']}` stack"
        reading.report.add(INVALID_VALUE, entry.span("stack-id"), message, novelty=entry["stack-id"])


def _check_alloca(name: Scalar, reading: Reading) -> None:
    module, report = reading.module(), reading.report
    ir = module.functions.get(reading.surroundings.name) if module else None
    help = "`name` is that of an `alloca` in the IR, and may be left out"
    if module is None:
        message = f"there is no alloca `{name.value}`: the file has no IR"
        report.add(UNDEFINED_IR_NAME, name.value_span, message, help=help)
    elif ir and name.value not in ir.allocas:
        message = f"the IR of `@{ir.name}` has no alloca `{name.value}`"
        known = (alloca for alloca in ir.allocas if not alloca.isdigit())
        report.add_unknown_name(UNDEFINED_IR_NAME, name.value_span, message, name.value, known, help=help)


def _check_entry_value(entry: Fields, reading: Reading) -> None:
    register = entry.get("entry-value-register")
    if register and REGISTER.read(register, reading) is None and mir_in(register) == "$noreg":
        reading.report.add(INVALID_VALUE, register.value_span, "an entry value needs a real register")
    check_debug_variable(entry, reading)
