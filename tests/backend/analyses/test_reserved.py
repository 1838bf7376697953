"""Each case reads a register that nothing defines, so `check` holds the answer against llc's."""

import pytest

from mirls_backend.engine import Engine, Options
from tests.support import analyze, check

DYNAMIC = "stack: [ { id: 0, type: variable-sized, alignment: 1 } ]"
SMALL_CALLS = "frameInfo: { maxCallFrameSize: 0 }"
REALIGNED = "frameInfo: { maxAlignment: 64 }"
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
    read(name, is_reserved, triple, f"void @f() {attributes}", header)


def read(name, has_value, triple, definition, header="", module=""):
    """`definition` is the IR function's header, without `define`."""
    carets = "" if has_value else f"    ;    {'^' * len(f'implicit ${name}')} undefined-register\n"
    check(
        f"--- |\n  define {definition} {{ unreachable }}\n  {module}\n...\n"
        f"---\nname: f\ntracksRegLiveness: true\n{header}\nbody: |\n  bb.0:\n    KILL implicit ${name}\n{carets}",
        flags=f"-mtriple={triple}",
    )


@pytest.mark.parametrize(
    ("triple", "header", "name", "is_reserved"),
    [
        ("x86_64-linux", REALIGNED, "rbx", False),
        ("x86_64-linux", f"{REALIGNED}\n{DYNAMIC}", "rbx", True),
        ("x86_64-linux -x86-use-base-pointer=false", f"{REALIGNED}\n{DYNAMIC}", "rbx", False),
        ("x86_64-linux -stackrealign", "", "rbp", True),
        ("i686-linux", f"{REALIGNED}\n{DYNAMIC}", "esi", True),
        ("aarch64-linux -reserve-regs-for-regalloc=X8", "", "x8", True),
        ("aarch64-linux -reserve-regs-for-regalloc=X8", "", "x9", False),
        ("aarch64-linux", DYNAMIC, "x19", False),
        ("aarch64-linux -mattr=+sve", DYNAMIC, "x19", True),
        ("armv7-linux-gnueabi -relocation-model=rwpi", "", "r9", True),
        ("armv7-linux-gnueabi -relocation-model=pic", "", "r9", False),
        ("armv7-linux-gnueabi -target-abi=apcs-gnu", "frameInfo: { maxAlignment: 8 }", "r11", True),
        ("riscv64", REALIGNED, "x9", False),
        ("riscv64 -mattr=+v", REALIGNED, "x9", True),
        ("powerpc-linux -relocation-model=pic", REALIGNED, "r29", True),
        ("powerpc64-ibm-aix -mcpu=pwr8", "", "v20", True),
        ("powerpc64-ibm-aix -mcpu=pwr8 -vec-extabi", "", "v20", False),
        ("mips64-linux", "", "gp_64", True),
        ("mips64-linux -relocation-model=pic", "", "gp_64", False),
        ("sparc -sparc-reserve-app-registers", "", "g2", True),
        ("hexagon", "machineFunctionInfo: { stackAlignBaseReg: $r16 }", "r16", True),
        (GFX900, REALIGNED, "sgpr34", True),
        (GFX900, f"{REALIGNED}\nmachineFunctionInfo: {{ isEntryFunction: true }}", "sgpr34", False),
    ],
)
def test_reserved_by_flags_and_frame(triple, header, name, is_reserved):
    read(name, is_reserved, triple, "void @f()", header)


@pytest.mark.parametrize(
    ("triple", "flag", "name"),
    [
        ("x86_64-linux", '!"override-stack-alignment", i32 4', "rbp"),
        ("riscv32", '!"target-abi", !"ilp32e"', "x8"),
    ],
)
def test_a_module_flag_lowers_the_stack_alignment(triple, flag, name):
    header, module = "frameInfo: { maxAlignment: 8 }", f"!llvm.module.flags = !{{!0}} !0 = !{{i32 1, {flag}}}"
    read(name, False, triple, "void @f()", header)
    read(name, True, triple, "void @f()", header, module)


