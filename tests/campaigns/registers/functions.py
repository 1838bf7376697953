"""Seeded functions that vary in all that may reserve or save a register."""

from random import Random
from typing import NamedTuple

from mirls_backend.tables import shipped_tables

_CONVENTIONS = """fastcc coldcc ghccc cc11 anyregcc preserve_mostcc preserve_allcc preserve_nonecc swiftcc
    swifttailcc cxx_fast_tlscc cfguard_checkcc graalcc tailcc""".split()  # noqa: SIM905
_ATTRIBUTES = (
    *(f'"frame-pointer"="{policy}"' for policy in ("all", "non-leaf", "reserved", "none")),
    *('"stackrealign"', '"no-realign-stack"', "alignstack(32)", "naked", "nounwind", "uwtable"),
)
_FLAGS = ("-frame-pointer=all", "-frame-pointer=non-leaf", "-stackrealign", "-relocation-model=pic", "-O0")
_KEYS = ("exposesReturnsTwice", "callsEHReturn", "callsUnwindInit", "hasEHFunclets", "hasWinCFI")
_FRAME = (
    *(f"{key}: true" for key in ("isFrameAddressTaken", "hasStackMap", "hasPatchPoint", "hasCalls")),
    *("hasOpaqueSPAdjustment: true", "maxAlignment: 8", "maxAlignment: 16", "maxAlignment: 64"),
    *("localFrameSize: 128", "localFrameSize: 256", "maxCallFrameSize: 510", "maxCallFrameSize: 2047"),
)
_SLOTS = (
    *("stack: [ { id: 0, type: variable-sized } ]",) * 2,
    *(f"stack: [ {{ id: 0, size: 8, alignment: {alignment} }} ]" for alignment in (8, 16, 32)),
    "stack: [ { id: 0, type: variable-sized, alignment: 64 } ]",
    "fixedStack: [ { id: 0, size: 4, alignment: 32 } ]",
)
_STACK_ALIGNMENTS = tuple(f'!"override-stack-alignment", i32 {alignment}' for alignment in (8, 64))


class Machine(NamedTuple):
    """Each field has alternatives with `;` between them."""

    triples: str
    subtargets: str = ""
    conventions: str = ""
    attributes: str = ""
    flags: str = ""
    own_keys: str = ""
    module_flags: str = ""


MACHINES = {
    "X86": Machine(
        "x86_64-linux; i686-linux; x86_64-windows-msvc; i686-windows; "
        "x86_64-apple-macosx; x86_64-linux-gnux32",
        "-mattr=+avx; -mattr=+avx512f; -mattr=-sse; -mattr=+sse2; -mattr=+egpr",
        "intel_ocl_bicc; x86_regcallcc; win64cc; x86_64_sysvcc; x86_intrcc; x86_stdcallcc",
        '"no_caller_saved_registers"; "no_callee_saved_registers"',
        "-x86-use-base-pointer=false",
    ),
    "AArch64": Machine(
        "aarch64-linux; arm64-apple-ios; aarch64-windows; arm64ec-windows; aarch64-linux-android",
        "-mattr=+sve; -mattr=+sme; -mattr=+sme,+sve; -mattr=+reserve-x19; -mattr=+reserve-lr-for-ra",
        "aarch64_vector_pcs; aarch64_sve_vector_pcs; win64cc; cc108",
        'speculative_load_hardening; "aarch64_pstate_sm_body"; "aarch64_pstate_sm_enabled"; '
        '"aarch64_pstate_sm_compatible"',
        "-reserve-regs-for-regalloc=X8,LR; -aarch64-streaming-hazard-size=64; -force-dwarf-frame-section",
        "stackSizeZPR: 0; stackSizePPR: 16; stackSizeSVE: 0; hasStreamingModeChanges: true",
    ),
    "ARM": Machine(
        "armv7-linux-gnueabi; thumbv7-linux-gnueabihf; thumbv6m-none-eabi; thumbv8m.main-eabi; "
        "thumbv7-apple-ios; thumbv7-windows; armv5-linux-gnu; armv7k-apple-watchos; thumbv7-netbsd-eabi",
        "-mattr=+neon; -mattr=+aapcs-frame-chain; -mattr=+reserve-r9; -mattr=+vfp2",
        "arm_apcscc; arm_aapcs_vfpcc",
        '"interrupt"="FIQ"; "interrupt"="IRQ"; "interrupt" "save-fp"; "interrupt"="FIQ" "save-fp"',
        "-target-abi=apcs-gnu; -target-abi=aapcs; -target-abi=aapcs16; -relocation-model=rwpi; "
        "-arm-force-fast-isel",
    ),
    "RISCV": Machine(
        "riscv32; riscv64; riscv64-linux-android",
        "-mattr=+f; -mattr=+d; -mattr=+v; -mattr=+e; -mattr=+zve32x; -mattr=+reserve-x9",
        "riscv_vector_cc; riscv_vector_cc",
        '"interrupt"="machine"',
        "-target-abi=ilp32e; -target-abi=lp64e; -target-abi=lp64; -target-abi=ilp32f",
        module_flags='!"target-abi", !"ilp32e"; !"target-abi", !"lp64"',
    ),
    "PowerPC": Machine(
        "powerpc64le-linux; powerpc64-linux; powerpc-linux; powerpc64-ibm-aix; powerpc-ibm-aix",
        "-mcpu=pwr8; -mcpu=pwr10; -mcpu=g4; -mcpu=e500",
        flags="-vec-extabi; -vec-extabi; -ppc-always-use-base-pointer; -ppc-use-base-pointer=false",
    ),
    "Mips": Machine(
        "mips-linux; mips64-linux; mips64el-linux-gnuabin32",
        "-mcpu=mips32r6; -mcpu=mips64r6; -mattr=+mips16; -mattr=+noabicalls; -mattr=+single-float; "
        "-mattr=+sym32",
        attributes='"interrupt"="sw0"; "mips16"; "nomips16"; "mips16" "saveS2"; "micromips"',
        flags="-target-abi=n32; -target-abi=o32; -relocation-model=pic",
    ),
    "AMDGPU": Machine(
        "amdgcn-amd-amdhsa; amdgcn-amd-amdpal; amdgcn; amdgcn-mesa-mesa3d",
        "; ".join(
            f"-mcpu={gpu}"
            for gpu in "tahiti bonaire tonga fiji gfx900 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 "  # noqa: SIM905
            "gfx1200 gfx1250".split()
        ),
        "amdgpu_kernel; " * 6 + "amdgpu_ps; amdgpu_ps; amdgpu_cs; amdgpu_gfx; amdgpu_cs_chain_preserve",
        "; ".join((
            *(f'"amdgpu-waves-per-eu"="{waves}"' for waves in ("1,1", "2", "4,8", "5", "8,8", "10,10", "16")),
            *(f'"amdgpu-flat-work-group-size"="{size}"' for size in ("1,64", "1,256", "128,128", "513,1024")),
            *(f'"amdgpu-num-vgpr"="{count}"' for count in (10, 41, 200)),
            *(f'"amdgpu-num-sgpr"="{count}"' for count in (14, 50, 90)),
            *(f'"amdgpu-agpr-alloc"="{count}"' for count in ("0", "6", "8,32")),
            *('"amdgpu-lds-size"="16384"', '"amdgpu-dynamic-vgpr-block-size"="16"'),
        )),
        "-mattr=+wavefrontsize64; -mattr=+cumode; -mattr=-xnack; -mattr=+enable-flat-scratch",
        "isEntryFunction: true; stackPtrOffsetReg: $sgpr32; wwmReservedRegs: [ $vgpr5 ]; "
        "vgprForAGPRCopy: $vgpr9",
    ),
    "SystemZ": Machine("s390x-linux; s390x-ibm-zos", "-mcpu=z15"),
    "LoongArch": Machine(
        "loongarch64", "-mattr=+d; -mattr=+f", module_flags='!"target-abi", !"lp64s"'
    ),
    "Hexagon": Machine("hexagon", "-mattr=+reserved-r19", own_keys="stackAlignBaseReg: $r16"),
    "Sparc": Machine("sparc; sparcv9", "-mattr=+reserve-l0", flags="-sparc-reserve-app-registers"),
    "AVR": Machine("avr", "-mcpu=attiny10", "avr_intrcc; avr_signalcc", '"interrupt"; "signal"'),
    "MSP430": Machine("msp430", conventions="msp430_intrcc"),
    "XCore": Machine("xcore"),
    "Other": Machine("bpfel; lanai; ve; m68k; xtensa; wasm32"),
}  # fmt: skip


