"""The parts of a register that an immediate instruction can work on."""

FIELD_SHIFTS = {"LL": 0, "LH": 16, "HL": 32, "HH": 48, "LF": 0, "HF": 32}
"""By the end of the opcode's name."""
