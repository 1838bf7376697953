"""The targets, and the flags that change the shape of a frame on each."""

from typing import NamedTuple


class Machine(NamedTuple):
    target: str
    triple: str
    always: str = ""
    """Flags for clang."""
    sometimes: str = ""
    """Each is passed now and then."""
    attributes: str = ""
    """Calling conventions and the like, which a function has now and then."""
    clobbers: str = ""
    """Callee-saved registers, as inline assembly names them."""
    scalable: str = ""
    """A vector type whose size only the machine knows."""


_X86 = "-mstackrealign -mavx2 -mavx512f -fcf-protection -fzero-call-used-regs=used-gpr"
_X86_64 = "ms_abi sysv_abi preserve_most preserve_all preserve_none swiftcall regcall vectorcall"
_X86_32 = "stdcall fastcall thiscall regparm(3) force_align_arg_pointer"
_A64 = "-mbranch-protection=standard -mstackrealign -mcmodel=tiny"
_A64_CALLS = "preserve_most preserve_all swiftcall aarch64_vector_pcs"
_A64_SAVED = "x19 x20 x23 x28 d8 d9 d14"
_ARM_SAVED = "r4 r5 r8 r10"
_RISCV = "-msave-restore -mstackrealign -fsanitize=shadow-call-stack"
_RISCV_SAVED = "s1 s2 s5 s11"
_PROBES = "-fstack-clash-protection " * 2
_POWER_SAVED = "r14 r20 r28 cr2 cr4 f14 f31"
_SYSTEMZ = f"{_PROBES} -mbackchain -mpacked-stack"

MACHINES = (
    Machine("X86", "x86_64-linux-gnu", "", f"{_X86} {_PROBES} -mno-red-zone -mapxf", _X86_64, "rbx r12 r15"),
    Machine("X86", "x86_64-linux-gnux32", "", f"{_X86} {_PROBES}", "", "rbx r12 r15"),
    Machine("X86", "x86_64-apple-macosx", "", _X86, _X86_64, "rbx r12 r15"),
    Machine("X86", "x86_64-windows-msvc", "", _X86, "sysv_abi vectorcall", "rsi rdi r12 xmm6 xmm15"),
    Machine("X86", "x86_64-windows-gnu", "", _X86, "sysv_abi", "rsi rdi r12 xmm6 xmm15"),
    Machine("X86", "i686-linux-gnu", "", f"{_X86} {_PROBES}", _X86_32, "edi"),
    Machine("X86", "i686-windows-msvc", "", _X86, _X86_32, "edi"),
    Machine("AArch64", "aarch64-linux-gnu", "", f"{_A64} {_PROBES}", _A64_CALLS, _A64_SAVED),
    Machine("AArch64", "aarch64-linux-android", "", f"{_A64} -fsanitize=shadow-call-stack", "", _A64_SAVED),
    Machine("AArch64", "aarch64-linux-gnu", "-march=armv9-a", _PROBES, "", _A64_SAVED, "__SVInt32_t"),
    Machine("AArch64", "arm64-apple-macosx", "", "-mstackrealign", _A64_CALLS, _A64_SAVED),
    Machine("AArch64", "aarch64-windows-msvc", "", "-mbranch-protection=standard", "", _A64_SAVED),
    Machine(
        "ARM", "armv7-linux-gnueabihf", "", "-mstackrealign -mframe-chain=aapcs", "", f"{_ARM_SAVED} d8 d11"
    ),
    Machine("ARM", "armv5te-none-eabi", "", "-mlong-calls", "", _ARM_SAVED),
    Machine("ARM", "thumbv7-linux-gnueabihf", "-mthumb", "-mframe-chain=aapcs", "", f"{_ARM_SAVED} d8 d11"),
    Machine("ARM", "thumbv6m-none-eabi", "", "-mexecute-only -mframe-chain=aapcs", "", _ARM_SAVED),
    Machine(
        "ARM",
        "thumbv8.1m.main-none-eabihf",
        "-mcpu=cortex-m85",
        "-mbranch-protection=standard",
        "",
        _ARM_SAVED,
    ),
    Machine("ARM", "armv7-apple-ios", "-mthumb", "", "", f"{_ARM_SAVED} d8 d11"),
    Machine("ARM", "thumbv7-windows-msvc", "", "", "", f"{_ARM_SAVED} d8 d11"),
    Machine("RISCV", "riscv64-linux-gnu", "", f"{_RISCV} {_PROBES}", "", f"{_RISCV_SAVED} fs0 fs7"),
    Machine(
        "RISCV",
        "riscv64-linux-gnu",
        "-march=rv64gcv",
        _PROBES,
        "riscv_vector_cc",
        _RISCV_SAVED,
        "__rvv_int32m2_t",
    ),
    Machine("RISCV", "riscv32-unknown-elf", "", _RISCV, "", _RISCV_SAVED),
    Machine("RISCV", "riscv32-unknown-elf", "-march=rv32imafc_zba_zcmp", _PROBES, "", _RISCV_SAVED),
    Machine(
        "PowerPC",
        "powerpc64le-linux-gnu",
        "",
        f"{_PROBES} -mcpu=pwr9 -mcpu=pwr10",
        "",
        f"{_POWER_SAVED} v20 v31",
    ),
    Machine("PowerPC", "powerpc64-linux-gnu", "", f"{_PROBES} -mcpu=pwr7", "", _POWER_SAVED),
    Machine("PowerPC", "powerpc-linux-gnu", "", _PROBES, "", _POWER_SAVED),
    Machine("PowerPC", "powerpc64-ibm-aix", "", "", "", _POWER_SAVED),
    Machine("SystemZ", "s390x-linux-gnu", "-march=z10", _SYSTEMZ, "swiftcall", "r6 r9 r13 f8 f15"),
    Machine("SystemZ", "s390x-linux-gnu", "-march=z13", _SYSTEMZ, "", "r6 r9 r13 f8 f15"),
    Machine("SystemZ", "s390x-linux-gnu", "-march=z16", _SYSTEMZ, "", "r6 r9 r13 f8 f15"),
    *(
        Machine("AMDGPU", "amdgcn-amd-amdhsa", f"-nogpulib -mcpu=gfx{number}")
        for number in ("900", "90a", "942", "1010", "1030", "1100", "1200")
    ),
)
LEVELS = ("-O0", "-O1", "-O2", "-O2", "-O3", "-Os", "-Oz")
ANYWHERE = """
    -fomit-frame-pointer -fomit-frame-pointer -fno-omit-frame-pointer -fstack-protector-strong
    -fasynchronous-unwind-tables -fno-asynchronous-unwind-tables -funwind-tables
"""
