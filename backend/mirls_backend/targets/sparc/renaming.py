"""Register windows, which give the same register another name."""

from collections.abc import Sequence

from mirls_backend.analyses.needed_parts import are_saves_to_come
from mirls_backend.facets.renaming import Renaming
from mirls_backend.model import Function, Instruction
from mirls_backend.model.place import line_of
from mirls_backend.tables import Register


class SparcRenaming(Renaming):
    def is_spare(self, function: Function, register: Register) -> bool:
        """A leaf function runs in its caller's window, and returns through `$o7`."""
        is_callers = register.name.startswith(("l", "i"))
        return "o7" not in register.name and (not is_callers or are_saves_to_come(function))

    def obstacle_to_moving(
        self, function: Function, register: Register, stretch: Sequence[Instruction]
    ) -> str | None:
        for block in dict.fromkeys(each.block for each in stretch):
            own = [each.index for each in stretch if each.block is block]
            for each in block.instructions:
                name = each.opcode.name
                is_outside = each.index >= own[0] if name.startswith("SAVE") else each.index <= own[-1]
                if name.startswith(("SAVE", "RESTORE")) and is_outside:
                    return f"{line_of(each)} moves to another register window"
        return None
