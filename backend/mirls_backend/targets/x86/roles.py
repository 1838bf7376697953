"""What each operand of an X86 opcode is for."""

from mirls_backend.targets.common.fields import FieldRoles


class X86Roles(FieldRoles):
    """All of it follows from fields.py."""
