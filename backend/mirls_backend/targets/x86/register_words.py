"""X86's registers in the System V, Windows and 32-bit C conventions."""

from collections.abc import Mapping

from mirls_backend.facets.register_words import SAVED, TEMPORARY, RegisterWords, alike, arguments, numbered

_EVERYWHERE = {
    "rsp": "the stack pointer",
    "rbp": f"the frame pointer if there is one, and {SAVED}",
    "rbx": SAVED,
    "rip": "the instruction pointer: the address of the next instruction",
    "eflags": "the status flags: carry, parity, adjust, zero, sign and overflow",
    "df": "the direction flag of string instructions",
    "mxcsr": "SSE's rounding mode, exception masks and exception flags",
    "fpcw": "the x87 control word: precision, rounding mode and exception masks",
    "fpsw": "the x87 status word: condition bits and exception flags",
    "ssp": "the shadow stack pointer",
}
_VECTOR = "floating-point or vector"
_SYSTEM_V = {
    **arguments("rdi rsi rdx rcx r8 r9"),
    "rax": "the result; in a variadic call, `$al` counts the vector registers used",
    "rdx": "argument 3, and result 2",
    "r10": f"the static chain, and otherwise {TEMPORARY}",
    "r11": TEMPORARY,
    **alike("r12 r13 r14 r15", SAVED),
    **arguments(numbered("xmm{}", range(8)), results=2, kind=_VECTOR),
    **alike(numbered("xmm{}", range(8, 32)), TEMPORARY),
}
_WINDOWS = {
    **arguments("rcx rdx r8 r9"),
    "rax": "the result",
    **alike(f"r10 r11 xmm4 xmm5 {numbered('xmm{}', range(16, 32))}", TEMPORARY),
    **alike("rsi rdi r12 r13 r14 r15", SAVED),
    **arguments(numbered("xmm{}", range(4)), results=1, kind="floating-point"),
    **alike(numbered("xmm{}", range(6, 16)), f"its low 128 bits are {SAVED}"),
}
_32_BIT = {"rax": "the result", "rdx": "the high half of a 64-bit result", "rcx": TEMPORARY} | alike(
    "rsi rdi", SAVED
)


class X86RegisterWords(RegisterWords):
    ordinary_classes = ("gr(8|16|32|64)", "vr(128|256|512)", "vr(128|256)x", "vk64", "vk16pair", "rfp80")

    def abi_roles(self) -> Mapping[str, str]:
        if self.tables.arch != "x86_64":
            return _EVERYWHERE | _32_BIT
        return _EVERYWHERE | (_WINDOWS if self.tables.os in ("windows", "uefi") else _SYSTEM_V)
