"""The words in which the type rules of generic opcodes are written. A demand that fails ends the check."""

from collections import Counter
from collections.abc import Callable
from typing import NoReturn, TypeVar

from mirls_backend.facets.generic_types import GenericTypes
from mirls_backend.model import Function, Immediate, Instruction, LowLevelType, Operand, RegisterOperand
from mirls_backend.model.rule import Rule

GENERIC_TYPE = Rule(
    "generic-type",
    "error",
    "The types of a generic instruction's registers do not suit its opcode, or each other.",
    """
    Each `G_` opcode has its own type rules: `G_ADD` has one type throughout, an extension must widen,
    `G_BUILD_VECTOR` takes one scalar for each lane, and so on. Since LLVM 23, `s32` goes with both `i32`
    and `f32`. On AArch64 and AMDGPU those two do not go with each other, and `G_BITCAST` converts them.
    """,
    """
    %0:_(s32) = G_IMPLICIT_DEF
    %1:_(s64) = G_IMPLICIT_DEF
    %2:_(s64) = G_ADD %0, %1
    """,
    "-mtriple=aarch64",
)
GENERIC_OPERAND = Rule(
    "generic-operand",
    "error",
    "An operand of a generic instruction is of the wrong kind, or out of range.",
    """
    Generic instructions compute on typed virtual registers only. A constant comes from `G_CONSTANT`,
    and a physical register through a `COPY`. Sizes, offsets and flags are plain immediates.
    """,
    """
    %0:_(s32) = G_IMPLICIT_DEF
    %1:_(s32) = G_ADD %0, 1
    """,
    "-mtriple=aarch64",
)
GENERIC_MEMORY = Rule(
    "generic-memory",
    "error",
    "A generic load, store or copy lacks its memory operand, or disagrees with it.",
    "The memory operand after `::` is where a generic access gets its size, ordering and address space.",
    """
    %0:_(p0) = G_IMPLICIT_DEF
    %1:_(s32) = G_LOAD %0
    """,
    "-mtriple=aarch64",
)

_SHAPES: dict[str, Callable[[LowLevelType], bool]] = {
    "a scalar": lambda type: type.is_scalar,
    "a pointer": lambda type: type.is_pointer,
    "a vector": lambda type: type.is_vector,
    "a scalable vector": lambda type: type.is_scalable,
    "a scalar or pointer": lambda type: not type.is_vector,
    "a scalar or vector": lambda type: not type.is_pointer,
    "a pointer or a vector of pointers": lambda type: type.address_space is not None,
    "a scalar or a vector of scalars": lambda type: type.address_space is None,
}
SCALAR, POINTER, VECTOR, SCALABLE, NOT_VECTOR, NOT_POINTER, POINTERS, SCALARS = _SHAPES

Kind = TypeVar("Kind", bound=Operand)


class UnmetRequirement(Exception):
    def __init__(self, rule: Rule, index: int | None, message: str, other: int | None = None) -> None:
        self.rule = rule
        self.index = index
        """The operand at fault, or memory operand for `GENERIC_MEMORY`; None for the whole instruction."""
        self.message = message
        self.other = other
        """An operand whose type is the other half of the story."""


def same_size(first: LowLevelType, second: LowLevelType, times: int = 1) -> bool:
    """Whether `first` is as large as `times` of `second`."""
    return first.bits == second.bits * times and first.is_scalable == second.is_scalable


