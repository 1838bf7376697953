"""What each operand of an AArch64 opcode is for."""

from mirls_backend.targets.common.fields import FieldRoles


class AArch64Roles(FieldRoles):
    """All of it follows from fields.py."""
