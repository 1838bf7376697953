"""Turns a pseudo into what LLVM makes of it after register allocation."""

from collections.abc import Callable, Iterator

from mirls_backend.analyses.memory import Location
from mirls_backend.analyses.special_registers import has_prologue
from mirls_backend.facets.moves import Step
from mirls_backend.model import Function, Immediate, Instruction, Operand, RegisterOperand, analysis
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import Offer, Refusal, action, attempt, conditions
from mirls_backend.rewrites.operations import (
    NO_REGISTER,
    build_beside,
    build_like,
    define,
    explicit_operands,
    opcode_named,
    use,
    without_kill,
)
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import mentions
from mirls_backend.tables import Register
from mirls_backend.targets.systemz.addresses import addresses_of
from mirls_backend.targets.systemz.move_opcodes import HALVES, MIXED_WORD_CHOICES, WORD_CHOICES, is_high_word
from mirls_backend.targets.systemz.moves import halves, word_move
from mirls_backend.targets.systemz.rewrites.places import opcode_reaching, place_at

_NOT_COMPUTED = 0xFFFFFFFF
_ELF_SAVE_AREA = 160
_XPLINK_SAVE_AREA_AND_BIAS = 128 + 2048
_STACK_GUARD_OFFSET = 40
"""From the thread pointer."""


