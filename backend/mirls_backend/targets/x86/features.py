"""The features that X86 opcodes need, by rule: LLVM decodes every opcode on every CPU, so none is probed.

Nothing is claimed where llc itself writes an opcode without its feature, as it does with fences, x87 and
the shadow stack.
"""

from functools import cache

from mirls_backend.facets.features import Features
from mirls_backend.model import Target
from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding

# In each table, the first row counts that has a word with which the name or the operation starts.
_Table = dict[str, str]
_GENERAL: _Table = {
    "adx": "ADCX ADOX",
    "bmi": "ANDN BEXTR3 BEXTR6 BLSI3 BLSI6 BLSMSK BLSR TZCNT",
    "bmi2": "BZHI MULX PDEP PEXT RORX SARX SHLX SHRX",
    "tbm": "BEXTRI BLC BLSFILL BLSIC T1MSKC TZMSK",
    "lzcnt": "LZCNT",
    "popcnt": "POPCNT",
    "movbe": "MOVBE",
    "crc32": "CRC32",
    "cx8": "CMPXCHG8B LCMPXCHG8B",
    "cx16": "CMPXCHG16B LCMPXCHG16B",
    "cmpccxadd": "CMPCCXADD",
    "raoint": "AADD AAND AOR AXOR",
    "ccmp": "CCMP CTEST",
    "zu": "SETZUCC IMULZU",
    "push2pop2 ppx": "PUSH2P POP2P",
    "push2pop2": "PUSH2 POP2",
    "ppx": "PUSHP POPP",
    "sse2": "MOVNTI",
    "sse3": "ISTT_",
    "mmx": "MMX_",
    "avx": "VZERO VLDMXCSR VSTMXCSR AVX_ AVX1_",
    "avx2": "AVX2_",
    "avx512f": "AVX512_ KSET",
    "amx-movrs": "TILELOADDRS PTILELOADDRS",
    "amx-avx512": "TCVTROW PTCVTROW TILEMOVROW PTILEMOVROW",
    "amx-tile": "TILE PTILE LDTILECFG STTILECFG PLDTILECFG",
    "amx-int8": "TDPBS TDPBU PTDPBS PTDPBU",
    "amx-bf16": "TDPBF16 PTDPBF16",
    "amx-fp16": "TDPFP16 PTDPFP16",
    "amx-fp8": "TDPB TDPH PTDPB PTDPH",
    "amx-complex": "TCMM PTCMM",
    "amx-tf32": "TMMULTF32 PTMMULTF32",
    "amx-transpose": "T2RPN PT2RPN TT PTT TCONJ PTCONJ",
    "cldemote": "CLDEMOTE",
    "clflushopt": "CLFLUSHOPT",
    "clwb": "CLWB",
    "clzero": "CLZERO",
    "enqcmd": "ENQCMD",
    "fsgsbase": "RDFSBASE RDGSBASE WRFSBASE WRGSBASE",
    "fxsr": "FXSAVE FXRSTOR",
    "hreset": "HRESET",
    "invpcid": "INVPCID",
    "lwp": "LLWPCB SLWPCB LWP",
    "movdir64b": "MOVDIR64B",
    "movdiri": "MOVDIRI",
    "movrs": "MOVRS PREFETCHRST2",
    "mwaitx": "MONITORX MWAITX",
    "pconfig": "PCONFIG",
    "prefetchi": "PREFETCHIT",
    "ptwrite": "PTWRITE",
    "rdpid": "RDPID",
    "rdpru": "RDPRU",
    "rdrnd": "RDRAND",
    "rdseed": "RDSEED",
    "rtm": "XABORT XBEGIN XEND XTEST",
    "serialize": "SERIALIZE",
    "tsxldtrk": "XSUSLDTRK XRESLDTRK",
    "uintr": "CLUI STUI TESTUI SENDUIPI UIRET",
    "usermsr": "URDMSR UWRMSR",
    "waitpkg": "TPAUSE UMONITOR UMWAIT",
    "wbnoinvd": "WBNOINVD",
    "widekl": "AESDECWIDE AESENCWIDE",
    "kl": "ENCODEKEY",
    "xsavec": "XSAVEC",
    "xsaveopt": "XSAVEOPT",
    "xsave": "XSAVE XRSTOR",
}
_SSE: _Table = {
    "kl": "aesdec128 aesdec256 aesenc128 aesenc256 loadiwkey",
    "aes": "aes",
    "pclmul": "pclmul",
    "sha": "sha",
    "gfni": "gf2p8",
    "sse4.2": "pcmpestr pcmpistr pcmpgtq",
    "sse4.1": "blend dpp extractps insertps movntdqa mpsadbw packusdw pblend pcmpeqq pextrb pextrd pextrq"
    " phminposuw pinsrb pinsrd pinsrq pmaxsb pmaxsd pmaxud pmaxuw pminsb pminsd pminud pminuw pmovsx pmovzx"
    " pmuldq pmulld ptest round",
    "sse4a": "extrq insertq movntsd movntss",
    "ssse3": "pabs palignr phadd phsub pmaddubsw pmulhrsw pshufb psign",
    "sse3": "addsub hadd hsub lddqu movddup movshdup movsldup",
}
_MMX: _Table = {
    "ssse3": _SSE["ssse3"],
    "sse2": "cvtpd cvttpd cvtpi2pd movdq2q movq2dq paddq pmuludq psubq",
    "sse": "cvt maskmovq movntq pavg pextrw pinsrw pmax pmin pmovmskb pmulhuw psadbw pshufw",
}
_VEX: _Table = {
    "f16c": "cvtph2ps cvtps2ph",
    "avxneconvert": "bcstne cvtne",
    "avxifma": "pmadd52",
    "avxvnni": "pdpbusd pdpwssd",
    "avxvnniint8 or avx10.2": "pdpb",
    "avxvnniint16 or avx10.2": "pdpw",
    "avx gfni": "gf2p8",
    "sha512": "sha512",
    "sm3": "sm3",
    "sm4": "sm4",
    "xop": "permil2",
    "avx": "permil perm2f128 ptest",
    "avx2": "broadcasti extracti inserti gather pgather pblendd pbroadcast perm pmaskmov psllv psrav psrlv",
}
_EVEX: _Table = {
    "avx10.2": "comx ucomx minmax mpsadbw dpphps cvt2p cvtbf16 cvttbf16 cvtbias cvthf8 cvtph2bf8 cvtph2hf8"
    " cvtph2i cvttph2i cvtps2i cvttps2i pdpbs pdpbuu pdpwsu pdpwu",
    "avx10.2 movrs": "movrs",
    "avx10.2 sm4": "sm4",
    "amx-avx512": "tcvtrow tilemovrow",
    "avx512bf16": "cvtne dpbf16",
    "avx512bitalg": "popcntb popcntw pshufbit",
    "avx512vpopcntdq": "popcnt",
    "avx512bmm": "bmac bitrev",
    "avx512cd": "pbroadcastm pconflict plzcnt",
    "avx512ifma": "pmadd52",
    "avx512vbmi": "permb permi2b permt2b pmultishift",
    "avx512vbmi2": "pcompressb pcompressw pexpandb pexpandw pshld pshrd",
    "avx512vnni": "pdp",
    "avx512vp2intersect": "p2intersect",
    "avx512f gfni": "gf2p8",
    "avx512f vaes": "aes",
    "avx512f vpclmulqdq": "pclmul",
    "avx512bw": "movdqu8 movdqu16 palignr pmaddwd pmovb2m pmovw2m pslldq psrldq punpckhwd punpcklwd",
    "avx512dq": "and or xor broadcastf32x2 broadcasti32x2 cvtqq2pd cvtqq2ps cvtuqq2pd cvtuqq2ps pextrd"
    " pextrq pinsrd pinsrq pmovd2m pmovq2m pmovm2d pmovm2q pmullq range",
    "avx512f": "pmovd pmovq pmovsd pmovsq pmovusd pmovusq shuff shufi",
}
# llc picks these for `fp128` whether or not the CPU has `avx512dq`.
_QUAD_PRECISION_LOGIC = {f"V{name}PSZ128{form}" for name in ("AND", "OR", "XOR") for form in ("rr", "rm")}
_OLD_NAMES = {"avx10.2": "avx10.2-256"}