class Case(NamedTuple):
    flags: str
    preamble: str
    """The file up to its body."""
    registers: list[str]


def make_case(machine: Machine, random: Random, llvm: int) -> Case:
    def some(own: str, common: tuple[str, ...] = (), most: int = 1) -> list[str]:
        """The machine's own alternatives are chosen as often as the common ones."""
        pools = [pool for pool in (own.split("; ") if own else (), common) if pool]
        chosen = (random.choice(random.choice(pools)) for _ in range(random.randint(0, most) if pools else 0))
        return list({text.partition(":")[0].partition("=")[0]: text for text in chosen}.values())

    triple = random.choice(machine.triples.split("; "))
    subtarget = some(machine.subtargets) or some(machine.subtargets) or some(machine.subtargets)
    flags = " ".join([f"-mtriple={triple}", *subtarget, *some(machine.flags, _FLAGS, 2)])
    convention = "".join(some(machine.conventions, tuple(_CONVENTIONS)) or some(machine.conventions))
    parameter = "ptr swifterror %e" * (random.random() < 0.1)
    attributes = " ".join(some(machine.attributes, _ATTRIBUTES, 3) + some(machine.attributes))
    lines = ["--- |", f"  define {convention} void @f({parameter}) {attributes} {{ unreachable }}"]
    for flag in some(machine.module_flags, _STACK_ALIGNMENTS) * (random.random() < 0.5):
        lines += "  !llvm.module.flags = !{!0}", f"  !0 = !{{i32 1, {flag}}}"
    lines += "...", "---", "name: f", "tracksRegLiveness: true", *some("", _SLOTS)
    lines += (f"{key}: true" for key in some("", _KEYS) if random.random() < 0.4)
    frame = ["isCalleeSavedInfoValid: true", *some("", _FRAME, 2)]
    if random.random() < 0.7 and not any(key.startswith("maxCall") for key in frame):
        frame.append("maxCallFrameSize: 0")
    lines.append(f"frameInfo: {{ {', '.join(frame)} }}")
    if own_keys := some(machine.own_keys, most=2):
        lines.append(f"machineFunctionInfo: {{ {', '.join(own_keys)} }}")
    tables = shipped_tables(llvm).subtarget(triple)
    names = tables.register_names if tables else ()
    # AMDGPU has thousands of tuples.
    chosen = [name for name in names if "_" not in name or len(names) < 2000 or random.random() < 0.02]
    return Case(flags, "\n".join(lines), chosen)
