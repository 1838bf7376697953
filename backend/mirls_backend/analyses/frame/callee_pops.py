"""How many bytes of arguments a callee removes from the stack. After frame layout, MIR no longer says."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from mirls_backend.analyses.frame.plans import Plan
from mirls_backend.facets.frame_code import FrameCode, Operands
from mirls_backend.facets.frames import has_dynamic_slot
from mirls_backend.model import ExternalSymbol, Function, GlobalAddress, Instruction
from mirls_backend.model.compilation import convention_of, is_switched_on
from mirls_grammar.lazy_pattern import lazy_pattern

_FOR_TAIL_CALLS = ("tailcc", "swifttailcc")
_GUARANTEED = ("fastcc", "ghccc", "cc 11", "x86_regcallcc")
"""With `-tailcallopt`, these are like those above."""
_CALLEE = lazy_pattern(r'(.*?)(?:@("[^"]*"|[\w.$-]+)|%[\w.$-]+)\(')
# A result that does not fit in registers comes back through a hidden pointer, which the callee removes.
_MAY_POP = lazy_pattern(r"x86_\w+cc|\bcc ?\d|[<{\[%]|128")
_ADJUSTMENT = lazy_pattern(r"adjust_cfa_offset -(\d{1,9})")


def may_remove_own_arguments(function: Function) -> bool:
    """In the conventions for guaranteed tail calls, the epilogue does that before it returns."""
    if function.surroundings.omissions.processor:
        return any(
            slot.is_fixed and not slot.is_spill_slot and slot.offset >= 0
            for slot in function.frame.objects.values()
        )
    return convention_of(function) in _popping_conventions(function)


def _popping_conventions(function: Function) -> tuple[str, ...]:
    return _FOR_TAIL_CALLS + _GUARANTEED * is_switched_on(function.llc_arguments, "tailcallopt")


def _following(call: Instruction) -> Iterator[Instruction]:
    instructions = call.block.instructions
    later = map(instructions.__getitem__, range(call.index + 1, len(instructions)))
    return (each for each in later if not each.is_debug)


class CalleePops:
    """The IR tells which calls certainly remove nothing. For the others, the code after the call tells."""

    def __init__(self, function: Function, code: FrameCode, plan_of: Callable[[Instruction], Plan]) -> None:
        self._function, self._code, self._plan_of = function, code, plan_of
        self._has_ir = function.ir is not None and not function.surroundings.omissions.header

    def at(self, call: Instruction) -> int | None:
        """None if nothing tells."""
        if not call.operation.template.has_masks or (self._has_ir and not self._may_pop(call)):
            return 0
        told = next(_following(call), None)
        if told and (found := told.operands and _ADJUSTMENT.fullmatch(told.operands[0].text)):
            return int(found[1])
        taken_back = told and "frame-setup" not in told.operation.flags and self._plan_of(told).stack_movement
        if not (self._has_ir or self._code.popping_helpers):
            # Few callees pop, so only a sign of it raises a doubt.
            return None if taken_back and taken_back < 0 else 0
        if not self._has_fixed_call_area:
            return 0 if self._tells_every_move else None
        # The caller takes the room back at once, unless that has been merged with what comes next.
        if taken_back and taken_back < 0:
            return -taken_back
        has_work = False
        for each in _following(call):
            plan = self._plan_of(each)
            if plan.is_call:
                return 0
            if plan.stack_movement != 0:
                return None
            has_work |= not (plan.is_idle or each.opcode.is_terminator)
        return 0 if has_work else None

    def _may_pop(self, call: Instruction) -> bool:
        kinds = {type(operand) for operand in call.operands}
        if ExternalSymbol in kinds:
            helpers = self._code.popping_helpers
            return bool(helpers and re.fullmatch(helpers, Operands(call).symbol))
        popping = self._popping_callees
        return bool(popping) and (GlobalAddress not in kinds or Operands(call).symbol in popping)

    @cached_property
    def _popping_callees(self) -> set[str]:
        """With an empty name for a call through a pointer."""
        assert self._function.ir is not None
        conventions, found = _popping_conventions(self._function), set()
        for line in self._function.ir.calls:
            head, name = callee.groups("") if (callee := _CALLEE.match(line)) else (line, "")
            is_usual = self._code.popping_helpers and ("sret(" in line or _MAY_POP.search(head))
            if is_usual or any(each in head for each in conventions):
                found.add(name)
        return found

    @cached_property
    def _has_fixed_call_area(self) -> bool:
        """Whether the prologue makes room for all arguments, so that no call moves the stack pointer."""
        return not has_dynamic_slot(self._function) and not any(
            memory.is_store and memory.pointee == "stack" and self._plan_of(each).stack_movement
            for each in self._function.instructions()
            for memory in each.memory_operands
        )

    @cached_property
    def _tells_every_move(self) -> bool:
        return any(
            each.opcode.name == "CFI_INSTRUCTION" and _ADJUSTMENT.search(str(each.operation))
            for each in self._function.instructions()
        )