@cache
def _starts(words: str) -> tuple[str, ...]:
    return tuple(words.split())


def _find(table: _Table, name: str) -> list[str]:
    row = next((needs for needs, words in table.items() if name.startswith(_starts(words))), "")
    return [row] if " or " in row else row.split()


def _general(opcode: Opcode) -> list[str]:
    name = opcode.name
    if name.startswith("CFCMOV"):
        return ["cf"]
    marks = {"ndd": "_ND", "nf": "_NF", "egpr": "_EVEX"}
    return _find(_GENERAL, name) + [feature for feature, mark in marks.items() if mark in name]


def _mask(opcode: Opcode, operation: str) -> list[str]:
    is_word = operation[-1] == "w" and operation not in ("kaddw", "ktestw")
    feature = "avx512f" if is_word else "avx512dq" if operation[-1] in "bw" else "avx512bw"
    return [feature, *_general(opcode)]


def _legacy(opcode: Opcode, operation: str) -> list[str]:
    if encoding.vector_bits(opcode) == 64:
        return ["mmx", *_find(_MMX, operation)] if opcode.name.startswith("MMX_") else []
    is_single = operation.endswith(("ps", "ss", "ss2si")) and not operation.startswith(
        ("cvtd", "cvtp", "cvtsd")
    )
    return _find(_SSE, operation) or ["sse" if is_single else "sse2"]


