"""Where LLVM 22's own output is wrong. Each has IR that shows it, with the flags for llc."""

import re
from typing import NamedTuple

_USE = "declare void @use(ptr)\n"
_CALL = "  %a = alloca [{} x i8], align {}\n  call void @use(ptr %a)\n"
_SOMETIMES = """\
  %c = load i1, ptr @use
  br i1 %c, label %end, label %work
work:
{}  br label %end
end:
"""
_KEEPING_A_VECTOR = """\
  %v = load <vscale x 1 x i64>, ptr @use
  call void @use(ptr null)
  store <vscale x 1 x i64> %v, ptr @use
"""
_CATCHING = """\
  %a = alloca i8, align 8192
  %n = load i32, ptr @use
  %b = alloca i8, i32 %n
  store ptr %b, ptr %a
  invoke void @use(ptr %a) to label %end unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  br label %end
end:
"""


class Fault(NamedTuple):
    what: str
    flags: str
    ir: str
    finding: str
    """A pattern for the rule and the message."""
    sign: str
    """A pattern that the function matches."""
    after: str = "prologepilog"


def _function(attributes: str, body: str, convention: str = "") -> str:
    return f"{_USE}define {convention} void @f() {attributes} {{\n{body}  ret void\n}}\n"


def _clobbering(*names: str) -> str:
    return '  call void asm sideeffect "", "' + ",".join(f"~{{{name}}}" for name in names) + '"()\n'


FAULTS = (
    Fault(
        "Thumb1 leaves pushed high registers out of the CFA",
        "-mtriple=thumbv6m-none-eabi",
        _function("", _clobbering("r8") + _CALL.format(8, 4)),
        r"wrong-cfa: .* CFA is `\$(sp|r11)",
        r"= frame-setup tMOVr (killed )?\$r(8|9|10|11)\b.*\n(.*\n){0,3}? *frame-setup tPUSH",
    ),
    Fault(
        "32-bit PowerPC misplaces the condition registers' save unless `cr2` is among them",
        "-mtriple=powerpc-linux-gnu",
        _function("", _clobbering("cr4", "r31") + _CALL.format(8, 4)),
        r"register-not-preserved: (`\$cr[34]`|this overwrites)",
        r"\$r12 = MFCR implicit (killed )?\$cr[34]",
    ),
    Fault(
        "RISC-V saves vector registers before it has realigned the stack, but as if it had",
        "-mtriple=riscv64 -mattr=+v",
        _function("", _clobbering("v1") + _CALL.format(8, 64), "riscv_vector_cc"),
        r"register-not-preserved: `\$v\d+`|wrong-slot-address: .* has not been set up",
        r"frame-setup VS\dR_V",
    ),
    Fault(
        "RISC-V spills vectors over the registers that `__riscv_save` has saved",
        "-mtriple=riscv64 -mattr=+v,+save-restore",
        _function("", _KEEPING_A_VECTOR),
        r"register-not-preserved: this overwrites",
        r"(?s)__riscv_save_.*VS\dR_V",
    ),
    Fault(
        "RISC-V's epilogue forgets most of a large frame in the CFA once it has freed the vectors",
        "-mtriple=riscv64 -mattr=+v",
        _function("", "  %v = alloca <vscale x 1 x i64>\n  call void @use(ptr %v)\n" + _CALL.format(5000, 8)),
        r"wrong-cfa: this says that the CFA is `\$x2",
        r"frame-destroy PseudoReadVLENB|frame-destroy CSRRS",
    ),
    Fault(
        "RISC-V's probing loops base the CFA on their own size alone",
        "-mtriple=riscv64 -mattr=+save-restore",
        _function('"probe-stack"="inline-asm"', _CALL.format(70000, 8)),
        r"wrong-cfa: this says that the CFA is `\$x6",
        r"frame-setup CFI_INSTRUCTION def_cfa \$x6",
    ),
    Fault(
        "X86 branches past a shrink-wrapped prologue that probes while it realigns",
        "-mtriple=x86_64-linux-gnu",
        _function(
            '"probe-stack"="inline-asm"',
            "  %a = alloca i8, align 8192\n" + _SOMETIMES.format("  call void @use(ptr %a)\n"),
        ),
        r"wrong-slot-address|register-not-preserved|stack-",
        r"(?s)body:(?:(?!frame-setup).)*JCC_1.*frame-setup CMP64rr \$r11, \$rsp",
    ),
    Fault(
        "Thumb2's dispatch of exceptions realigns the base pointer with a mask that it cannot encode",
        "-mtriple=thumbv7-apple-ios",
        _function("personality ptr @use", _CATCHING),
        r"immediate-range: operand 2 of `t2BICri`",
        r"\$r6 = t2BICri",
        "arm-pseudo",
    ),
    Fault(
        "X86's shrink-wrapped epilogue frees the padding for `push2` without a directive",
        "-mtriple=x86_64-linux-gnu -mattr=+push2pop2,+ppx",
        _function(
            "uwtable",
            _SOMETIMES.format(_clobbering("rbx", "r12", "r14", "r15") + "  call void @use(ptr null)\n"),
        ),
        r"wrong-cfa: at this return",
        r"frame-destroy POP2",
        "cfi-instr-inserter",
    ),
)


def known_fault(finding: str, function: str) -> Fault | None:
    return next(
        (each for each in FAULTS if re.match(each.finding, finding) and re.search(each.sign, function)), None
    )
