"""Whether a function is meant to have all its `vsetvli`s."""

from mirls_backend.analyses.opcodes import has_any_opcode
from mirls_backend.analyses.register_effects import has_broken_edges
from mirls_backend.analyses.stages import has_run, is_printed, is_resumed, is_stage_named
from mirls_backend.facets.layouts import Layouts
from mirls_backend.model import Function, Instruction

SETTERS = frozenset((
    "PseudoVSETVLI", "PseudoVSETVLIX0", "PseudoVSETVLIX0X0", "PseudoVSETIVLI", "VSETVLI", "VSETIVLI",
))  # fmt: skip


def reads_type(instruction: Instruction) -> bool:
    return any(each.text == "$vtype" and not each.is_def for _, each in instruction.operation.physicals)


def has_vector_settings(function: Function) -> bool:
    """The pass marks each instruction that it has provided for with `implicit $vtype`."""
    if function.target.is_cpu_known and "zve32x" not in function.target.tables.features:
        return False
    is_past = has_run(function, "riscv-insert-vsetvli")
    if not (is_past or (function.has_no_phis and not is_stage_named(function))):
        return False
    is_whole, has_setter = is_past and is_resumed(function), has_any_opcode(function, SETTERS)
    if not (is_whole or has_setter or is_printed(function)):
        return False
    if function.broken.instructions or has_broken_edges(function):
        return False
    return bool(is_whole and has_setter) or _is_marked(function)


def _is_marked(function: Function) -> bool:
    """Whether all that llc would mark has the mark, and something does."""
    layouts, is_any_marked = Layouts.of(function.target), False
    for instruction in function.instructions():
        name = instruction.opcode.name
        if name.startswith(("PseudoV", "VMV", "COPY")):
            if reads_type(instruction):
                is_any_marked = True
            elif layouts.position(instruction.opcode, "element width"):
                return False
    return is_any_marked
