"""What AMDGPU's instructions show of the function's kind, and of the registers that it reserves."""

import re

from mirls_backend.facets.listings import Listings


class AmdgpuListings(Listings):
    typical_cpus = ("gfx900", "gfx1030", "gfx90a", "gfx942", "gfx1100", "gfx1200", "gfx803", "gfx700")
    interim_registers = ("$private_rsrc_reg", "$fp_reg", "$sp_reg")

    def convention(self, body: str) -> str:
        return "amdgpu_ps" if "SI_RETURN_TO_EPILOG" in body else "amdgpu_kernel" * ("S_ENDPGM" in body)

    def likely_info(self, body: str) -> dict[str, str]:
        def is_reserved(register: str) -> bool:
            return not re.search(rf"renamable \$(?:\w+_)?(?:{register[1:].replace('_', '|')})(?!\d)", body)

        is_entry = bool(self.convention(body))
        info = {"isEntryFunction": "true"} if is_entry else {}
        scratch = re.search(r"BUFFER_\w+ [^\n]*?(\$sgpr\d+(?:_sgpr\d+){3})[^\n]*addrspace 5", body)
        copied = re.search(r"\$sgpr0_sgpr1_sgpr2_sgpr3 = COPY (\$sgpr\d+(?:_sgpr\d+){3})", body)
        shown = scratch or (copied if is_entry else None)
        for key, register in (
            ("scratchRSrcReg", shown[1] if shown else "$sgpr0_sgpr1_sgpr2_sgpr3"),
            ("frameOffsetReg", "$sgpr33"),
            ("stackPtrOffsetReg", "$sgpr32"),
        ):
            is_needed = not is_entry or (shown if key == "scratchRSrcReg" else register in body)
            if is_needed and is_reserved(register):
                info[key] = f"'{register}'"
        lanes = re.findall(r"(\$vgpr\d+) = (?:frame-setup )?(?:SI_SPILL_S32_TO_VGPR|V_WRITELANE_B32)", body)
        if whole_wave := [f"'{each}'" for each in dict.fromkeys(lanes) if is_reserved(each)]:
            info["wwmReservedRegs"] = f"[ {', '.join(whole_wave)} ]"
        return info
