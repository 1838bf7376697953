"""Values that name a physical register."""

from mirls_backend.readers.body.registers import physical_register
from mirls_backend.readers.header.rules import INVALID_VALUE
from mirls_backend.readers.header.schema.kind import Kind, Reading
from mirls_backend.readers.header.schema.scalars import TEXT
from mirls_backend.tables import Register
from mirls_grammar.yaml import Node, Scalar


def mir_in(scalar: Scalar) -> str:
    """A value that holds MIR may have spaces and a comment around it."""
    return scalar.value.partition(";")[0].strip()


class PhysicalRegister(Kind):
    """`placeholder` is a register that is allowed though it is not in `register_class`."""

    def __init__(
        self,
        register_class: str = "",
        *,
        placeholder: str = "",
        may_be_empty: bool = False,
        may_be_noreg: bool = True,
    ) -> None:
        self.register_class = register_class
        self.placeholder = placeholder
        self.may_be_empty = may_be_empty
        self.may_be_noreg = may_be_noreg

    def read(self, node: Node, reading: Reading) -> Register | None:
        scalar = TEXT.read(node, reading)
        if scalar is None or (self.may_be_empty and not scalar.value):
            return None
        written, tables, report = mir_in(scalar), reading.tables, reading.report
        if not written.startswith("$") or (written == "$noreg" and not self.may_be_noreg):
            known = [f"${name}" for name in tables.register_names] if written else []
            span = scalar.value_span if written else scalar.span
            report.add_unknown_name(INVALID_VALUE, span, "expected a physical register", written, known)
            return None
        register = physical_register(written, scalar.value_span, tables, report)
        is_exempt = written == self.placeholder or (register is None and written != "$noreg")
        wanted = tables.register_class(self.register_class) if self.register_class else None
        if wanted and not is_exempt and not (register and wanted.contains(register)):
            message = f"expected a register of `{wanted.name}`, such as `${wanted.registers[0].name}`"
            report.add(INVALID_VALUE, scalar.value_span, f"{message}, found `{written}`")
            return None
        return register


REGISTER = PhysicalRegister()
OPTIONAL_REGISTER = PhysicalRegister(may_be_empty=True)
