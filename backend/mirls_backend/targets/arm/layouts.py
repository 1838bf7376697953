"""Which operand of an ARM opcode is of which kind."""

from mirls_backend.facets.layouts import (
    BASE,
    Field,
    Layout,
    Layouts,
    between,
    names,
)
from mirls_backend.tables import Opcode
from mirls_backend.targets.arm.addresses import address_parts, mode_of
from mirls_backend.targets.arm.operations import CONDITION, immediates_of

_FLAGS_READ = Field("predicate", may_be_absent=True)
_FLAGS_SET = Field("flags set", may_be_absent=True)
_VECTOR_PREDICATE = (
    Field("vector condition", between(0, 2), names("in every lane", "`t`: then", "`e`: else")),
    Field("lane mask", may_be_absent=True),
    Field("loop counter", may_be_absent=True),
)


def _immediates(opcode: Opcode) -> list[Field]:
    if opcode.name.startswith(("V", "MVE_", "BF16")):
        from mirls_backend.targets.arm.vector_fields import vector_fields

        return vector_fields(opcode)
    return immediates_of(opcode)


class ArmLayouts(Layouts):
    def find(self, opcode: Opcode) -> Layout:
        fields = self._address(opcode)
        plain = []
        for index, operand in enumerate(opcode.operands):
            if operand.is_predicate:
                fields[index] = _FLAGS_READ if operand.register_class else CONDITION
            elif operand.is_optional_def:
                fields[index] = _FLAGS_SET
            elif operand.register_class is None and operand.kind == "target":
                fields.update(enumerate(_VECTOR_PREDICATE, index))
            elif operand.register_class is None and operand.kind != "memory":
                plain.append(index)
        if plain:
            fields.update(zip(plain, _immediates(opcode), strict=False))
        return Layout(fields)

    def _address(self, opcode: Opcode) -> dict[int, Field]:
        (registers, number), mode = address_parts(opcode), mode_of(opcode)
        index = Field("index", may_be_absent=mode is not None and mode.index_may_be_absent)
        fields = dict(zip(registers, (BASE, index), strict=False))
        if mode and number is not None:
            fields[number] = mode.field
        return fields
