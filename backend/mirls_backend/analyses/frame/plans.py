"""What running an instruction takes, worked out once for each template."""

from functools import lru_cache, reduce
from operator import and_
from typing import Final

from mirls_backend.analyses.frame.registers import STACK_POINTER, Followed
from mirls_backend.analyses.live_registers import masks_of
from mirls_backend.facets.frame_code import Operands
from mirls_backend.facets.frame_steps import Assign, Leave, Step, Steps, Transfer
from mirls_backend.model import Instruction, Template
from mirls_backend.tables import Register

_MOST_PLANS = 50_000
_OUTLINED = "OUTLINED_FUNCTION"
_UNPLACED_STORE = Transfer(True, None, None, None)


class Plan:
    def __init__(self, instruction: Instruction, followed: Followed, *, is_sound: bool = True) -> None:
        operation, opcode, code = instruction.operation, instruction.opcode, followed.code
        is_idle = opcode.is_meta or opcode.is_debug or opcode.name == "BUNDLE"
        is_idle = is_idle or (is_sound and code.is_idle(Operands(instruction)))
        self.is_outlined: Final = opcode.is_call and _OUTLINED in Operands(instruction).symbol
        """It goes to code that has been cut out of the function, and may do whatever that did."""
        steps = code.steps(instruction) if is_sound and not (is_idle or self.is_outlined) else ()
        self._followed = followed
        self.is_sound: Final = is_sound
        self.is_understood: Final = bool(steps)
        may_hide_store = self.is_outlined or (opcode.may_store and not (opcode.is_call or is_idle))
        if may_hide_store and not any(type(step) is Transfer and step.is_store for step in steps):
            steps = (*steps, _UNPLACED_STORE)
        self.steps: Final = tuple(part for step in steps for part in _split(step, followed))
        self.is_call: Final = opcode.is_call and not opcode.is_return
        self.is_directive: Final = opcode.name == "CFI_INSTRUCTION"
        self.is_idle: Final = is_idle
        self.condition: Final = code.condition(instruction) if is_sound and not opcode.is_branch else None
        self.sets_flags: Final = any(
            each.is_def and each.text[1:] == code.flags for _, each in operation.physicals
        )

        written = set() if is_idle or opcode.is_return else _written(instruction, self.steps, followed)
        self.sets_stack_pointer: Final = STACK_POINTER in written and not (
            (opcode.is_call and not self.is_outlined) or instruction.is_inline_asm
        )
        """In a way that no step tells."""
        self.writes: Final = tuple(written - {STACK_POINTER})
        """The places of the registers that get a value that no step tells."""
        self.exports: Final = _exported(instruction, steps, followed)
        """The callee-saved registers that it may save in a way that is not followed."""
        is_special = opcode.is_call or opcode.is_return or opcode.may_load or instruction.is_inline_asm
        has_work = (
            self.steps or self.exports or self.is_directive or self.sets_stack_pointer or self.condition
        )
        self.is_plain: Final = is_sound and not (is_special or has_work)
        """It only `writes`."""

    def may_write(self, register: Register) -> bool:
        targets = filter(None, map(_target_of, self.steps))
        return self._followed.places[register] in self.writes or any(
            each is register or each.units & register.units for each in targets
        )

    @property
    def stack_movement(self) -> int | None:
        """How far it moves the stack pointer, if that is a constant; 0 if it leaves it alone."""
        moves = [step for step in self.steps if _target_of(step) is self._followed.code.stack_pointer]
        if self.sets_stack_pointer or moves[1:]:
            return None
        match moves:
            case []:
                return 0
            case [Assign(target, total)] if total.base is target and not (total.other or total.scaled):
                return total.offset
        return None


class Plans(dict[Template, Plan]):
    def __init__(self, followed: Followed) -> None:
        self._followed = followed

    def of(self, instruction: Instruction) -> Plan:
        template = instruction.operation.template
        plan = self.get(template)
        if plan is None:
            if len(self) > _MOST_PLANS:
                self.clear()
            plan = self[template] = Plan(instruction, self._followed)
        return plan


plans_for = lru_cache(maxsize=64)(Plans)


def _split(step: Step, followed: Followed) -> Steps:
    """Transfers and returns name only followed registers. A transfer of several is made one for each."""
    if type(step) is Leave and step.link not in followed.places:
        # A return through a register of the wrong class, which is an error of its own.
        return ()
    if type(step) is not Transfer or step.register is None or step.register in followed.places:
        return (step,)
    parts = followed.inside(step.register)
    if len(parts) != len(followed.overlapping(step.register)) or not (parts and step.address and step.size):
        return (step._replace(register=None),)
    size, start = step.size // len(parts), step.address
    shifts = (n * size for n in range(len(parts)))
    addresses = (
        start._replace(scaled=start.scaled + n) if step.is_scalable else start.plus(n) for n in shifts
    )
    return [
        step._replace(register=part, address=address, size=size)
        for part, address in zip(parts, addresses, strict=True)
    ]


def _target_of(step: Step) -> Register | None:
    if isinstance(step, Transfer):
        return None if step.is_store else step.register
    return None if isinstance(step, Leave) else step.target


def _written(instruction: Instruction, steps: Steps, followed: Followed) -> set[int]:
    definitions = [each for _, each in instruction.operation.physicals if each.is_def and each.physical]
    told = {place for each in map(_target_of, steps) if each for place in followed.overlapping(each)}
    explicit = 0
    for each in definitions:
        explicit |= each.physical.units if each.physical and not each.is_implicit else 0
    written: set[int] = set()
    for each in definitions:
        # One that holds a result only keeps the rest of that register alive.
        if each.physical and not (each.is_implicit and each.physical.units & explicit):
            written.update(followed.overlapping(each.physical))
    if instruction.opcode.is_call and (masks := masks_of(instruction.operation)):
        written.update(followed.clobbered_by(reduce(and_, masks)))
    return written - told


def _exported(instruction: Instruction, steps: Steps, followed: Followed) -> tuple[Register, ...]:
    opcode = instruction.opcode
    is_move_away = any(type(step) is Assign and step.target not in followed.places for step in steps)
    is_obscure = not steps and ("frame-setup" in instruction.operation.flags or opcode.is_bitcast)
    if opcode.is_meta or not (is_move_away or is_obscure or _UNPLACED_STORE in steps):
        return ()
    read = (each.physical for _, each in instruction.operation.physicals if each.physical and each.reads)
    overlapped = (followed.registers[place] for each in read for place in followed.overlapping(each))
    return tuple(each for each in overlapped if each is followed.link or each in followed.callee_saved)
