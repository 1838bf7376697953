"""AMDGPU's pressure is counted in the 32-bit registers of each file, up to the function's budget."""

from collections.abc import Mapping, Sequence

from mirls_backend.facets.pressure import Footprint, Pressure, PressureSet
from mirls_backend.model import Function
from mirls_backend.tables import Register, RegisterBank, RegisterClass
from mirls_backend.targets.amdgpu.budgets import Budgets

# In the order of a budget's fields.
_FILES = {"SGPR": "sgpr_32", "VGPR": "vgpr_32", "AGPR": "agpr_32"}
_WIDTH = 32


class AmdgpuPressure(Pressure):
    def named(self) -> Mapping[str, str]:
        return _FILES

    def budget(self, function: Function, registers: PressureSet) -> Sequence[Register]:
        _, most = Budgets.of(self.target).of_function(function)
        return registers.registers[: dict(zip(_FILES, most, strict=True)).get(registers.name)]

    def of_bank(self, bank: RegisterBank, bits: int) -> Footprint:
        if bank.name == "vcc":
            return self._of_lane_mask()
        # The banks also cover the classes that may be in either vector file.
        prefix = bank.name if bits <= _WIDTH or bank.name == "sgpr" else f"{bank.name[0]}reg"
        own = self.tables.register_class(f"{prefix}_{max(-(-bits // _WIDTH), 1) * _WIDTH}")
        return self.of_class(own) if own else super().of_bank(bank, bits)

    def of_class(self, register_class: RegisterClass) -> Footprint:
        return self._of_lane_mask() if register_class.name == "vreg_1" else super().of_class(register_class)

    def _of_lane_mask(self) -> Footprint:
        """A condition has a bit for each lane of the wave, in scalar registers."""
        mask = self.tables.register_class(f"sgpr_{Budgets.of(self.target).lanes}")
        assert mask is not None
        return self.of_class(mask)
