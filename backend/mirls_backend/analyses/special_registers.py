"""The registers that hold a value without any instruction of the function having written them."""

from mirls_backend.facets.conventions import Conventions
from mirls_backend.facets.reserved import Bounds, Reserved
from mirls_backend.model import Function, analysis
from mirls_backend.tables import Register


@analysis
def reserved_registers(function: Function) -> Bounds:
    return Reserved.of(function.target).reserved(function)


def always_reserved(function: Function) -> int:
    """The part of `reserved_registers(function).maybe` that takes no work, and that most reads are in."""
    return Reserved.of(function.target).always_reserved(function)


@analysis
def callee_saved_registers(function: Function) -> tuple[Register, ...] | None:
    """None when any register may be one."""
    return Conventions.of(function.target).callee_saved(function)


@analysis
def saved_registers(function: Function) -> int:
    """Those that the prologue puts in a slot, with their subregisters."""
    saved = 0
    for slot in function.frame.objects.values():
        if slot.callee_saved:
            saved |= slot.callee_saved.with_subregisters
    return saved


def has_prologue(function: Function) -> bool:
    """Whether it has been settled which callee-saved registers are saved."""
    return bool(saved_registers(function)) or function.frame.info.get("isCalleeSavedInfoValid") is True


@analysis
def pristine_registers(function: Function) -> int:
    """The callee-saved registers that the prologue leaves alone, with their subregisters: they keep the
    caller's value throughout. Where that is in doubt, every register that may be one.
    """
    if function.broken.frame or function.broken.header:
        return -1
    if not (function.frame.objects or function.frame.info) or not has_prologue(function):
        return 0
    callee_saved, saved = callee_saved_registers(function), saved_registers(function)
    if callee_saved is None:
        return -1
    pristine = 0
    for register in callee_saved:
        if not register.bit & saved:
            pristine |= register.with_subregisters
    return pristine
