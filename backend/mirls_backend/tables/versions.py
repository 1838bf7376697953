"""Where the LLVM releases differ in what a body may say, and in what the verifier demands of it.

The keys of a header carry their own dates, in `readers/header/keys.py` and in `function_info.py`.
"""

from mirls_backend.tables import SHIPPED_VERSIONS

NEWEST_KNOWN = SHIPPED_VERSIONS[-1]

MAIN_BRANCH = 24
"""The date of what LLVM's main branch is known to have added since the last release."""


def shipped_from(first: int, last: int = NEWEST_KNOWN) -> tuple[int, ...]:
    """What is newer than all the tables is right in its own version alone."""
    if first > NEWEST_KNOWN:
        return (first,)
    return tuple(version for version in SHIPPED_VERSIONS if first <= version <= last)


SAVE_POINTS_ARE_LISTS_SINCE = 22

KEYWORD_SINCE = {
    "!noalias.addrspace": 22,
    "DW_OP_GNU_implicit_pointer": 21,
    "atomGroup": 21,
    "atomRank": 21,
    "bb-prolog": MAIN_BRANCH,
    "deactivation-symbol": 22,
    "ehscope-entry": 22,
    "inbounds": 22,
    "lanemask": 22,
    "llvm_register_pair": 23,
    "llvm_vector_offset": 23,
    "llvm_vector_register_mask": 23,
    "llvm_vector_registers": 23,
    "lr-split": 23,
    "mmra": 23,
    "negate_ra_sign_state_with_pc": 20,
    "nonnull": MAIN_BRANCH,
    "nusw": 21,
    "samesign": 20,
}
POISON_POINTERS_SINCE = 20
"""As the IR constant in a memory operand."""
TYPES_HAVE_KINDS_SINCE = 23
"""`i32`, `f32` and `bf16`, beside `s32`."""
FLOATS_ARE_ROUNDED_SINCE = 23
"""With it came `f0x3F800000`, `+inf` and the other new ways to write a floating-point constant."""
ASM_FLAGS_ARE_WORDS_SINCE = 23
ONLY_VIRTUAL_USES_TAKE_TYPES_SINCE = 23
"""Before, a type on the use of a physical register went unnoticed."""
UNNAMED_FUNCTIONS_SINCE = 23
BYTE_TYPES_SINCE = 23
COMMENTS_ALLOW_SPACE_SINCE = 20
"""Before, the next token had to follow a `/* */` comment directly."""
MISPRINTS_ARE_HINTS_SINCE = 23
"""Of what LLVM prints and then refuses."""

EMPTY_GROUPS_CRASH_SINCE = 22
"""A flag word of 0 in inline assembly, when llc prints it."""

# The embedded IR.
MMX_IS_A_VECTOR_SINCE = 20
PRODUCTS_ARE_NO_CONSTANTS_SINCE = 21
FEATURE_LISTS_ARE_CHECKED_SINCE = 22

# The common verifier.
STACK_PROTECTOR_IS_CHECKED_SINCE = 20
SUBVECTORS_MUST_FIT_SINCE = 20
"""Before, it asked only that the first lane divide the number of lanes in the source."""
THREE_WAY_COMPARISON_NEEDS_TWO_BITS_SINCE = 20
ROUNDING_TAKES_VECTORS_SINCE = 20
SPLAT_TAKES_POINTERS_SINCE = 20
UNMERGE_CUTS_POINTER_VECTORS_SINCE = 20
RANGE_IS_CHECKED_SINCE = 20
RANGE_IS_OF_THE_ACCESS_SINCE = 21
"""Before, `!range` described the loaded value."""
SHUFFLE_NEEDS_VECTORS_SINCE = 22
ASM_MAY_UNWIND_SINCE = 22
COPIES_FIT_BY_TYPE_SINCE = 22
"""Before, a physical register's class that takes the type had to have its size too."""
SCALABLE_VECTORS_HAVE_FIXED_PARTS_SINCE = 23
SUBREGISTERS_FIT_BY_OWN_CLASS_SINCE = 23
"""Before, the verifier started from the largest legal class that holds the register's own."""

# AMDGPU's verifier.
AMDGPU_CHECKS_SDWA_SELECTIONS_SINCE = 21
AMDGPU_CHECKS_EVERY_SOURCE_SINCE = 22
"""Before, it passed over packed and bfloat sources, and over the alignment of 64-bit ones."""
AMDGPU_CHECKS_GFX1250_SINCE = 22
AMDGPU_CHECKS_WIDE_LITERALS_SINCE = 23
AMDGPU_CHECKS_DPP_BY_FEATURE_SINCE = 23
AMDGPU_NAMES_COUNTERS_SINCE = 23

RISCV_TYPES_VECTOR_OPERANDS_SINCE = 20
"""Before, only an opcode's flags told its element width, policy and rounding mode."""
RISCV_MOVES_NEED_A_TYPE_SINCE = 20
"""Before, llc took a move of whole vector registers not to depend on `vtype`."""
RISCV_REFUSES_REGISTERS_AS_IMMEDIATES_SINCE = 20
RISCV_STRICT_IMMEDIATES_SINCE = 22
"""RISC-V's verifier refuses symbols where nothing relocates them, and checks constant vector lengths."""

SYSTEMZ_COPIES_BETWEEN_GR64_AND_FP64_SINCE = 21

X86_CMPCCXADD_USUAL_NAMES_SINCE = 20
"""Before, assembly has `cmpnzxadd` for `cmpnexadd`."""
X86_DIFFERENCES_ARE_BARE_SINCE = 21
"""Before, assembly has `(g-.L0$pb)+4` for `g-.L0$pb+4`."""

# AMDGPU's operands and their spelling in assembly.
AMDGPU_SEXT_HAS_ITS_OWN_BIT_SINCE = 21
AMDGPU_LISTS_RENAMED_OPCODES_SINCE = 20
AMDGPU_PRINTS_SWIZZLE_MODES_SINCE = 20
AMDGPU_TELLS_KINDS_OF_HINT_SINCE = 21
AMDGPU_SELECTS_ONLY_RESULTS_SINCE = 21
AMDGPU_PRINTS_GFX1250_SINCE = 22
AMDGPU_PRINTS_GFX13_SINCE = 23
