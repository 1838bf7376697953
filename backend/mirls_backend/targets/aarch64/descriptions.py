"""The hover text of an AArch64 opcode."""

from mirls_backend.facets.arm_prose import ComposedDescriptions, Prose
from mirls_backend.facets.descriptions import Usage
from mirls_backend.tables import Opcode
from mirls_backend.targets.aarch64 import spellings
from mirls_backend.targets.aarch64.expansions import expansion


class AArch64Descriptions(ComposedDescriptions):
    def compose(self, opcode: Opcode, roles: list[str]) -> Prose:
        from mirls_backend.targets.aarch64.summaries import prose

        return prose(opcode, roles)

    def expansion(self, opcode: Opcode) -> str:
        return expansion(self.tables, opcode)

    def form(self, opcode: Opcode) -> str:
        return "" if opcode.is_target_independent else spellings.form(opcode)

    def mnemonics(self, opcode: Opcode) -> tuple[str, ...]:
        return () if opcode.is_target_independent else spellings.mnemonics(self.tables, opcode)

    def usage(self, opcode: Opcode) -> Usage:
        return spellings.usage(opcode)
