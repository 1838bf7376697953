"""The short names that llc prints for special cases of an instruction. The first that fits counts."""

from mirls_backend.targets.riscv.shapes import Machine, Value, first_match

LOCALITY_HINTS = {"sp": "p1", "gp": "pall", "tp": "s1", "t0": "all"}
_FLOAT_STATE = {"fcsr": "csr", "frm": "rm", "fflags": "flags"}
_COUNTERS = ("cycle", "time", "instret", "cycleh", "timeh", "instreth")
_SIGN_INJECTIONS = {"FSGNJ": "fmv", "FSGNJN": "fneg", "FSGNJX": "fabs"}

# The values are as they are printed, so a control register goes by its name. A mask is `M`.
_ALIASES: dict[str, dict[str, str]] = {
    "ADDI": {"zero zero 0": "nop", "A zero B": "li {A}, {B}", "A B 0": "mv {A}, {B}"},
    "ADDIW": {"A B 0": "sext.w {A}, {B}"},
    "ADD": {f"zero zero {name}": f"ntl.{level}" for name, level in LOCALITY_HINTS.items()},
    **{
        opcode: {f"zero zero {name}": f"c.ntl.{level}" for name, level in LOCALITY_HINTS.items()}
        for opcode in ("C_ADD", "C_ADD_HINT")
    },
    "ADD_UW": {"A B zero": "zext.w {A}, {B}"},
    "ANDI": {"A B 255": "zext.b {A}, {B}"},
    "XORI": {"A B -1": "not {A}, {B}"},
    "SUB": {"A zero B": "neg {A}, {B}"},
    "SUBW": {"A zero B": "negw {A}, {B}"},
    "SLTIU": {"A B 1": "seqz {A}, {B}"},
    "SLTU": {"A zero B": "snez {A}, {B}"},
    "SLT": {"A B zero": "sltz {A}, {B}", "A zero B": "sgtz {A}, {B}"},
    "PACK": {"A B zero": "zext.h {A}, {B}"},
    "PACKW": {"A B zero": "zext.h {A}, {B}"},
    "AUIPC": {"zero A": "lpad {A}"},
    "BEQ": {"A zero B": "beqz {A}, {B}"},
    "BNE": {"A zero B": "bnez {A}, {B}"},
    "BGE": {"zero A B": "blez {A}, {B}", "A zero B": "bgez {A}, {B}"},
    "BLT": {"A zero B": "bltz {A}, {B}", "zero A B": "bgtz {A}, {B}"},
    "JAL": {"zero A": "j {A}", "ra A": "jal {A}"},
    "JALR": {
        "zero ra 0": "ret",
        "zero A 0": "jr {A}",
        "ra A 0": "jalr {A}",
        "A B 0": "jalr {A}, {B}",
        "zero A B": "jr {B}({A})",
        "ra A B": "jalr {B}({A})",
    },
    "FENCE": {"iorw iorw": "fence", "w A": "pause"},
    "CSRRS": {
        **{f"A {name} zero": f"rd{name} {{A}}" for name in _COUNTERS},
        **{f"A {name} zero": f"fr{end} {{A}}" for name, end in _FLOAT_STATE.items()},
        "A B zero": "csrr {A}, {B}",
        "zero A B": "csrs {A}, {B}",
    },
    "CSRRW": {
        **{f"zero {name} A": f"fs{end} {{A}}" for name, end in _FLOAT_STATE.items()},
        "zero A B": "csrw {A}, {B}",
        **{f"A {name} B": f"fs{end} {{A}}, {{B}}" for name, end in _FLOAT_STATE.items()},
    },
    "CSRRWI": {
        "zero frm A": "fsrmi {A}",
        "zero fflags A": "fsflagsi {A}",
        "zero A B": "csrwi {A}, {B}",
        "A frm B": "fsrmi {A}, {B}",
        "A fflags B": "fsflagsi {A}, {B}",
    },
    **{f"CSRR{end}": {"zero A B": f"csr{end.lower()} {{A}}, {{B}}"} for end in ("C", "CI", "SI")},
    **{
        name.upper().replace(".", "_"): {"zero zero": name, "A zero": f"{name} {{A}}"}
        for name in ("sfence.vma", "hfence.gvma", "hfence.vvma")
    },
    **{
        f"{name}_{size}{place}": {"A B B": f"{alias}.{size.lower()} {{A}}, {{B}}"}
        for name, alias in _SIGN_INJECTIONS.items()
        for size in "HSDQ"
        for place in ("", "_INX", "_IN32X")
    },
    **{f"VL{count}RE8_V": {"A B": f"vl{count}r.v {{A}}, ({{B}})"} for count in "1248"},
    "VRSUB_VX": {"A B zero M": "vneg.v {A}, {B}{M}"},
    "VWADD_VX": {"A B zero M": "vwcvt.x.x.v {A}, {B}{M}"},
    "VWADDU_VX": {"A B zero M": "vwcvtu.x.x.v {A}, {B}{M}"},
    "VNSRL_WX": {"A B zero M": "vncvt.x.x.w {A}, {B}{M}"},
    "VXOR_VI": {"A B -1 M": "vnot.v {A}, {B}{M}"},
    "VFSGNJN_VV": {"A B B M": "vfneg.v {A}, {B}{M}"},
    "VFSGNJX_VV": {"A B B M": "vfabs.v {A}, {B}{M}"},
    "VMAND_MM": {"A B B": "vmmv.m {A}, {B}"},
    "VMNAND_MM": {"A B B": "vmnot.m {A}, {B}"},
    "VMXOR_MM": {"A A A": "vmclr.m {A}"},
    "VMXNOR_MM": {"A A A": "vmset.m {A}"},
    **{
        f"CV_MUL{kind}N": {"A B C 0": f"cv.mul{kind.lower()} {{A}}, {{B}}, {{C}}"}
        for kind in ("S", "U", "HHS", "HHU")
    },
    "SF_CFLUSH_D_L1": {"zero": "sf.cflush.d.l1"},
    "SF_CDISCARD_D_L1": {"zero": "sf.cdiscard.d.l1"},
}


def alias_names(opcode_name: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(alias.split()[0] for alias in _ALIASES.get(opcode_name, {}).values()))


def alias_of(machine: Machine, features: frozenset[str], llvm_version: int) -> str | None:
    rules = _ALIASES.get(machine.name, {}).items()
    usable = (rule for rule in rules if _is_printed(machine, rule[1].split()[0], features, llvm_version))
    found = first_match(machine, usable)
    return found[0].format_map(found[1]) if found else None


def _is_printed(machine: Machine, alias: str, features: frozenset[str], llvm_version: int) -> bool:
    last: Value = machine.values[-1]
    if alias == "li":
        return isinstance(last, int)
    if alias == "lpad":
        return isinstance(last, int) and not features.isdisjoint(("zicfilp", "experimental-zicfilp"))
    if alias == "zext.h":
        return "zbb" not in features and ("64bit" in features) == (machine.name == "PACKW")
    if "ntl" in alias:
        return "zihintntl" in features
    if alias == "pause":
        return last == "0" and "zihintpause" in features
    if alias == "zext.b":
        return llvm_version >= 21
    return not alias.startswith(("fr", "fs")) or not features.isdisjoint(("f", "zfinx"))
