"""The immediates of barriers, hints, prefetches, system moves and pointer authentication."""

from mirls_backend.facets.arm_system import BARRIERS, DOMAINS, HINTS
from mirls_backend.facets.layouts import Field, between, names
from mirls_backend.facets.limits import among

_STORE_BYPASS = {
    0: "`ssbb`: no load speculatively bypasses a store to its virtual address",
    4: "`pssbb`: no load speculatively bypasses a store to its physical address",
}
_FAST_BARRIERS = {
    4 * domain + 3: f"`{name or 'sy'}nxs`: {words}, without waiting for accesses that have the XS attribute"
    for domain, (name, words) in enumerate(DOMAINS)
}
_HINTS = {
    **HINTS,
    6: "`dgh`: do not merge memory accesses across this point",
    7: "`xpaclri`: strip the signature from `$lr`",
    **{
        start + 2 * step: f"`{verb}i{key}{suffix}`: {action} {what} with key {key.upper()} and {modifier}"
        for start, suffix, what, modifier in (
            (8, "1716", "`$x17`", "`$x16`"),
            (24, "z", "`$lr`", "zero"),
            (25, "sp", "`$lr`", "`$sp`"),
        )
        for step, (verb, action, key) in enumerate(
            (verb, action, key) for verb, action in (("pac", "sign"), ("aut", "authenticate")) for key in "ab"
        )
    },
    17: "`psb csync`: profiling synchronization barrier",
    18: "`tsb csync`: trace synchronization barrier",
    19: "`gcsb dsync`: guarded control stack barrier",
    22: "`clrbhb`: clear the branch history",
    32: "`bti`: a branch target that no indirect branch may enter",
    34: "`bti c`: a branch target for indirect calls",
    36: "`bti j`: a branch target for indirect jumps",
    38: "`bti jc`: a branch target for indirect jumps and calls",
    39: "`pacm`: the next signing or authentication takes a second modifier",
    40: "`chkfeat x16`: clear the bits of `$x16` whose features are enabled",
}
_STATE_FIELDS = {
    30: "`DAIFSet`: mask the exceptions whose bits are set",
    31: "`DAIFClr`: unmask the exceptions whose bits are set",
    5: "`SPSel`: which stack pointer is used",
    4: "`PAN`: privileged access never",
    3: "`UAO`: user access override",
    26: "`DIT`: data-independent timing",
    25: "`SSBS`: speculative store bypass safe",
    28: "`TCO`: tag check override",
}
_STATE_BITS = {8: "`ALLINT`: mask all interrupts", 72: "`PM`: mask profiling exceptions"}
_MODES = Field(
    "mode",
    between(1, 3),
    {1: "`sm`: streaming mode", 2: "`za`: the ZA storage", 3: "both streaming mode and ZA"},
)
_SWITCH = Field("enable", between(0, 1), names("`smstop`: turn it off", "`smstart`: turn it on"))
_WHEN = Field(
    "when", between(0, 2), names("always", "if the caller is streaming", "if the caller is not streaming")
)
_KEY = Field(
    "key",
    between(0, 3),
    names("`ia`: instruction key A", "`ib`: instruction key B", "`da`: data key A", "`db`: data key B"),
)
_ANY = Field()
_RETENTION = (("keep", "to be kept"), ("strm", "to be used once"))


def _prefetches(kinds: dict[int, str], levels: tuple[str, ...]) -> Field:
    purposes = {"pld": "for a load", "pli": "instructions", "pst": "for a store"}
    meanings = {
        8 * number + 2 * depth + is_streamed: f"`{kind}{level}{policy}`: prefetch {purposes[kind]} "
        f"into {'the system-level cache' if level == 'slc' else level.upper()}, {words}"
        for number, kind in kinds.items()
        for depth, level in enumerate(levels)
        for is_streamed, (policy, words) in enumerate(_RETENTION)
    }
    return Field("prefetch", meanings=meanings)


def _trap_words(value: int) -> str:
    if value >> 8 == 0x55:
        return f"`#{value:#x}`: the trap of UBSan's check {value & 255}"
    if value >> 2 == 0xC470 >> 2:
        return f"`#{value:#x}`: pointer authentication has failed"
    return {1: "`#0x1`: `llvm.trap`", 0xF000: "`#0xf000`: `llvm.debugtrap`"}.get(value, "")


_RANGE_PREFETCHES = {
    4 * is_streamed + is_store: f"`{kind}{policy}`: prefetch for {access}, {words}"
    for is_store, (kind, access) in enumerate((("pld", "loads"), ("pst", "stores")))
    for is_streamed, (policy, words) in enumerate(_RETENTION)
}
_CONTROL = Field(meanings=lambda value: f"`c{value}`")

ROWS = (
    (r"HINT", [Field("hint", meanings=_HINTS)]),
    (r"BRK", [Field(meanings=_trap_words, offered=(1, 0xF000))]),
    (r"DMB", [Field("barrier", meanings=BARRIERS)]),
    (r"DSB", [Field("barrier", meanings=BARRIERS | _STORE_BYPASS)]),
    (r"DSBnXS", [Field("barrier", meanings=_FAST_BARRIERS, limit=among(*_FAST_BARRIERS))]),
    (r"ISB", [Field("barrier", meanings={15: "`sy`: full system"})]),
    (r"TSB", [Field("barrier", meanings={0: "`csync`: the only kind"})]),
    (r"MRR?S|MSRR?", [Field("system register")]),
    (r"MSRpstateImm4", [Field("field", between(0, 63), _STATE_FIELDS)]),
    (r"MSRpstateImm1", [Field("field", between(0, 511), _STATE_BITS), Field("", between(0, 1))]),
    (r"MSRpstate(svcrImm1|Pseudo)", [_MODES, _SWITCH, _WHEN]),
    (r"PRFU?M\w+", [_prefetches({0: "pld", 2: "pst", 1: "pli"}, ("l1", "l2", "l3", "slc"))]),
    (r"PRF[BHWD]_\w+", [_prefetches({0: "pld", 1: "pst"}, ("l1", "l2", "l3"))]),
    (r"RPRFM", [Field("prefetch", meanings=_RANGE_PREFETCHES)]),
    (
        r"STSHH",
        [Field("policy", meanings=names(*(f"`{name}`: the data is {words}" for name, words in _RETENTION)))],
    ),
    (r"SYS[LP]?xt\w*", [_ANY, _CONTROL, _CONTROL]),
    (r"AUT(x16x17|xMxN)?|PAC|BL?RA", [_KEY]),
    (r"AUT(RELLOAD)?PAC", [_KEY, _ANY, _KEY]),
    (r"LOADgotPAC|MOVaddrPAC|LOADauthptrstatic", [_ANY, _KEY]),
    (r"AUTH_TCRETURN\w*", [_ANY, _KEY]),
)
