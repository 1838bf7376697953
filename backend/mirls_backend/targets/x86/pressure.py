"""The sets in which X86's register pressure is counted."""

from collections.abc import Mapping

from mirls_backend.facets.pressure import Pressure


class X86Pressure(Pressure):
    def named(self) -> Mapping[str, str]:
        is_wide = self.tables.arch == "x86_64"
        general = {"GR64": "gr64"} if is_wide else {"GR32": "gr32", "ABCD": "gr32_abcd"}
        return {**general, "XMM": "vr128x", "mask": "vk16", "x87": "rfp80", "MMX": "vr64"}
