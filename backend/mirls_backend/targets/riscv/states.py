"""The vector state that each vector instruction runs with."""

from collections.abc import Mapping

from mirls_backend.facets.states import States
from mirls_backend.model import Function, Instruction, analysis
from mirls_backend.targets.riscv.vector_needs import needs_of
from mirls_backend.targets.riscv.vector_stage import SETTERS, has_vector_settings
from mirls_backend.targets.riscv.vector_state import Setting, length_in_words, settings_in

_MOST_SHOWN = 2


class RiscvStates(States):
    def notes(self, function: Function) -> Mapping[Instruction, str]:
        return _notes(function)


@analysis
def _notes(function: Function) -> dict[Instruction, str]:
    notes = {}
    for instruction, settings in settings_in(function) if has_vector_settings(function) else ():
        if instruction.opcode.name not in SETTERS and needs_of(function, instruction):
            shown = sorted(set(map(_in_words, settings)))
            notes[instruction] = " or ".join(shown[:_MOST_SHOWN] + ["others"] * (len(shown) > _MOST_SHOWN))
    return notes


def _in_words(setting: Setting) -> str:
    if not setting.type:
        return "vtype not known" if setting.is_made else "vtype not set"
    return f"{setting.type}" + ("" if setting.length is None else f", vl {length_in_words(setting.length)}")
