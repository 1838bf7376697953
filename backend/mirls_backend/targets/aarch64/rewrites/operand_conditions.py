"""What AArch64's folds of shifts and compares must prove. They work like those in `rewrites.conditions`."""

from mirls_backend.analyses.live_registers import may_be_live_after
from mirls_backend.model import Function, Instruction
from mirls_backend.model.compilation import attributes_of
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import conditions
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.rewrites.values import is_constant
from mirls_backend.targets.aarch64.rewrites.modifiers import LONGEST_SHIFT_OF_EXTENSION, PLAIN, Modifier, User


def modifiers_combine(reader: Instruction, first: Modifier, then: Modifier) -> None:
    """To apply one after the other is to apply the first with the sum of their amounts."""
    if then != PLAIN and then.kind != ("lsl" if first.is_extension else first.kind):
        raise Unsafe(f"{line_of(reader)} already applies `{then}`")


def modifier_fits(user: User, modifier: Modifier) -> None:
    """Some form of the opcode can apply it."""
    if user.element_shift is not None:
        if modifier.kind not in ("lsl", "uxtw", "sxtw"):
            raise Unsafe(f"an index takes `lsl`, `uxtw` or `sxtw`, not `{modifier.kind}`")
        if modifier.amount not in (0, user.element_shift):
            size = 1 << user.element_shift
            raise Unsafe(
                f"an index can be scaled by the size of the access, {size}, but not by {1 << modifier.amount}"
            )
    elif modifier.is_extension and not user.is_arithmetic:
        raise Unsafe("only an addition, a subtraction or an address can extend a register")
    elif modifier.kind == "ror" and user.is_arithmetic:
        raise Unsafe("only a logical operation can rotate a register")
    elif modifier.amount > (most := LONGEST_SHIFT_OF_EXTENSION if modifier.is_extension else user.bits - 1):
        raise Unsafe(f"`{modifier.kind}` shifts by at most {most}, not {modifier.amount}")


def may_change_places(user: User, reader: Instruction, own: Modifier) -> None:
    """Its first register may become the second, which is the one that takes a modifier."""
    if not user.is_commutative:
        raise Unsafe(f"`{reader.opcode.name}` can shift or extend only its second input")
    if own != PLAIN or user.form in ("rx", "roW"):
        raise Unsafe(f"{line_of(reader)} already shifts or extends its other register")


def result_unneeded(function: Function, compare: Instruction) -> None:
    """Only its flags matter."""
    result = compare.register(0)
    if result is None or is_constant(result):
        return
    if result.physical and may_be_live_after(function, compare, result.physical):
        raise Unsafe(f"`{result.text}` may still be needed after {line_of(compare)}")
    if result.virtual:
        conditions.dead_afterwards(function, compare, compare)
    conditions.no_debug_reader(function, compare)


def not_hardened(function: Function) -> None:
    """The hardening follows a branch by its flags, and so needs every conditional one to be `Bcc`."""
    if "speculative_load_hardening" in attributes_of(function):
        raise Unsafe("`speculative_load_hardening` needs every branch to test the flags")
