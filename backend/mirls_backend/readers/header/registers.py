"""`registers`, `liveins` and `calleeSavedRegisters`."""

from mirls_backend.facets import Facet
from mirls_backend.model import Annotation, NoBank, Target
from mirls_backend.readers.body.registers import class_or_bank, virtual_name
from mirls_backend.readers.header.entries import numbered_entries
from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.keys import VIRTUAL_REGISTER
from mirls_backend.readers.header.rules import INVALID_VALUE
from mirls_backend.readers.header.schema import REGISTER, Fields, Reading
from mirls_backend.readers.header.schema.registers import mir_in
from mirls_backend.tables import RegisterBank
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.yaml import NumberedRows, Scalar

_MOST_KNOWN_ROWS = 4096
_VIRTUAL_WISH = lazy_pattern(r"preferred-register: '(%[0-9]++)'")


def read_registers(header: Fields, reading: Reading) -> None:
    virtuals = header.get("registers")
    if isinstance(virtuals, NumberedRows):
        _read_rows(virtuals, reading)
    elif "registers" in header:
        for name, entry in numbered_entries(header, "registers", "%", reading):
            _read_entry(name, entry, reading)
    for live_in in header.get("liveins") or ():
        copy = live_in.get("virtual-reg")
        virtual = _read_virtual(copy, reading) if copy and copy.value else None
        if register := live_in.get("reg"):
            reading.draft.live_ins.append((register, virtual))
    if (callee_saved := header.get("calleeSavedRegisters")) is not None:
        reading.draft.callee_saved = tuple(callee_saved)


class _KnownRows(Facet):
    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self.classes: dict[str, Annotation] = {}
        """By the text after the id of a row that is right, less the virtual register that it prefers."""


def _read_rows(rows: NumberedRows, reading: Reading) -> None:
    virtuals, declarations = reading.draft.virtuals, reading.draft.declarations
    known = _KnownRows.of(reading.target).classes
    if len(known) > _MOST_KNOWN_ROWS:
        known.clear()
    others = []
    for start, digits, rest in rows.rows:
        name = "%" + digits
        declarations[name] = start, start + len(digits)
        annotation = virtuals[name] = known.get(rest)
        if annotation is None:
            others.append((name, start, rest))
    # A row may prefer the register of a later one.
    for name, start, rest in others:
        wish = _VIRTUAL_WISH.search(rest)
        key = rest.replace(wish[0], "\n") if wish else rest
        if key in known and (wish is None or wish[1] in virtuals):
            virtuals[name] = known[key]
            continue
        problems_before = len(reading.report)
        entry = VIRTUAL_REGISTER.read(rows.item(start), reading)
        assert entry is not None
        _read_entry(name, entry, reading)
        if (annotation := virtuals[name]) and len(reading.report) == problems_before and "%" not in key:
            known[key] = annotation


def _read_entry(name: str, entry: Fields, reading: Reading) -> None:
    written = entry.get("class")
    annotation = written and class_or_bank(written.value, written.value_span, reading.tables, reading.report)
    reading.draft.virtuals[name] = annotation
    if annotation is None:
        reading.draft.classless_virtuals.add(name)
    preferred = entry.get("preferred-register")
    if preferred and preferred.value:
        _read_preference(name, preferred, reading)
    for flag in entry.get("flags") or ():
        _check_flag(flag, reading)
    for written in _relatives(entry):
        is_origin = written is entry.get("split-from")
        if _read_virtual(written, reading) == name and is_origin:
            reading.report.add(INVALID_VALUE, written.span, f"`{name}` cannot be split from itself")


def _relatives(entry: Fields) -> list[Scalar]:
    """The other virtual registers that the allocator's notes name."""
    named = [entry.get("split-from"), *(entry.get("anti-hints") or ())]
    return [scalar for scalar in named if scalar and scalar.value]


def _read_preference(name: str, preferred: Scalar, reading: Reading) -> None:
    if type(reading.draft.virtuals[name]) in (RegisterBank, NoBank):
        message = f"`{name}` is generic, and only a register with a class can have a preferred one"
        reading.report.add(INVALID_VALUE, preferred.span, message)
    elif preferred.value.lstrip().startswith("%"):
        _read_virtual(preferred, reading)
    else:
        REGISTER.read(preferred, reading)


def _read_virtual(scalar: Scalar, reading: Reading) -> str | None:
    written = mir_in(scalar)
    if not (written.startswith("%") and written.isascii() and written[1:].isdigit()):
        message = "expected a numbered virtual register, such as `'%0'`"
        reading.report.add(INVALID_VALUE, scalar.span, message)
        return None
    name = virtual_name(written)
    reading.draft.virtuals.setdefault(name, None)
    reading.draft.declarations.setdefault(name, scalar.value_span)
    return name


def _check_flag(flag: Scalar, reading: Reading) -> None:
    info = FunctionInfo.of(reading.target)
    if info.is_known and flag.value not in info.register_flags:
        message = f"{reading.tables.name} has no register flag `{flag.value}`"
        reading.report.add_unknown_name(
            INVALID_VALUE, flag.value_span, message, flag.value, info.register_flags, novelty=flag.value
        )
