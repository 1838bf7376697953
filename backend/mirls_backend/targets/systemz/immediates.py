"""The ranges of SystemZ's immediates, and what llc does with a value that is outside."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from mirls_backend.facets.immediates import Advice, Choice, Immediates
from mirls_backend.facets.limits import Limit, limit_of
from mirls_backend.facets.roles import Roles
from mirls_backend.model import FrameIndex, Function, Instruction
from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Fix
from mirls_backend.model.place import at_opcode
from mirls_backend.tables import ImmediateRange, Opcode
from mirls_backend.targets.systemz.addresses import Address, addresses_of, opcode_for_offset
from mirls_backend.targets.systemz.fields import FIELD_SHIFTS
from mirls_backend.targets.systemz.pseudos import real_opcode
from mirls_grammar.lazy_pattern import lazy_pattern

# Their inserter moves a displacement that is too large into a register.
_ANY_DISPLACEMENT = lazy_pattern(r"(MVC|CLC|[NOX]C)(Imm|Reg)|Memset.*")
# The encoder sets some bits of their 4-bit fields itself, and the operand may have those too.
_MERGED_FLAGS = lazy_pattern(r"(VFAE|VSTRC)Z?[BHF]S?|W(C..?.B|FI.B|FLR.|LEDB)")
_LAST_ELEMENT = {"B": 15, "H": 7, "F": 3, "G": 1}
_ELEMENT_MOVE = lazy_pattern(r"VL(?:GV|VG)([BHFG])")
_SHIFT = lazy_pattern(r"S[LR][LA][KG]?|S[LR]D[LA]")


def _between(least: int, most: int) -> ImmediateRange:
    return ImmediateRange(least, most, 1, is_verified=False)


@lru_cache(maxsize=4096)
def _address_at(opcode: Opcode, index: int) -> Address | None:
    return next((address for address in addresses_of(opcode) if address.displacement == index), None)


class SystemZImmediates(Immediates):
    def range(self, opcode: Opcode, index: int) -> ImmediateRange | None:
        if index >= len(opcode.operands) or opcode.operands[index].kind not in ("immediate", "memory"):
            return None
        if address := _address_at(opcode, index):
            allowed = address.displacements
            return None if _ANY_DISPLACEMENT.fullmatch(opcode.name) else _between(allowed[0], allowed[-1])
        role = Roles.of(self.target).roles(opcode)[index]
        if role in ("CC valid", "CC mask"):
            return _between(0, 15)
        if role == "element index":
            return _between(0, _LAST_ELEMENT[opcode.name[-1]])
        if role in ("start bit", "end bit", "rotation"):
            return _between(0, 255)
        if _MERGED_FLAGS.fullmatch(opcode.name):
            return _between(0, 15)
        return self.tables.immediate_range(real_opcode(self.tables, opcode) or opcode, index)

    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        address = _address_at(instruction.opcode, index)
        if address is None:
            return limit
        base, name = instruction.operands[address.base], instruction.opcode.name
        if isinstance(base, FrameIndex):
            return None
        if address.is_number and base.text == "$noreg":
            if match := _ELEMENT_MOVE.fullmatch(name):
                return limit_of(_between(0, _LAST_ELEMENT[match[1]]))
            if _SHIFT.fullmatch(name):
                return limit_of(_between(0, 63))
        return limit

    def advice(self, instruction: Instruction, index: int) -> Advice:
        opcode, value = instruction.opcode, instruction.immediate(index)
        allowed = self.range(opcode, index)
        if value is None or allowed is None:
            return Advice()
        encoded = (value - allowed.min) % (allowed.max - allowed.min + 1) + allowed.min
        if address := _address_at(opcode, index):
            return self._displacement_advice(instruction, address, value, encoded)
        role = Roles.of(self.target).roles(opcode)[index]
        if role == "element index":
            return Advice(f"the vector has {allowed.max + 1} elements")
        if role in ("CC valid", "CC mask"):
            return Advice(help="a mask has four bits: 8, 4, 2 and 1 stand for CC 0, 1, 2 and 3")
        if opcode.is_pseudo and opcode.name.startswith(("LHIMux", "AHIMux", "CHIMux")):
            return Advice(f"in a low word it would be encoded as {encoded}")
        real = real_opcode(self.tables, opcode) or opcode
        if respelling := _respelling(instruction, index, real, value, encoded):
            return respelling
        help = "a length is the number of bytes, not one less as in the encoding" if role == "length" else ""
        return Advice(f"it would be encoded as {encoded}", help)

    def meaning(self, function: Function, instruction: Instruction, index: int) -> str:
        from mirls_backend.targets.systemz.meanings import meaning  # Only hovers need it.

        return meaning(function, instruction, index)

    def choices(self, opcode: Opcode, index: int, earlier: Sequence[int | None]) -> Iterable[Choice]:
        from mirls_backend.targets.systemz.choices import choices

        return choices(opcode, index, earlier)

    def _displacement_advice(
        self, instruction: Instruction, address: Address, value: int, encoded: int
    ) -> Advice:
        opcode = instruction.opcode
        if address.is_number and instruction.operands[address.base].text == "$noreg":
            if _SHIFT.fullmatch(opcode.name):
                return Advice(f"only six bits count, so it would shift by {value % 64}")
            if _ELEMENT_MOVE.fullmatch(opcode.name):
                return Advice("the vector has no such element")
        if address.is_pair:
            effect = f"the second half is at {value + 8}" if value > 0 else ""
            return Advice(effect, "compute the address in a register first")
        # These choose their real opcode by the displacement, and find none.
        effect = "" if opcode.is_pseudo and address.bits == 20 else f"it would be encoded as {encoded}"
        moved = instruction.register(0)
        twin = opcode_for_offset(self.tables, opcode, value, moved.physical if moved else None)
        if twin is None:
            return Advice(effect, "" if address.is_number else "compute the address in a register first")
        edit = Replace(at_opcode(instruction), twin.name)
        fix = Fix("long-displacement", f"Change to `{twin.name}`", (edit,), is_safe=True)
        return Advice(effect, f"`{twin.name}` has a signed 20-bit displacement", (fix,))


# The immediate is as wide as the operation, so its sign makes no difference to the result.
_SIGN_IS_FREE = lazy_pattern(
    r"[INOX]I[LH][LHF]|TM([LH][LH]|Y)?|(MVI|CLI|[NOX]I)Y?|(A|AL|SL|C|CL|MS)FI|(A|C|CL)IH|MVHHI|CL?HHSI|VGBM|VLEIH"
)
_SHIFTED_FIELD = lazy_pattern(r"(?:LL|[INOX])I([LH][LHF])|TM([LH][LH])")


def _respelling(
    instruction: Instruction, index: int, real: Opcode, value: int, encoded: int
) -> Advice | None:
    """For a value that is plainly the right one, written in another way."""
    field = _SHIFTED_FIELD.fullmatch(real.name)
    part = field and (field[1] or field[2])
    shift = FIELD_SHIFTS[part] if part else 0
    if shift and part and value > 0 and not value % (1 << shift):
        wanted = value >> shift
        if wanted < 1 << (32 if part[1] == "F" else 16):
            fix = Fix(
                "respell-immediate",
                f"Change to {wanted}",
                (Replace((instruction, index), str(wanted)),),
            )
            help = f"the instruction shifts its operand left by {shift} bits, so write {wanted}"
            return Advice(f"it would be encoded as {encoded}", help, (fix,))
    width = abs(value - encoded)
    is_same_bits = width in (1 << 8, 1 << 16, 1 << 32) and -width // 2 <= min(value, encoded) < 0
    if is_same_bits and _SIGN_IS_FREE.fullmatch(real.name):
        edit = Replace((instruction, index), str(encoded))
        # In a compare, the sign may instead show that the opcode of the other signedness was meant.
        is_ordering = real.is_compare and not real.name.startswith("TM")
        fix = Fix("respell-immediate", f"Change to {encoded}", (edit,), is_safe=not is_ordering)
        return Advice(
            "llc would print assembly that does not assemble", f"the same bits are {encoded}", (fix,)
        )
    return None
