"""What becomes of each attribute, calling convention and flag of LLVM 19 to 23.

One is *dropped* if it only makes a promise or steers the optimiser, so that code which ignores it is right.
It is *carried* into the output's IR if llc acts on it after selection. Any other is honoured or refused.
"""

import re
from collections.abc import Collection, Iterable

from mirls_grammar.calling_conventions import convention_in
from mirls_grammar.llvm_ir.syntax import IrError, IrInstruction


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FAST_MATH = _words("fast nnan ninf nsz arcp contract afn reassoc")
_FLAGS = {
    **dict.fromkeys(("add", "sub", "mul", "shl", "trunc"), _words("nuw nsw")),
    **dict.fromkeys(("udiv", "sdiv", "lshr", "ashr"), _words("exact")),
    **dict.fromkeys(_words("fneg fadd fsub fmul fdiv frem fcmp fptrunc fpext sitofp phi select"), _FAST_MATH),
    "or": _words("disjoint"),
    "zext": _words("nneg"),
    "uitofp": _FAST_MATH | {"nneg"},
    "icmp": _words("samesign"),
    "getelementptr": _words("inbounds nusw nuw inrange"),
    **dict.fromkeys(("load", "store"), _words("volatile atomic")),
    "atomicrmw": _words("volatile"),
    "cmpxchg": _words("volatile weak"),
}
"""All but `volatile` and `atomic` only allow more outcomes, and are dropped."""

_DROPPED_FROM_VALUES = _words("""
    align allocalign allocptr captures dead_on_return dead_on_unwind dereferenceable dereferenceable_or_null
    elementtype immarg initializes noalias nocapture noext nofpclass nofree nonnull noundef range readnone
    readonly returned writable writeonly
""")
_EXTENSIONS = {"signext": "G_SEXT", "zeroext": "G_ZEXT"}
_ON_VALUES = _DROPPED_FROM_VALUES | _EXTENSIONS.keys() | {"sret"}
"""A convention's data has no place of its own for `sret`, which is therefore passed like any pointer."""

_DROPPED_FROM_FUNCTIONS = _words("""
    allockind allocsize alwaysinline argmemonly builtin coro_elide_safe coro_only_destroy_when_complete
    disable_sanitizer_instrumentation flatten inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint
    jumptable memory mustprogress nobuiltin nocallback nocreateundeforpoison nodivergencesource noduplicate
    nofree noinline noipa noprofile norecurse nosanitize_bounds nosanitize_coverage nosync optdebug
    optforfuzzing optnone readnone readonly sanitize_address sanitize_alloc_token sanitize_hwaddress
    sanitize_memory sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread
    sanitize_type skipprofile speculatable willreturn writeonly
""")
CARRIED = _words("""
    alignstack cold convergent denormal_fpenv fn_ret_thunk_extern hot minsize nocf_check noimplicitfloat
    nonlazybind nooutline noredzone noreturn nounwind null_pointer_is_valid optsize returns_twice
    shadowcallstack speculative_load_hardening strictfp uwtable vscale_range
""")
GUARDING_THE_STACK = _words("ssp sspstrong safestack sanitize_memtag")
"""They add code only to a function that has an object to guard."""
_ON_FUNCTIONS = _DROPPED_FROM_FUNCTIONS | CARRIED | GUARDING_THE_STACK

LINKING = _words("""
    private internal available_externally linkonce linkonce_odr weak weak_odr external dso_local
    dso_preemptable default hidden protected dllexport
""")
PLACING = _words("unnamed_addr local_unnamed_addr section partition comdat align prefalign")

_ABOUT_THE_CALL = _words("alignstack nocf_check")
"""Carried for a function, but on a call they change the call itself."""
_UNSUPPORTED = _ABOUT_THE_CALL | _words("""
    addrspace byref byval dllimport gc hybrid_patchable inalloca inreg musttail naked nest nomerge
    personality preallocated prefix presplitcoroutine prologue sspreq swiftasync swifterror swiftself
""")
_CHANGES_THE_CONVENTION = re.compile(
    r'"(?:interrupt|signal|thunk|no_calle[er]_saved_registers|cmse_nonsecure_\w+|aarch64_\w+|long-call|far)"'
)
_ADDS_CALLS = re.compile(r'"(?:instrument-function-(?:entry|exit)(?:-inlined)?|trap-func-name)"')
_KNOWN = _ON_VALUES.union(_ON_FUNCTIONS, LINKING, PLACING, *_FLAGS.values())


def name_of(word: str) -> str:
    """Without its arguments or value. A string attribute keeps its quotes."""
    found = re.match(r'"[^"]*"|\w*', word)
    return found[0] if found else word


def check_flags(instruction: IrInstruction) -> None:
    names_operation = instruction.opcode in ("icmp", "fcmp", "atomicrmw")
    _allow(instruction.words[: -1 if names_operation else None], _FLAGS.get(instruction.opcode, ()))


def extension_of(attributes: Collection[str]) -> str:
    return next((opcode for name, opcode in _EXTENSIONS.items() if name in attributes), "G_ANYEXT")


def check_parameter(words: Iterable[str]) -> None:
    _allow(words, _ON_VALUES)


def check_definition(before: Collection[str], after: Iterable[str], conventions: Collection[str]) -> None:
    _allow(_without_convention(before, conventions), _ON_VALUES | LINKING)
    _allow(after, _ON_FUNCTIONS | PLACING)


def check_call(before: Collection[str], after: Iterable[str], conventions: Collection[str]) -> None:
    _allow(_without_convention(before, conventions), _ON_VALUES | _FAST_MATH | {"tail", "notail"})
    _allow(after, _ON_FUNCTIONS - _ABOUT_THE_CALL)


def check_callee(words: Iterable[str]) -> None:
    """Those of a function that its callers must act on."""
    for name in map(name_of, words):
        if name in ("dllimport", "nomerge", "nocf_check") or _CHANGES_THE_CONVENTION.fullmatch(name):
            raise IrError(f"a call of a function that is `{name}` is not supported")


def is_convention(word: str) -> bool:
    return re.fullmatch(r"ccc|cc ?\d+", word) is not None or convention_in(word) != "ccc"


def _without_convention(words: Collection[str], conventions: Collection[str]) -> list[str]:
    written = [word for word in words if is_convention(word)]
    for word in written:
        if convention_in(word) not in map(convention_in, conventions):
            raise IrError(f"the calling convention `{word}` is not supported")
    return [word for word in words if word not in written]


def _allow(words: Iterable[str], allowed: Collection[str]) -> None:
    """LLVM itself gives no meaning to a string attribute that it does not know."""
    for name in map(name_of, words):
        if name in allowed:
            continue
        if name in _UNSUPPORTED or _CHANGES_THE_CONVENTION.fullmatch(name) or _ADDS_CALLS.fullmatch(name):
            raise IrError(f"`{name}` is not supported")
        if not name.startswith('"'):
            raise IrError(
                f"`{name}` is not allowed here" if name in _KNOWN else f"`{name}` is not a known attribute"
            )
