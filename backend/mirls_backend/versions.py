"""Where the LLVM releases differ in what a body may say."""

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
