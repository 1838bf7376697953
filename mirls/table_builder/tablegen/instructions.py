"""What an `Instruction` record says: its operands, constraints, flags and syntax."""

import re
from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

from mirls_backend.tables.model import TablesError

from .records import Dag, Record, Records

# A flag of the tables, and the field that sets it.
_FIELDS = {
    "is_pre_isel": b"isPreISelOpcode",
    "is_pseudo": b"isPseudo",
    "is_meta": b"isMeta",
    "is_return": b"isReturn",
    "is_eh_scope_return": b"isEHScopeReturn",
    "is_call": b"isCall",
    "is_barrier": b"isBarrier",
    "is_terminator": b"isTerminator",
    "is_branch": b"isBranch",
    "is_indirect_branch": b"isIndirectBranch",
    "is_compare": b"isCompare",
    "is_move_immediate": b"isMoveImm",
    "is_move_register": b"isMoveReg",
    "is_bitcast": b"isBitcast",
    "is_select": b"isSelect",
    "has_delay_slot": b"hasDelaySlot",
    "can_fold_as_load": b"canFoldAsLoad",
    "may_load": b"mayLoad",
    "may_store": b"mayStore",
    "may_raise_fp_exception": b"mayRaiseFPException",
    "is_predicable": b"isPredicable",
    "is_not_duplicable": b"isNotDuplicable",
    "has_side_effects": b"hasSideEffects",
    "is_commutable": b"isCommutable",
    "is_convertible_to_three_address": b"isConvertibleToThreeAddress",
    "uses_custom_inserter": b"usesCustomInserter",
    "has_post_isel_hook": b"hasPostISelHook",
    "is_rematerializable": b"isReMaterializable",
    "is_as_cheap_as_a_move": b"isAsCheapAsAMove",
    "has_extra_src_alloc_requirement": b"hasExtraSrcRegAllocReq",
    "has_extra_def_alloc_requirement": b"hasExtraDefRegAllocReq",
    "is_reg_sequence_like": b"isRegSequence",
    "is_extract_subreg_like": b"isExtractSubreg",
    "is_insert_subreg_like": b"isInsertSubreg",
    "is_convergent": b"isConvergent",
    "is_add": b"isAdd",
    "is_trap": b"isTrap",
    "variadic_operands_are_defs": b"variadicOpsAreDefs",
    "is_authenticated": b"isAuthenticated",
}
# The bits of an operand's flags in the tables.
_EARLY_CLOBBER = 2
_MARKS = {"PredicateOp": 4, "OptionalDefOperand": 8, "BranchTargetOperand": 16}
_KINDS_OF_OPERAND = ("DAGOperand", "RegClassByHwMode", "PointerLikeRegClass", "unknown_class")
_PRINTED = re.compile(r"\$\$|\\(.)|\$\{([\w.]*)(?::[^}]*)?\}|\$(\w+)", re.DOTALL)
_VARIANTS = re.compile(r"\\.|\$\{[^}]*\}|\{((?:\\.|\$\{[^}]*\}|[^}])*)\}", re.DOTALL)


class Operand(NamedTuple):
    """One of a machine instruction. An operand in TableGen may be made of several."""

    name: str
    whole: str
    """The name of the operand in TableGen."""
    record: str
    """Such as `simm12`."""
    type: str
    register_class: Record | None
    """A `RegisterClass`, or what stands for one that depends on the subtarget."""
    flags: int
    tied_to: int | None = None
    default: str = ""
    """What it gets where a pattern gives it nothing, as MIR spells that."""