@action("expand-pseudo", "Replaces a pseudo with the real instructions that it stands for.")
def expand_pseudo(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    name = instruction.opcode.name
    expand = _fold_pseudo if name.endswith("_MemFoldPseudo") else _EXPANSIONS.get(name)
    if expand:
        yield attempt(f"Expand {name}", _plan, function, instruction, expand)


def _plan(
    function: Function, pseudo: Instruction, expand: Callable[[Function, Instruction], list[Step]]
) -> Rewrite:
    conditions.not_bundled(pseudo)
    steps = expand(function, pseudo)
    if len(steps) > 1:
        conditions.only_location_attached(pseudo)
    memory = pseudo.memory_operands if pseudo.opcode.name in HALVES else ()
    operations = [build_beside(function, pseudo, name, operands, memory) for name, operands in steps[:-1]]
    operations.append(build_like(pseudo, opcode_named(function, steps[-1][0]), steps[-1][1]))
    names = list(dict.fromkeys(name for name, _ in steps))
    listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    rewrite = Rewrite(function, f"Expand {pseudo.opcode.name} to {listed}")
    for operation in operations:
        conditions.available(function, operation, pseudo)
        conditions.registers_fit(operation, rewrite)
    rewrite.replace(pseudo, *operations)
    return rewrite


def _allocated(pseudo: Instruction, index: int) -> tuple[RegisterOperand, Register]:
    operand, wanted = pseudo.register(index), pseudo.opcode.operands[index].register_class
    if operand is None or operand.physical is None:
        raise Unsafe(f"the expansion depends on the register that `{pseudo.operands[index].text}` is given")
    if wanted and not wanted.contains(operand.physical):
        raise Unsafe(f"{line_of(pseudo)} has an error")
    return operand, operand.physical


def _place(function: Function, pseudo: Instruction) -> Location:
    place = place_at(function, pseudo, addresses_of(pseudo.opcode)[0])
    if place is None:
        raise Unsafe(f"the displacement on {line_of(pseudo)} is not a number")
    return place


def _pair(function: Function, pseudo: Instruction) -> list[Step]:
    (operand, pair), place = _allocated(pseudo, 0), _place(function, pseudo)
    parts = list(zip(halves(pair), (0, 8), strict=True))
    if operand.is_def:
        in_address = [
            any(o.reads and not o.is_implicit for _, o in mentions(pseudo, use(h))) for h, _ in parts
        ]
        if all(in_address):
            raise Unsafe(
                f"both halves of `{operand.text}` are in the address, so either load would change it"
            )
        parts = parts[::-1] if in_address[0] else parts
    steps: list[Step] = []
    for half, offset in parts:
        name = opcode_reaching(function, place, HALVES[pseudo.opcode.name], offset).name
        operands: list[Operand] = [*place.operands(offset), pseudo.operands[3]]
        if operand.is_def:
            operands.insert(0, define(half, *operand.flags & {"dead"}))
        else:
            # One half may be undefined, which a use of the whole pair excuses.
            flags = operand.flags & {"killed", "undef"}
            operands = [use(half, *flags), *operands, use(pair, *flags, is_implicit=True)]
        steps.append((name, operands if steps else list(map(without_kill, operands))))
    return steps


def _one_word(function: Function, pseudo: Instruction) -> list[Step]:
    choice, operands = WORD_CHOICES[pseudo.opcode.name], explicit_operands(pseudo)
    name = choice.high if is_high_word(_allocated(pseudo, 0)[1]) else choice.low
    if addresses_of(pseudo.opcode):
        name = opcode_reaching(function, _place(function, pseudo), name).name
    if name == "IIHF" and (value := pseudo.immediate(1)) is not None:
        operands[1] = Immediate(value & 0xFFFFFFFF)
    return [(name, operands)]


def _zero_extension(function: Function, pseudo: Instruction) -> list[Step]:
    name = pseudo.opcode.name.removesuffix("Mux")
    return [word_move(_allocated(pseudo, 0)[0], _allocated(pseudo, 1)[0], name, 8 if name == "LLCR" else 16)]


def _rotation(function: Function, pseudo: Instruction) -> list[Step]:
    words = "".join("H" if is_high_word(_allocated(pseudo, index)[1]) else "L" for index in (0, 2))
    operands, rotation = explicit_operands(pseudo), pseudo.immediate(5)
    if rotation is None:
        raise Unsafe(f"the rotation on {line_of(pseudo)} is not a number")
    return [(f"RISB{words}", [*operands[:5], Immediate(rotation ^ (32 if words[0] != words[1] else 0))])]


def _addition(function: Function, pseudo: Instruction) -> list[Step]:
    (result, sum_register), (source, source_register) = _allocated(pseudo, 0), _allocated(pseudo, 1)
    if not is_high_word(sum_register) and not is_high_word(source_register):
        return [("AHIK", explicit_operands(pseudo))]
    name = "AIH" if is_high_word(sum_register) else "AHI"
    if result.is_same(source):
        return [(name, explicit_operands(pseudo))]
    return [
        word_move(define(sum_register), source, "LR"),
        (name, [result, use(sum_register), pseudo.operands[2]]),
    ]


def _selection(function: Function, pseudo: Instruction) -> list[Step]:
    words = {is_high_word(_allocated(pseudo, index)[1]) for index in range(3)}
    if len(words) > 1:
        raise Unsafe("no instruction selects between a low and a high word: that takes a branch")
    return [(MIXED_WORD_CHOICES[pseudo.opcode.name][words.pop()], explicit_operands(pseudo))]


def _fold_pseudo(function: Function, pseudo: Instruction) -> list[Step]:
    twin = function.target.tables.related(pseudo.opcode, "target-memory")
    if twin is None:
        raise Unsafe(f"`{pseudo.opcode.name}` has no real form")
    return [(opcode_reaching(function, _place(function, pseudo), twin.name).name, explicit_operands(pseudo))]


def _dynamic_area(function: Function, pseudo: Instruction) -> list[Step]:
    place = _place(function, pseudo)
    is_xplink = function.target.tables.os == "zos"
    if is_xplink and not has_prologue(function):
        raise Unsafe("`maxCallFrameSize` is not final until the frame is laid out")
    offset = _call_frame_size(function) + (_XPLINK_SAVE_AREA_AND_BIAS if is_xplink else _ELF_SAVE_AREA)
    name = opcode_reaching(function, place, "LA", offset).name
    return [(name, [pseudo.operands[0], *place.operands(offset), pseudo.operands[3]])]


def _call_frame_size(function: Function) -> int:
    size = function.frame.info.get("maxCallFrameSize", _NOT_COMPUTED)
    conditions.no_errors(function)
    if call := _uncounted_call(function):
        raise Unsafe(f"`maxCallFrameSize` does not yet count the call on {line_of(call)}")
    return 0 if size == _NOT_COMPUTED else int(size)


@analysis
def _uncounted_call(function: Function) -> Instruction | None:
    is_computed = function.frame.info.get("maxCallFrameSize", _NOT_COMPUTED) != _NOT_COMPUTED
    for instruction in function.instructions():
        if instruction.opcode.name == "ADJCALLSTACKDOWN" or (instruction.opcode.is_call and not is_computed):
            return instruction
    return None


def _stack_guard(function: Function, pseudo: Instruction) -> list[Step]:
    (result, whole), tables = _allocated(pseudo, 0), function.target.tables
    if tables.os == "zos" or "subreg_l32" not in whole.subregisters:
        raise Unsafe("the guard is not at the thread pointer here")
    word = whole.subregisters["subreg_l32"]
    return [
        ("EAR", [define(word), use(tables.register("a0")), define(whole, is_implicit=True)]),
        ("SLLG", [define(whole), use(whole), NO_REGISTER, Immediate(32)]),
        ("EAR", [define(word), use(tables.register("a1"))]),
        ("LG", [result, use(whole), Immediate(_STACK_GUARD_OFFSET), NO_REGISTER]),
    ]


_EXPANSIONS: dict[str, Callable[[Function, Instruction], list[Step]]] = {
    **dict.fromkeys(HALVES, _pair),
    **dict.fromkeys(WORD_CHOICES, _one_word),
    **dict.fromkeys(("LLCRMux", "LLHRMux"), _zero_extension),
    **dict.fromkeys(("LOCRMux", "SELRMux"), _selection),
    "RISBMux": _rotation,
    "AHIMuxK": _addition,
    "ADJDYNALLOC": _dynamic_area,
    "LOAD_STACK_GUARD": _stack_guard,
}