@pytest.mark.parametrize(
    ("gpu", "definition", "last", "first_beyond"),
    [
        ("gfx900", "amdgpu_kernel void @f()", "vgpr63", "vgpr64"),
        ("gfx900", "amdgpu_ps void @f()", "vgpr255", "agpr0"),
        ("gfx900", 'amdgpu_kernel void @f() "amdgpu-waves-per-eu"="8"', "vgpr31", "vgpr32"),
        ("gfx908", 'void @f() "amdgpu-num-vgpr"="41"', "vgpr39", "vgpr40"),
        ("gfx90a", 'void @f() "amdgpu-agpr-alloc"="6"', "agpr7", "agpr8"),
        ("gfx1100", 'amdgpu_cs void @f() "amdgpu-num-sgpr"="50"', "sgpr47", "sgpr48"),
    ],
)
def test_amdgpu_budgets(gpu, definition, last, first_beyond):
    read(last, False, f"amdgcn-amd-amdpal -mcpu={gpu}", definition)
    read(first_beyond, True, f"amdgcn-amd-amdpal -mcpu={gpu}", definition)


@pytest.mark.parametrize(
    ("triple", "definition", "saved", "unsaved"),
    [
        ("x86_64-linux", "coldcc void @f()", "r10", "rax"),
        ("x86_64-linux", "cc14 void @f()", "rcx", "r11"),
        ("x86_64-linux", "void @f(ptr swifterror %e)", "r13", "r12"),
        ("x86_64-linux", "win64cc void @f()", "xmm6", "xmm5"),
        ("aarch64-linux", "preserve_mostcc void @f()", "x9", "x8"),
        ("arm64-apple-ios", "swifttailcc void @f()", "x21", "x20"),
        ("armv7-linux-gnueabi", 'void @f() "interrupt"="FIQ"', "r0", "r8"),
        ("riscv64 -mattr=+v", "riscv_vector_cc void @f()", "v1", "v8"),
        ("powerpc64le-linux", "coldcc void @f()", "x4", "x3"),
        ("s390x-linux-gnu", "void @f(ptr swifterror %e)", "r8d", "r9d"),
        ("s390x-ibm-zos -mcpu=z15", "void @f()", "v16", "v24"),
        ("msp430", "msp430_intrcc void @f()", "r12", None),
        (GFX900, "amdgpu_gfx void @f()", "sgpr4", "vgpr0"),
        (GFX900, "amdgpu_kernel void @f()", None, "vgpr40"),
    ],
)
def test_callee_saved(triple, definition, saved, unsaved):
    for name in filter(None, (saved, unsaved)):
        read(name, name == saved, triple, definition, "frameInfo: { isCalleeSavedInfoValid: true }")


def test_flags_that_lit_fills_in_leave_the_doubt():
    body = "$rax = MOV64rr $rbp\nrenamable $rbp = MOV64ri 0\nRET64 $rax"
    assert analyze(body, "-mtriple=x86_64-linux %{more-flags}").diagnostics == []


def test_llvm_23_writes_the_frame_pointer_policy_in_the_frame():
    def rules(policy):
        snippet = f"frameInfo: {{ framePointerPolicy: {policy} }}\nbody: |\n  bb.0:\n    RET64 $rbp"
        return [found.rule.name for found in analyze(snippet, "-mtriple=x86_64-linux", 23).diagnostics]

    assert (rules("all"), rules("none")) == ([], ["undefined-register"])


@pytest.mark.parametrize(
    ("run_line", "rules"), [("", []), ("# RUN: llc %s\n", ["renamable-reserved-register"])]
)
def test_only_a_run_line_tells_whether_mips_code_is_position_independent(run_line, rules):
    ir = '--- |\n  target triple = "mips64-linux"\n  define void @f() { unreachable }\n...\n'
    body = "---\nname: f\nbody: |\n  bb.0:\n    renamable $gp_64 = IMPLICIT_DEF\n    RetRA\n...\n"
    found = Engine(Options()).analyze(run_line + ir + body).diagnostics
    assert [each.rule.name for each in found if each.rule.severity == "error"] == rules