class Instruction:
    def __init__(self, records: Records, name: str, record: Record) -> None:
        self._records, self.name, self.record = records, name, record
        self.operands: list[Operand] = []
        self._positions: dict[str, int] = {}
        bits = record.set_bits()
        self.flags = {flag for flag, field in _FIELDS.items() if field in bits}
        self.has_named_operands = b"UseNamedOperandTable" in bits
        self._add_all(record.dag("OutOperandList"))
        self.num_defs = len(self.operands)
        self._add_all(record.dag("InOperandList"))
        if b"isUnpredicable" in bits:
            self.flags.discard("is_predicable")
        for constraint in filter(None, map(str.strip, record.text("Constraints").split(","))):
            self._constrain(constraint)

    def is_left_open(self, flag: str) -> bool:
        """Whether TableGen would infer it from the patterns."""
        return not self.record.raw(_FIELDS[flag].decode())

    def _error(self, problem: str) -> TablesError:
        file, line = self.record.place
        return TablesError(f"{file}:{line}: in `{self.name}`, {problem}")

    def _add_all(self, listed: Dag) -> None:
        for operand in listed.arguments:
            if operand.head == "variable_ops":
                self.flags.add("is_variadic")
                continue
            self._positions[operand.name] = len(self.operands)
            for (alias, part), default in zip(self._parts(operand), self._defaults(operand), strict=False):
                self._positions.setdefault(alias, len(self.operands))
                self._positions.setdefault(part.name, len(self.operands))
                self.operands.append(part._replace(default=default) if default else part)

    def _record(self, operand: Dag, *, is_whole: bool = False) -> Record:
        """TableGen lets a part of an operand be any record."""
        record = self._records.by_name.get(operand.head)
        if record is None or (is_whole and record.classes.isdisjoint(_KINDS_OF_OPERAND)):
            raise self._error(f"`{operand.head}` is not a kind of operand")
        return record

    def _defaults(self, operand: Dag) -> Iterator[str]:
        """For each of its parts, and then without end."""
        record = self._record(operand)
        for given in record.dag("DefaultOps").arguments if "OperandWithDefaultOps" in record.classes else ():
            # As in `(i32 0)`, a value may come with its type.
            value = (given.arguments[0] if len(given.arguments) == 1 else given).head
            named = self._records.by_name.get(value)
            if value == "zero_reg" or (named and "Register" in named.classes):
                yield "$noreg" if value == "zero_reg" else f"${value.lower()}"
            else:
                yield value if value.lstrip("-").isdecimal() else ""
        yield from repeat("")

    def _parts(self, operand: Dag) -> Iterator[tuple[str, Operand]]:
        """Each with the name that a constraint may give it."""
        record = self._record(operand, is_whole=True)
        marks = sum(bit for name, bit in _MARKS.items() if name in record.classes)
        if "PredicateOp" in record.classes:
            self.flags.add("is_predicable")
        elif "OptionalDefOperand" in record.classes:
            self.flags.add("has_optional_def")
        type = record.text("OperandType") or (
            "OPERAND_REGISTER"
            if record.classes & {"RegisterClass", "RegClassByHwMode"}
            else "OPERAND_UNKNOWN"
        )
        parts = record.dag("MIOperandInfo").arguments if "Operand" in record.classes else ()
        if not parts:
            yield (
                operand.name,
                Operand(operand.name, operand.name, operand.head, type, self._class_of(record), marks),
            )
        for place, part in enumerate(parts):
            alias = f"{operand.name}.{part.name or place}"
            given = operand.arguments[place].name if place < len(operand.arguments) else ""
            name = given or (alias if len(parts) > 1 else operand.name)
            yield (
                alias,
                Operand(name, operand.name, part.head, type, self._class_of(self._record(part)), marks),
            )

    def _class_of(self, record: Record) -> Record | None:
        if "RegisterOperand" in record.classes:
            record = self._record(Dag(record.raw("RegClass")))
        return (
            record if record.classes & {"RegisterClass", "RegClassByHwMode", "PointerLikeRegClass"} else None
        )

    def _constrain(self, constraint: str) -> None:
        names = re.findall(r"\$([\w.]+)", constraint)
        if unknown := [name for name in names if name not in self._positions]:
            raise self._error(f"a constraint names `${unknown[0]}`, which is no operand")
        places = sorted(self._positions[name] for name in names)
        if constraint.startswith("@earlyclobber") and len(places) == 1:
            operand = self.operands[places[0]]
            self.operands[places[0]] = operand._replace(flags=operand.flags | _EARLY_CLOBBER)
        elif "=" in constraint and len(places) == 2:
            self.operands[places[1]] = self.operands[places[1]]._replace(tied_to=places[0])
        else:
            raise self._error(f"`{constraint}` is not a constraint")

    def syntax(self) -> str:
        """In the first dialect, with `{name}` for an operand."""
        text = _VARIANTS.sub(
            lambda found: found[0] if found[1] is None else found[1].partition("|")[0],
            self.record.text("AsmString"),
        )
        return " ".join(_PRINTED.sub(_printed, text).split())

    def numbered(self, syntax: str) -> str | None:
        """With `{N}` for operand N. None if C++ prints several operands as one."""
        places = {operand.name: str(place) for place, operand in enumerate(self.operands)}
        names = re.findall(r"\{([\w.]+)\}", syntax)
        if not syntax or not all(name in places for name in names):
            return None
        return re.sub(r"(?<=\{)[\w.]+(?=\})", lambda name: places[name[0]], syntax)

    def encoded_bits(self, place: int) -> int:
        """How many bits of an operand are in the encoding; 0 if that is not plain."""
        name = re.escape(self.operands[place].name)
        return len(set(re.findall(rf" {name}\{{\d+\}}", self.record.raw("Inst"))))


def _printed(found: re.Match[str]) -> str:
    name = found[2] or found[3]
    return f"{{{name}}}" if name else "$" if found[0] == "$$" else found[1] or ""


def mnemonic_in(syntax: str) -> str:
    return re.split(r"[ (]|\{[\w.]+\}", syntax, maxsplit=1)[0]


def read_instructions(records: Records) -> dict[str, Instruction]:
    """A target may have its own version of an instruction that all share."""
    found = {record.name: record for record in records.of("Instruction")}
    for record in records.of("TargetSpecializedStandardPseudoInstruction"):
        found[record.raw("Instruction")] = found.pop(record.name)
    return {name: Instruction(records, name, record) for name, record in found.items()}
