"""Fixes for a generic instruction whose types do not suit it. Each is a guess that its type rule accepts."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from mirls_backend.checks.generic._repairs.conversions import (
    conversions,
    converted_inputs,
    has_room_before,
    other_opcode,
    retyped_results,
)
from mirls_backend.checks.generic.memory import address_space
from mirls_backend.checks.generic.requirements import TypeRequirements, UnmetRequirement
from mirls_backend.facets.generic_types import GenericTypes
from mirls_backend.model import (
    FloatImmediate,
    Function,
    Immediate,
    Instruction,
    LowLevelType,
    RegisterOperand,
    TypedImmediate,
)
from mirls_backend.model.changes import Convert, Replace
from mirls_backend.model.findings import Fix

_CASTS = (
    *("G_ANYEXT", "G_SEXT", "G_ZEXT", "G_TRUNC", "G_FPEXT", "G_FPTRUNC"),
    *("G_BITCAST", "G_PTRTOINT", "G_INTTOPTR", "G_ADDRSPACE_CAST"),
)
_JOINS = ("G_MERGE_VALUES", "G_BUILD_VECTOR", "G_CONCAT_VECTORS", "G_BUILD_VECTOR_TRUNC")
_RELATIVES = {
    **dict.fromkeys(_JOINS, _JOINS),
    "G_ADD": ("G_PTR_ADD",),
    "G_PTR_ADD": ("G_ADD",),
} | dict.fromkeys(("G_SEXTLOAD", "G_ZEXTLOAD"), ("G_LOAD",))
_MOST_OPERANDS = 256


class _Trial(TypeRequirements):
    """The instruction with another opcode, or with other types at some operands."""

    __slots__ = ("_types",)

    def __init__(self, it: TypeRequirements, name: str, types: Mapping[int, LowLevelType]) -> None:
        super().__init__(it.function, it.instruction)
        self.name, self.opcode = name, it.function.target.tables.opcode(name) or it.opcode
        self._types = types

    def __getitem__(self, index: int) -> LowLevelType:
        return self._types.get(index) or super().__getitem__(index)


class Repairs:
    """`check` holds an instruction to all its type rules."""

    def __init__(
        self, function: Function, instruction: Instruction, check: Callable[[TypeRequirements], None]
    ) -> None:
        self._it = TypeRequirements(function, instruction)
        self._function, self._instruction, self._check = function, instruction, check
        self._results: dict[int, LowLevelType] = {}
        self._inputs: dict[int, LowLevelType] = {}
        for index, operand in enumerate(instruction.operands):
            if isinstance(operand, RegisterOperand) and (type := function.type_of(operand)):
                (self._results if operand.is_def else self._inputs)[index] = type

    def fixes(self, blamed: int | None) -> Iterator[Fix]:
        """Those that change the operand at fault come first."""
        if self._function.is_selected or len(self._instruction.operands) > _MOST_OPERANDS:
            return
        if self._it.name in _CASTS:
            yield from self._other_casts()
            return
        yield from self._other_opcodes()
        of_results, of_inputs = [*self._result_types()], [*self._input_conversions(), *self._constants()]
        yield from of_inputs + of_results if blamed in self._inputs else of_results + of_inputs

    def _holds(self, types: Mapping[int, LowLevelType], name: str = "") -> bool:
        try:
            self._check(_Trial(self._it, name or self._it.name, types))
        except UnmetRequirement:
            return False
        return True

    def _other_casts(self) -> Iterator[Fix]:
        result, source = self._results.get(0), self._inputs.get(1)
        if result and source and self._it.agree(result, source):
            yield other_opcode(self._instruction, "COPY")
        elif result and source:
            opcodes = conversions(self._instruction, source, result)
            yield from (other_opcode(self._instruction, name) for name in opcodes if self._holds({}, name))
            with_lanes = source._replace(element_bits=result.element_bits, address_space=result.address_space)
            if self._holds({0: with_lanes}):
                yield retyped_results(self._instruction, [0], with_lanes)

    def _other_opcodes(self) -> Iterator[Fix]:
        for name in _RELATIVES.get(self._it.name, ()):
            if self._holds({}, name) and self._fills_result(name):
                yield other_opcode(self._instruction, name)

    def _fills_result(self, name: str) -> bool:
        """llc's verifier lets more through than these two opcodes mean."""
        result, part = self._results.get(0), self._inputs.get(1)
        if not (result and part) or name not in ("G_BUILD_VECTOR_TRUNC", "G_CONCAT_VECTORS"):
            return True
        return result.element == part.element if part.is_vector else result.lanes == len(self._inputs)

    def _result_types(self) -> Iterator[Fix]:
        for indices in _alike(self._results):
            wanted = self._first_that_holds(indices, self._types_for_result(self._results[indices[0]]))
            if wanted:
                yield retyped_results(self._instruction, indices, wanted)
                return

    def _input_conversions(self) -> Iterator[Fix]:
        """Of two inputs that differ, either may be converted. Widening loses nothing, so it comes first."""
        found: list[tuple[list[int], LowLevelType, LowLevelType]] = []
        for indices in _alike(self._inputs):
            own, is_alone = self._inputs[indices[0]], len(indices) == 1
            reachable = (
                each
                for each in self._types_for_input(own)
                if conversions(self._instruction, own, each) and (is_alone or each.lanes == own.lanes)
            )
            if (is_alone or not found) and (wanted := self._first_that_holds(indices, reachable)):
                found.append((indices, own, wanted))
        for indices, own, wanted in sorted(found, key=lambda each: each[2].bits < each[1].bits):
            yield from converted_inputs(self._instruction, indices, own, wanted)

    def _constants(self) -> Iterator[Fix]:
        """For a number where a register belongs, and a constant of the wrong width."""
        instruction, described = self._instruction, self._instruction.opcode.operands
        for index, operand in enumerate(instruction.operands[: len(described)]):
            if isinstance(operand, TypedImmediate) and self._it.name == "G_CONSTANT" and self._results:
                bits = self._results[0].bits
                if not self._results[0].is_vector and -(1 << bits - 1) <= operand.value < 1 << bits:
                    new = f"i{bits} {operand.value}"
                    yield Fix("constant-type", f"Change to `{new}`", (Replace((instruction, index), new),))
            elif type(operand) is Immediate and described[index].kind == "generic":
                scalars = (each for each in self._types_for_input(LowLevelType(0)) if each.is_scalar)
                fitting = (each for each in scalars if operand.value.bit_length() <= each.bits > 1)
                if has_room_before(instruction) and (wanted := self._first_that_holds([index], fitting)):
                    change = Convert(instruction, [index], "G_CONSTANT", wanted)
                    yield Fix("insert-conversion", f"Make {operand.value} with `G_CONSTANT`", (change,))

    def _first_that_holds(self, indices: list[int], types: Iterable[LowLevelType]) -> LowLevelType | None:
        """A pointer is taken only where a scalar of its size will not do."""
        for type in dict.fromkeys(types):
            if self._holds(dict.fromkeys(indices, type)):
                scalar = type._replace(address_space=None)
                is_guessed = type not in (*self._results.values(), *self._inputs.values())
                if not (type.is_pointer and is_guessed and self._holds(dict.fromkeys(indices, scalar))):
                    return type
        return None

    def _types_for_result(self, own: LowLevelType) -> Iterator[LowLevelType]:
        inputs, count = [*self._inputs.values()], len(self._inputs)
        for access in self._instruction.memory_operands[:1]:
            # The address says nothing of what is there.
            yield from filter(None, (access.type, *inputs[1:]))
            return
        if self._it.name in _JOINS and inputs:
            part = inputs[0]
            lanes = count * (part.lanes or 1)
            yield (
                LowLevelType(part.bits * count) if self._it.name == "G_MERGE_VALUES" else _vector(part, lanes)
            )
            return
        if self._it.name == "G_UNMERGE_VALUES" and inputs:
            whole, parts = inputs[0], len(self._results)
            is_by_lanes = whole.is_vector and whole.lanes % parts == 0
            yield (
                _vector(whole, whole.lanes // parts)
                if is_by_lanes
                else LowLevelType(whole.bits // parts or 1)
            )
            return
        for operand in self._instruction.operands:
            if isinstance(operand, TypedImmediate | FloatImmediate):
                yield LowLevelType(operand.bits)
        if "CMP" in self._it.name:
            yield from (each._replace(element_bits=own.element_bits, address_space=None) for each in inputs)
        yield from (type for each in inputs for type in (each, each.element))
        yield self._pointer()

    def _types_for_input(self, own: LowLevelType) -> Iterator[LowLevelType]:
        target, others = self._function.target, [*self._results.values(), *self._inputs.values()]
        if self._it.name == "G_MERGE_VALUES" and self._results and self._inputs:
            yield LowLevelType(others[0].bits // len(self._inputs) or 1)
        yield from filter(None, (access.type for access in self._instruction.memory_operands[:1]))
        yield self._pointer()
        yield from (*others, *(each.element for each in others))
        for pointer in (each for each in others if each.address_space is not None):
            bits = target.tables.index_bits(pointer.address_space or 0)
            yield pointer._replace(element_bits=bits, address_space=None)
        yield LowLevelType(GenericTypes.of(target).vector_index_bits())
        yield own._replace(address_space=None)

    def _pointer(self) -> LowLevelType:
        accesses = self._instruction.memory_operands
        space = (address_space(accesses[0], self._function) if accesses else 0) or 0
        return LowLevelType(self._function.target.tables.pointer_bits(space), space)


def _alike(types: Mapping[int, LowLevelType]) -> list[list[int]]:
    """What to change together: each operand alone, the last first, and then all that share a type."""
    groups: dict[LowLevelType, list[int]] = {}
    for index, type in types.items():
        groups.setdefault(type, []).append(index)
    return [[index] for index in reversed([*types])] + [group for group in groups.values() if len(group) > 1]


def _vector(of: LowLevelType, lanes: int) -> LowLevelType:
    return of._replace(lanes=lanes) if lanes > 1 or of.is_scalable else of.element