def _vex(opcode: Opcode, operation: str) -> list[str]:
    is_wide = encoding.vector_bits(opcode) > 128
    if operation.startswith(("fm", "fnm")):
        return ["fma" if operation[-3].isdigit() else "fma4"]
    if operation.startswith("aes"):
        return ["vaes"] if is_wide else ["avx", "aes"]
    if operation.startswith("pclmul"):
        return ["vpclmulqdq"] if is_wide else ["avx", "pclmul"]
    is_integer = operation.startswith(("p", "mpsadbw", "movntdqa"))
    broadcasts_register = operation.startswith("broadcast") and not opcode.may_load
    return _find(_VEX, operation) or ["avx2" if (is_wide and is_integer) or broadcasts_register else "avx"]


def _evex(opcode: Opcode, operation: str) -> list[str]:
    if opcode.name in _QUAD_PRECISION_LOGIC:
        return ["avx512f", "avx512vl"]
    needs = _find(_EVEX, operation) or [_evex_by_elements(opcode, operation)]
    is_short = ("Z128" in opcode.name or "Z256" in opcode.name) and not operation.startswith(("movh", "movl"))
    return [*needs, "avx512vl"] if is_short and needs[0] != "avx10.2" else needs


def _evex_by_elements(opcode: Opcode, operation: str) -> str:
    saturates = operation.startswith("cvtt") and operation.endswith(("qs", "is"))
    if "bf16" in operation or saturates or opcode.name.startswith(("VMOVZPDI", "VMOVZPWI")):
        return "avx10.2"
    if operation.endswith(("ph", "sh", "phx", "movw")) or operation.startswith(
        ("cvtph", "cvttph", "cvtsh", "cvttsh")
    ):
        return "avx512f" if operation in ("cvtph2ps", "cvtps2ph") else "avx512fp16"
    if operation.endswith(("32x8", "64x2", "2qq", "2uqq")) or operation.startswith(("fpclass", "reduce")):
        return "avx512dq"
    return "avx512bw" if operation.endswith(("b", "w")) else "avx512f"


class X86Features(Features):
    def __init__(self, target: Target) -> None:
        super().__init__(target)
        # X86's tests of one pass often name no CPU, and use whatever opcodes they like.
        self.is_checked = self.tables.cpu not in ("", "generic")

    def required(self, opcode: Opcode) -> tuple[str, ...]:
        """Less what this version of LLVM has no name for."""
        if opcode.is_target_independent:
            return ()
        known = self.tables.feature_names
        needs = (
            [name if name in known else _OLD_NAMES.get(name, name) for name in need.split(" or ")]
            for need in self._needs(opcode)
        )
        return tuple(filter(None, (" or ".join(name for name in need if name in known) for need in needs)))

    def _needs(self, opcode: Opcode) -> list[str]:
        if opcode.name.startswith("CMOV") and encoding.is_encoded(opcode):
            # LLVM takes it for granted with SSE, and in 64-bit mode.
            is_assumed = not self.tables.features.isdisjoint(("sse", "64bit-mode"))
            return _general(opcode) if is_assumed else ["cmov"]
        if not encoding.is_vector(opcode):
            return _general(opcode)
        operation, scheme = encoding.operation(opcode), encoding.scheme(opcode)
        if opcode.name.startswith("K"):
            return _mask(opcode, operation)
        if scheme == encoding.XOP:
            return ["xop"]
        return {encoding.LEGACY: _legacy, encoding.VEX: _vex, encoding.EVEX: _evex}[scheme](opcode, operation)
