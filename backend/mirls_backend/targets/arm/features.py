"""Which CPU features an ARM opcode needs."""

from mirls_backend.targets.common.features import Features


class ArmFeatures(Features):
    # Hand-written files return with `BX_RET` and mix in Thumb code, whatever architecture they name.
    is_checked = False
