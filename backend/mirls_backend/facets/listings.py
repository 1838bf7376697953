"""What a target lets one work out from a listing, which has neither IR nor `machineFunctionInfo`."""

from mirls_backend.facets import Facet


class Listings(Facet):
    module = "listings"

    typical_cpus: tuple[str, ...] = ()
    """To try in turn, where llc's default CPU would refuse most code."""
    interim_registers: tuple[str, ...] = ()
    """Instruction selection uses these against the rules, and that is mended before llc first verifies."""

    def local_area_offset(self) -> int:
        """A slot's offset in MIR, less the one that a listing prints."""
        return 0

    def convention(self, body: str) -> str:
        """The calling convention, if the instructions show that it is not the usual one."""
        return ""

    def needs_call_frame_size(self, body: str) -> bool:
        """Whether llc would take the code otherwise if `maxCallFrameSize` were left out."""
        return False

    def certain_info(self, body: str) -> dict[str, str]:
        """The keys of `machineFunctionInfo` that the instructions prove."""
        return {}

    def likely_info(self, body: str) -> dict[str, str]:
        """Guesses at its other keys, without which llc would refuse the instructions."""
        return {}
