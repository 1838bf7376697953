"""The facets' answers from a description. Each passes on to the target's own what the description omits."""

from mirls_backend.described.description import description_of
from mirls_backend.described.opcodes import DescribedOpcode
from mirls_backend.described.operands import DescribedOperand
from mirls_backend.facets import Facet
from mirls_backend.facets.accesses import Access, Accesses
from mirls_backend.facets.branches import Branches, Kind, Opposite
from mirls_backend.facets.descriptions import Descriptions
from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.limits import Limit, limit_of
from mirls_backend.facets.roles import Roles
from mirls_backend.model import FrameIndex, Function, Instruction, Target
from mirls_backend.tables import ImmediateRange, Opcode

_SILENT = DescribedOpcode()


def _opcodes(facet: Facet) -> dict[str, DescribedOpcode]:
    description = description_of(facet.tables)
    assert description
    return description.opcodes


def _said(facet: Facet, opcode: Opcode) -> DescribedOpcode:
    return _opcodes(facet).get(opcode.name, _SILENT)


def _operand(facet: Facet, opcode: Opcode, index: int) -> DescribedOperand:
    operands = _said(facet, opcode).operands
    return operands[index] if index < len(operands) else DescribedOperand("")


class _Descriptions(Descriptions):
    def summary(self, opcode: Opcode) -> str:
        return _said(self, opcode).summary or super().summary(opcode)


class _Roles(Roles):
    def roles(self, opcode: Opcode) -> tuple[str, ...]:
        # A target's own rules go by the roles that it gives, so those stay.
        return tuple(
            own if own not in ("", "result") else _operand(self, opcode, index).role or own
            for index, own in enumerate(super().roles(opcode))
        )

    def may_be_absent(self, opcode: Opcode, index: int) -> bool:
        stated = _operand(self, opcode, index).may_be_absent
        return super().may_be_absent(opcode, index) if stated is None else stated


class _Immediates(Immediates):
    def range(self, opcode: Opcode, index: int) -> ImmediateRange | None:
        return _operand(self, opcode, index).values.allowed or super().range(opcode, index)

    def limit(self, opcode: Opcode, index: int) -> Limit | None:
        stated = _operand(self, opcode, index).values.allowed
        return limit_of(stated) if stated else super().limit(opcode, index)

    def limit_in(self, instruction: Instruction, index: int, limit: Limit) -> Limit | None:
        if not _operand(self, instruction.opcode, index).values.allowed:
            return super().limit_in(instruction, index, limit)
        has_slot = any(isinstance(operand, FrameIndex) for operand in instruction.operands)
        may_be_offset = _said(self, instruction.opcode).position("displacement") in (index, None)
        return None if has_slot and may_be_offset else limit

    def meaning(self, function: Function, instruction: Instruction, index: int) -> str:
        meanings = _operand(self, instruction.opcode, index).values.meanings
        value = instruction.immediate(index)
        return (
            meanings.get(value, "")
            if meanings and value is not None
            else super().meaning(function, instruction, index)
        )


class _Accesses(Accesses):
    def find(self, instruction: Instruction) -> tuple[Access, ...]:
        said = _said(self, instruction.opcode)
        base, displacement, index = map(said.position, ("base", "displacement", "index"))
        if base is None or not (said.loads or said.stores):
            return super().find(instruction)
        offset = 0 if displacement is None else instruction.immediate(displacement)
        if index is not None and instruction.operands[index].text != "$noreg":
            offset = None
        size = said.loads or said.stores
        whole = said.position(said.spill)
        return (Access(base, offset, size, bool(said.loads), bool(said.stores), displacement, whole),)


class _Branches(Branches):
    def __init__(self, target: Target) -> None:
        super().__init__(target)
        jumps = (
            name for name, said in _opcodes(self).items() if said.branch == "jump" and len(said.operands) == 1
        )
        type(self).plain_jump = self.plain_jump or next(jumps, None)

    def classify(self, opcode: Opcode) -> Kind | None:
        branch = _said(self, opcode).branch
        if branch in ("jump", "conditional"):
            return "jump" if branch == "jump" else "conditional"
        return None if branch else super().classify(opcode)

    def destination_index(self, opcode: Opcode) -> int:
        index = _said(self, opcode).position("destination")
        return super().destination_index(opcode) if index is None else index

    def condition_index(self, opcode: Opcode) -> int | None:
        index = _said(self, opcode).position("condition")
        is_immediate = index is not None and opcode.operands[index].register_class is None
        return index if is_immediate else super().condition_index(opcode)

    def opposite(self, function: Function, branch: Instruction) -> Opposite | str:
        name = _said(self, branch.opcode).opposite
        return Opposite(opcode=name) if name else super().opposite(function, branch)


REFINEMENTS: dict[type, type[Facet]] = {
    Descriptions: _Descriptions,
    Roles: _Roles,
    Immediates: _Immediates,
    Accesses: _Accesses,
    Branches: _Branches,
}
