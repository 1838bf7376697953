"""Each case reads a register that nothing defines, so `check` holds the answer against llc's."""

import pytest

from tests.support import check

DYNAMIC = "stack: [ { id: 0, type: variable-sized, alignment: 1 } ]"
SMALL_CALLS = "frameInfo: { maxCallFrameSize: 0 }"
GFX900 = "amdgcn-amd-amdhsa -mcpu=gfx900"


@pytest.mark.parametrize(
    ("triple", "attributes", "header", "name", "is_reserved"),
    [
        ("s390x-linux-gnu", "", "", "r11d", False),
        ("s390x-linux-gnu", "", "", "r4d", False),
        ("s390x-linux-gnu", "", DYNAMIC, "r11l", True),
        ("s390x-linux-gnu", "", DYNAMIC, "r8d", False),
        ("s390x-linux-gnu", '"frame-pointer"="all"', "", "r11d", True),
        ("s390x-linux-gnu", '"frame-pointer"="non-leaf"', "", "r11d", False),
        ("s390x-linux-gnu", '"frame-pointer"="non-leaf"', "frameInfo: { hasCalls: true }", "r11d", True),
        ("s390x-ibm-zos", '"frame-pointer"="all"', "", "r8d", False),
        ("s390x-ibm-zos", "", DYNAMIC, "r8d", True),
        ("x86_64-linux", "", "", "rbp", False),
        ("x86_64-linux", "", "", "rbx", False),
        ("x86_64-linux", "", "frameInfo: { maxAlignment: 64 }", "rbp", True),
        ("x86_64-linux", '"frame-pointer"="reserved"', "", "rbp", True),
        ("aarch64-linux", "", "", "fp", True),
        ("aarch64-linux", "", SMALL_CALLS, "fp", False),
        ("aarch64-linux", "speculative_load_hardening", "", "x16", True),
        ("aarch64-linux -mattr=+reserve-x9", "", "", "x9", True),
        ("armv7-linux-gnueabi", "", "", "r9", False),
        ("thumbv6m-none-eabi", "", DYNAMIC, "r6", True),
        ("riscv64", "", "", "x8", False),
        ("riscv64", "", "frameInfo: { isFrameAddressTaken: true }", "x8", True),
        ("powerpc64le-linux", "", "", "x2", False),
        ("mips-linux", "", "", "fp", False),
        ("msp430", "", "", "r4", False),
        ("xcore", "", DYNAMIC, "r10", True),
        (GFX900, "", "", "sgpr32", False),
        (GFX900, "", "machineFunctionInfo: { stackPtrOffsetReg: $sgpr32 }", "sgpr32", True),
        (GFX900, "", "machineFunctionInfo: { wwmReservedRegs: [ $vgpr5 ] }", "vgpr4_vgpr5", True),
        (GFX900, "", "", "vgpr40", False),
        (GFX900, '"amdgpu-waves-per-eu"="10,10"', "", "vgpr40", True),
    ],
)
def test_reserved(triple, attributes, header, name, is_reserved):
    carets = "" if is_reserved else f"    ;    {'^' * len(f'implicit ${name}')} undefined-register\n"
    check(
        f"--- |\n  define void @f() {attributes} {{ ret void }}\n...\n"
        f"---\nname: f\ntracksRegLiveness: true\n{header}\nbody: |\n  bb.0:\n    KILL implicit ${name}\n{carets}",
        flags=f"-mtriple={triple}",
    )
