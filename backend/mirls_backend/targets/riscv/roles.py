"""What each operand of a RISC-V opcode is for."""

from mirls_backend.targets.common.fields import FieldRoles


class RiscvRoles(FieldRoles):
    """All of it follows from fields.py."""
