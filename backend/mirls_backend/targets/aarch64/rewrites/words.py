"""Lets an instruction read the low word of an X register as a W register, and the other way round."""

from mirls_backend.analyses.stages import Milestone, command_past, may_need_ssa
from mirls_backend.model import Instruction, Operand, RegisterOperand, SubregisterIndexOperand
from mirls_backend.rewrites import conditions
from mirls_backend.rewrites.operations import build_beside, use_of, without_kill
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.tables import SubregisterIndex, set_bits


def low_word(rewrite: Rewrite, wide: RegisterOperand, reader: Instruction) -> RegisterOperand:
    """A virtual one is copied out before `reader`, since passes in SSA form may drop a subregister index."""
    if wide.physical:
        return RegisterOperand(wide.physical.subregisters.get("sub_32"), flags=wide.flags)
    if wide.virtual is None or wide.subregister:
        raise Unsafe(f"the low word of `{wide}` has no name")
    word = _new_register(rewrite, "gpr32common")
    part = wide.with_flags(remove=("killed",))
    part.subregister = _word_index(rewrite)
    rewrite.insert_before(reader, build_beside(rewrite.function, reader, "COPY", [word, part]))
    return use_of(word)


def widened(rewrite: Rewrite, word: RegisterOperand, reader: Instruction) -> RegisterOperand:
    """An X register with that low word before `reader`. Its other half may hold anything."""
    function = rewrite.function
    if word.physical:
        wider = map(function.target.tables.register_at, set_bits(word.physical.with_superregisters))
        alike = (each for each in wider if each.subregisters.get("sub_32") is word.physical)
        return RegisterOperand(min(alike, key=lambda each: len(each.subregisters)), flags=word.flags)
    whole, index = _new_register(rewrite, "gpr64common"), _word_index(rewrite)
    steps: list[tuple[str, list[Operand]]]
    if function.is_ssa and not command_past(function, Milestone.TWO_ADDRESS):
        blank = _new_register(rewrite, "gpr64common")
        inputs = [use_of(blank), without_kill(word), SubregisterIndexOperand(index)]
        steps = [("IMPLICIT_DEF", [blank]), ("INSERT_SUBREG", [whole, *inputs])]
    elif may_need_ssa(function):
        raise Unsafe(f"to widen `{word.text}` would take a write to a subregister, which ends SSA form")
    else:
        part = whole.with_flags(add=("undef",))
        part.subregister = index
        steps = [("COPY", [part, without_kill(word)])]
    rewrite.insert_before(reader, *(build_beside(function, reader, *step) for step in steps))
    return use_of(whole)


def _word_index(rewrite: Rewrite) -> SubregisterIndex:
    index = rewrite.function.target.tables.subregister_index("sub_32")
    assert index is not None
    return index


def _new_register(rewrite: Rewrite, class_name: str) -> RegisterOperand:
    conditions.no_errors(rewrite.function)
    register_class = rewrite.function.target.tables.register_class(class_name)
    assert register_class is not None
    return rewrite.new_register(register_class)
