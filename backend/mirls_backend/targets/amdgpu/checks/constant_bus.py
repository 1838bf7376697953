"""How many scalar values and literals one instruction can read."""

from mirls_backend.checks.kinds import instruction_check, operation_check
from mirls_backend.facets import Facet
from mirls_backend.model import FrameIndex, Function, Immediate, Instruction, RegisterOperand, Target
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.rule import Rule
from mirls_backend.source.wording import series
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.constants import INLINE_WORDS, Constants
from mirls_backend.targets.amdgpu.isa import SOP2, SOPC, VALU, VOP3, Isa, encoded_as
from mirls_backend.targets.amdgpu.register_files import SGPR, files_at

CONSTANT_BUS = Rule(
    "amdgpu-constant-bus",
    "error",
    "A vector instruction reads more scalar values than the constant bus carries.",
    """
    Each distinct scalar register and each literal takes a place on the bus, as does an implicit `$vcc` or
    `$m0`. There is one place before GFX10. From then on there are two, except for 64-bit shifts. Inline
    constants are free.
    """,
    """
    liveins: $sgpr0, $sgpr1
    $vgpr0 = V_AND_B32_e64 $sgpr0, $sgpr1, implicit $exec
    """,
    flags="-mtriple=amdgcn -mcpu=gfx900",
)
LITERAL = Rule(
    "amdgpu-literal",
    "error",
    "An instruction has more literals than its encoding holds.",
    f"""
    A symbol is a literal, and so is any number but {INLINE_WORDS}.
    An instruction holds one, which several operands may share. Before GFX10, a VOP3 instruction holds none.
    """,
    "$sgpr0 = S_ADD_I32 100, 200, implicit-def $scc",
    flags="-mtriple=amdgcn -mcpu=gfx900",
)

_IMPLICIT_READS = frozenset({"$vcc", "$vcc_lo", "$vcc_hi", "$m0", "$flat_scr"})
_SHIFTS = ("V_LSHL_B64", "V_LSHR_B64", "V_ASHR_I64", "V_LSHLREV_B64", "V_LSHRREV_B64", "V_ASHRREV_I64")


class Bus(Facet):
    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self.isa = Isa.of(target)
        classes = filter(None, map(self.tables.register_class, ("sreg_32", "sreg_64")))
        self._scalars = sum(register_class.members for register_class in classes)

    def width(self, opcode: Opcode) -> int:
        is_narrow = opcode.name.startswith(_SHIFTS) and not any(
            part in opcode.name for part in ("pseudo", "dpp")
        )
        return 1 if is_narrow or (self.target.is_cpu_known and self.isa.generation < 10) else 2

    def carries(
        self, function: Function, instruction: Instruction, index: int, operand: RegisterOperand
    ) -> bool:
        if operand.physical is None:
            return files_at(function, instruction, index) == SGPR
        return self._scalars & operand.physical.bit != 0 and not operand.text.startswith("$sgpr_null")

    def readers(self, function: Function, instruction: Instruction) -> list[int]:
        """The positions of the distinct scalar registers among the sources."""
        found: dict[str, int] = {}
        for index in self.isa.sources(instruction.opcode):
            operand = instruction.operands[index]
            if type(operand) is RegisterOperand and self.carries(function, instruction, index, operand):
                found.setdefault(operand.text, index)
        return list(found.values())


def _literals(instruction: Instruction, isa: Isa) -> list[int]:
    """The positions of the distinct literals."""
    opcode, found = instruction.opcode, dict[object, int]()
    fixed = isa.positions(opcode).get("imm")
    for index in isa.sources(opcode) if fixed is None else (fixed, *isa.sources(opcode)):
        operand = instruction.operands[index]
        if isinstance(operand, Immediate):
            if index == fixed or Constants.of(isa.target).is_literal(opcode, index, operand.value):
                found.setdefault((operand.value, operand.target_flags), index)
        elif index == fixed or not isinstance(operand, (RegisterOperand, FrameIndex)):
            found.setdefault(str(operand), index)
    return list(found.values())


def _implicit_reader(instruction: Instruction, readers: list[int], isa: Isa) -> int | None:
    """The first implicit scalar, unless a source names part of it too."""
    for index, operand in instruction.operation.physicals:
        if operand.text in _IMPLICIT_READS and operand.is_implicit and not operand.is_def:
            # llc narrows it on loading a wave32 function.
            is_narrowed = operand.text == "$vcc" and isa.generation >= 10 and not isa.has("wavefrontsize64")
            read = isa.tables.register("vcc_lo") if is_narrowed else operand.physical
            sources = (
                source.physical for position, source in instruction.operation.physicals if position in readers
            )
            return None if any(read and other and read.units & other.units for other in sources) else index
    return None


def _has_sources(opcode: Opcode, target: Target) -> bool:
    return bool(opcode.ts_flags & VALU and Isa.of(target).sources(opcode))


@instruction_check(_has_sources)
def check_constant_bus(function: Function, instruction: Instruction, report: Report) -> None:
    bus = Bus.of(function.target)
    readers = bus.readers(function, instruction)
    if instruction.opcode.name == "V_WRITELANE_B32":
        readers = [index for index in readers if instruction.operands[index].text != "$m0"]
    else:
        literals = _literals(instruction, bus.isa)
        if literals and _report_literals(instruction, literals, bus.isa, report):
            return
        if not (readers or literals):
            return
        implicit = _implicit_reader(instruction, readers, bus.isa)
        readers = ([] if implicit is None else [implicit]) + sorted(readers + literals)
    if len(readers) > 1 and len(readers) > (width := bus.width(instruction.opcode)):
        names = [f"`{instruction.operands[index].text}`" for index in readers]
        most = "one scalar value" if width == 1 else "two scalar values"
        report.add(
            CONSTANT_BUS,
            (instruction, readers[width]),
            f"`{instruction.opcode.name}` can read {most} on {bus.isa.gpu}, but reads {series(names)}",
            help="copy one of them to a vector register first",
            related=[Related((instruction, i), "also on the constant bus") for i in readers[:width]],
        )


@operation_check(encoded_as(SOP2 | SOPC))
def check_scalar_literals(target: Target, instruction: Instruction, report: Report) -> None:
    isa = Isa.of(target)
    if not any(isinstance(instruction.operands[i], RegisterOperand) for i in isa.sources(instruction.opcode)):
        literals = [
            index for index in _literals(instruction, isa) if index in isa.sources(instruction.opcode)
        ]
        if len(literals) > 1:
            _report_literals(instruction, literals, isa, report)


def _report_literals(instruction: Instruction, literals: list[int], isa: Isa, report: Report) -> bool:
    name, first = instruction.opcode.name, instruction.operands[literals[0]]
    if instruction.opcode.ts_flags & VOP3 and isa.lacks("vop3-literal"):
        index, message = literals[0], f"`{name}` cannot hold the literal `{first.text}` on {isa.gpu}"
    elif len(literals) > 1:
        index, message = literals[1], f"`{name}` can hold one literal, and already has `{first.text}`"
    else:
        return False
    report.add(LITERAL, (instruction, index), message, help="move it to a register first")
    return True