class TypeRequirements:
    """One generic instruction. `it[i]` is the type of operand i, which must have one."""

    __slots__ = ("function", "instruction", "name", "opcode", "operands", "virtuals")

    def __init__(self, function: Function, instruction: Instruction) -> None:
        self.function = function
        self.instruction = instruction
        self.opcode = instruction.opcode
        self.name = instruction.opcode.name
        self.operands = instruction.operands
        self.virtuals = function.virtuals

    def __getitem__(self, index: int) -> LowLevelType:
        operand = self.operands[index]
        if isinstance(operand, RegisterOperand) and operand.virtual:
            return self.virtuals[operand.virtual].type or self.fail(
                index, f"`{self.name}` needs a type for `{operand.text}`, such as `(s32)` where it is defined"
            )
        hint = "; make the value with `G_CONSTANT`" if isinstance(operand, Immediate) else ""
        message = f"`{self.name}` needs a virtual register here, not `{operand.text}`{hint}"
        raise UnmetRequirement(GENERIC_OPERAND, index, message)

    @property
    def llvm_version(self) -> int:
        return self.function.target.tables.llvm_version

    def fail(
        self, index: int | None, message: str, rule: Rule = GENERIC_TYPE, other: int | None = None
    ) -> NoReturn:
        raise UnmetRequirement(rule, index, message, other)

    def shown(self, index: int) -> str:
        return f"`{self.operands[index].text}` is `{self[index]}`"

    def shape(self, index: int, shape: str) -> LowLevelType:
        type = self[index]
        if not _SHAPES[shape](type):
            self.fail(index, f"`{self.name}` needs {shape} here, but {self.shown(index)}")
        return type

    def relation(self, holds: object, index: int, other: int, what: str) -> None:
        """`what` follows the opcode in the message: "must widen its input"."""
        if not holds:
            self.fail(
                index, f"`{self.name}` {what}, but {self.shown(index)} and {self.shown(other)}", other=other
            )

    def same_lanes(self, index: int, other: int) -> None:
        first, second = self[index], self[other]
        holds = first.lanes == second.lanes and first.is_scalable == second.is_scalable
        self.relation(holds, index, other, "keeps the number of lanes")

    def agree(self, first: LowLevelType, second: LowLevelType) -> bool:
        return first == second or GenericTypes.of(self.function.target).agree(first, second)

    def same_type(self, indices: range | list[int]) -> LowLevelType:
        """Each must agree with the first. The odd one out is blamed."""
        types = []
        for index in indices:
            types.append(self[index])
        if types.count(types[0]) != len(types) and not all(self.agree(types[0], type) for type in types):
            usual = Counter(types).most_common(1)[0][0]
            if all(self.agree(usual, type) for type in types):
                usual = types[0]
            odd = next(i for i, type in zip(indices, types, strict=True) if not self.agree(usual, type))
            self.relation(False, odd, indices[types.index(usual)], "needs one type for both")
        return types[0]

    def same_input_type(self) -> LowLevelType:
        """Of a list of inputs. llc overlooks one that is no register, so that is left to a warning."""
        inputs = range(1, len(self.operands))
        return self.same_type(
            [index for index in inputs if isinstance(self.operands[index], RegisterOperand)]
        )

    def operand(self, index: int, kind: type[Kind]) -> Kind:
        if index >= len(self.operands):
            self.fail(None, f"`{self.name}` needs {kind.noun} as operand {index}", GENERIC_OPERAND)
        operand = self.operands[index]
        if not isinstance(operand, kind):
            message = f"`{self.name}` needs {kind.noun} here, but `{operand.text}` is {operand.noun}"
            self.fail(index, message, GENERIC_OPERAND)
        return operand

    def number(self, index: int, what: str, low: int, high: int | None = None) -> int:
        value = self.operand(index, Immediate).value
        if value < low or (high is not None and value > high):
            allowed = f"at least {low}" if high is None else f"from {low} to {high}"
            self.fail(index, f"the {what} of `{self.name}` must be {allowed}", GENERIC_OPERAND)
        return value


TypeRule = Callable[[TypeRequirements], object]


class TypeRules(dict[str, TypeRule]):
    """A family of rules, by opcode."""

    def of(self, *opcodes: str) -> Callable[[TypeRule], TypeRule]:
        def add(rule: TypeRule) -> TypeRule:
            self.update(dict.fromkeys(opcodes, rule))
            return rule

        return add
