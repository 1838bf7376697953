"""The calling convention in an IR function's header, which may be written as a keyword or as a number."""

import re

_CONVENTION = r"""(?x) ;.* | "[^"]*" | [%!][\w.$-]+
    | \b(?: cc\s*(?P<number>\d{1,9}) | (?P<keyword>\w+cc | (?:amdgpu|ptx|spir|aarch64|riscv)_\w+) )\b"""

_KEYWORDS = {
    0: "ccc", 8: "fastcc", 9: "coldcc", 10: "ghccc", 13: "anyregcc", 14: "preserve_mostcc",
    15: "preserve_allcc", 16: "swiftcc", 17: "cxx_fast_tlscc", 18: "tailcc", 19: "cfguard_checkcc",
    20: "swifttailcc", 21: "preserve_nonecc", 64: "x86_stdcallcc", 65: "x86_fastcallcc", 66: "arm_apcscc",
    67: "arm_aapcscc", 68: "arm_aapcs_vfpcc", 69: "msp430_intrcc", 70: "x86_thiscallcc", 71: "ptx_kernel",
    72: "ptx_device", 75: "spir_func", 76: "spir_kernel", 77: "intel_ocl_bicc", 78: "x86_64_sysvcc",
    79: "win64cc", 80: "x86_vectorcallcc", 81: "hhvmcc", 82: "hhvm_ccc", 83: "x86_intrcc", 84: "avr_intrcc",
    85: "avr_signalcc", 87: "amdgpu_vs", 88: "amdgpu_gs", 89: "amdgpu_ps", 90: "amdgpu_cs",
    91: "amdgpu_kernel", 92: "x86_regcallcc", 93: "amdgpu_hs", 95: "amdgpu_ls", 96: "amdgpu_es",
    97: "aarch64_vector_pcs", 98: "aarch64_sve_vector_pcs", 100: "amdgpu_gfx",
    102: "aarch64_sme_preservemost_from_x0", 103: "aarch64_sme_preservemost_from_x2", 104: "amdgpu_cs_chain",
    105: "amdgpu_cs_chain_preserve", 106: "m68k_rtdcc", 107: "graalcc", 110: "riscv_vector_cc",
    111: "aarch64_sme_preservemost_from_x1", **dict.fromkeys(range(112, 124), "riscv_vls_cc"),
    124: "amdgpu_gfx_whole_wave",
}  # fmt: skip

HIPE = "cc 11"
ARM64EC_THUNK = "cc 108"
KNOWN_CONVENTIONS = frozenset((*_KEYWORDS.values(), HIPE, ARM64EC_THUNK, "cc 109"))
"""A fork or a newer LLVM may have others."""


def convention_in(header: str) -> str:
    """`header` is the text between `define` and the function's name."""
    for found in re.finditer(_CONVENTION, header):
        if found["number"]:
            return _KEYWORDS.get(int(found["number"]), f"cc {int(found['number'])}")
        if found["keyword"]:
            return found["keyword"]
    return "ccc"
