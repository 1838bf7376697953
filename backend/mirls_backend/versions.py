"""Where the LLVM releases differ in what a body may say, and in what the verifier demands of it.

The keys of a header carry their own dates, in `header/keys.py` and each target's `function_info.py`.
"""

from mirls_backend.tables import SHIPPED_VERSIONS

NEWEST_KNOWN = SHIPPED_VERSIONS[-1]


def shipped_from(first: int, last: int = NEWEST_KNOWN) -> tuple[int, ...]:
    return tuple(version for version in SHIPPED_VERSIONS if first <= version <= last)


SAVE_POINTS_ARE_LISTS_SINCE = 22

KEYWORD_SINCE = {
    "!noalias.addrspace": 22,
    "deactivation-symbol": 22,
    "ehscope-entry": 22,
    "inbounds": 22,
    "lanemask": 22,
    "negate_ra_sign_state_with_pc": 20,
    "samesign": 20,
}

SHUFFLE_NEEDS_VECTORS_SINCE = 22

# AMDGPU's verifier.
AMDGPU_CHECKS_EVERY_SOURCE_SINCE = 22
"""Before, it passed over packed and bfloat sources, and over the alignment of 64-bit ones."""
AMDGPU_CHECKS_GFX1250_SINCE = 22

RISCV_STRICT_IMMEDIATES_SINCE = 22
"""RISC-V's verifier refuses symbols where nothing relocates them, and checks constant vector lengths."""
