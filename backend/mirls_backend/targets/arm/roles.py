"""What each operand of an ARM opcode is for."""

from mirls_backend.targets.common.fields import FieldRoles


class ArmRoles(FieldRoles):
    """All of it follows from fields.py."""
