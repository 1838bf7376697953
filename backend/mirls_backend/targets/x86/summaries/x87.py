"""The x87 unit: its instructions, and the pseudos that use `$fp0` to `$fp6` as if they were no stack."""

from mirls_backend.targets.x86.summaries.words import WORDS

_TOP, _SLOT = "`$st0`", "{a:stack}"
_STATUS = "the x87 status word"


def _arithmetic(ending: str, left: str, right: str, rest: str) -> dict[str, str]:
    return {
        name + ending: template.replace("{y}", left).replace("{x}", right) + rest
        for name, template in WORDS["arithmetic"].items()
    }


_IN_MEMORY, _INTEGER = "a <real> value in memory", "a signed <w>-bit integer in memory"
_PSEUDO = ", as <real2> x87 floating-point values"

FAMILIES = {
    **_arithmetic("_Fp<real2>", "{a}", "{b}", _PSEUDO),
    **_arithmetic("_Fp<real2>m", "{a}", "a value in memory", _PSEUDO),
    **_arithmetic("_Fp<real2>m<real>", "{a}", _IN_MEMORY, _PSEUDO),
    **_arithmetic("_FpI<w>m<real2>", "{a}", _INTEGER, _PSEUDO),
    **_arithmetic("_F<real>m", _TOP, _IN_MEMORY, f", into {_TOP}"),
    **_arithmetic("_FI<w>m", _TOP, _INTEGER, f", into {_TOP}"),
    **_arithmetic("_FST0r", _TOP, _SLOT, f", into {_TOP}"),
    **_arithmetic("_F<pop>rST0", _SLOT, _TOP, f", into {_SLOT}<pop>"),
    "<unary>_Fp<real>": "<unary> {a}, a <real> x87 floating-point value",
    "<unary>_F": f"<unary> {_TOP}, the top of the x87 stack",
    "FP80_ADD(r|m32)": "adds {a} and {b} with the x87 unit switched to its full 80-bit precision",
    "CMOV<when>_Fp<real>": "is an x87 conditional move: it selects {b:if-true} if <when>, and otherwise"
    " {a:if-false}",
    "CMOV<when>_F": f"is an x87 conditional move: it copies {_SLOT} to {_TOP} if <when>",
    # Loads and stores.
    "LD_Fp0<real>": "gives the <real> x87 floating-point constant +0.0",
    "LD_Fp1<real>": "gives the <real> x87 floating-point constant 1.0",
    "LD_Fp<real>m": "loads a <real> floating-point value from memory into an x87 register",
    "LD_Fp<real>m<real2>": "loads a <real> floating-point value from memory into an x87 register, and extends"
    " it to a <real2> one",
    "ILD_Fp<w>m<real>": "loads a signed <w>-bit integer from memory, and converts it to a <real> x87"
    " floating-point value",
    "ST_FpP?<real>m ST_FpP?<real2>m<real>": "stores the x87 register {b:stored} to memory, as a <real>"
    " floating-point value",
    "IST_Fp<w>m<real>": "converts {b:stored} to a signed <w>-bit integer in the current rounding mode, and"
    " stores that to memory",
    "ISTT_Fp<w>m<real> FP<real>_TO_INT<w>_IN_MEM": "converts {b:stored} to a signed <w>-bit integer,"
    " truncating toward zero, and stores that to memory",
    "LD_F0": "pushes +0.0 onto the x87 stack",
    "LD_F1": "pushes 1.0 onto the x87 stack",
    "FLDPI": "pushes pi onto the x87 stack",
    "FLDL2E": "pushes the base-2 logarithm of e onto the x87 stack",
    "FLDL2T": "pushes the base-2 logarithm of 10 onto the x87 stack",
    "FLDLG2": "pushes the base-10 logarithm of 2 onto the x87 stack",
    "FLDLN2": "pushes the natural logarithm of 2 onto the x87 stack",
    "LD_F<real>m": "loads a <real> floating-point value from memory, and pushes it onto the x87 stack",
    "LD_Frr": f"pushes a copy of {_SLOT} onto the x87 stack",
    "ILD_F<w>m": "loads a signed <w>-bit integer from memory, converts it, and pushes it onto the x87 stack",
    "FBLDm": "loads a packed decimal from memory, converts it, and pushes it onto the x87 stack",
    "ST_F<pop><real>m": f"stores {_TOP} to memory as a <real> floating-point value<pop>",
    "ST_F<pop>rr": f"copies {_TOP} to {_SLOT}<pop>",
    "IST_F<pop><w>m": f"stores {_TOP} to memory as a signed <w>-bit integer, in the current rounding"
    f" mode<pop>",
    "ISTT_F<pop><w>m": f"stores {_TOP} to memory as a signed <w>-bit integer, truncating toward zero<pop>",
    "FBSTPm": f"stores {_TOP} to memory as a packed decimal, and pops the x87 stack",
    "XCH_F": f"exchanges (swaps) {_TOP} and {_SLOT}",
    # Comparisons.
    "<quiet>COM_Fpr<real>": f"compares {{a}} with {{b}}, and sets {_STATUS}; <quiet>",
    "<quiet>COM_FpIr<real>": "compares the x87 values {a} and {b}, and sets the flags ZF, PF and CF; <quiet>",
    "<quiet>COM_FI<pop>r": f"compares {_TOP} with {_SLOT}, and sets the flags ZF, PF and CF<pop>; <quiet> !",
    "UCOM_FPPr": f"compares {_TOP} with `$st1`, sets {_STATUS}, and pops both; a quiet NaN raises no"
    f" exception",
    "FCOMPP": f"compares {_TOP} with `$st1`, sets {_STATUS}, and pops both",
    "<quiet>COM_F<pop>r <quiet>COM<pop>_FST0r": f"compares {_TOP} with {_SLOT}, and sets {_STATUS}<pop>;"
    f" <quiet>",
    "FCOM<pop><real>m": f"compares {_TOP} with {_IN_MEMORY}, and sets {_STATUS}<pop>",
    "FICOM<pop><w>m": f"compares {_TOP} with {_INTEGER}, and sets {_STATUS}<pop>",
    "TST_Fp<real>": f"compares {{a}} with zero, and sets {_STATUS}",
    "TST_F": f"compares {_TOP} with zero, and sets {_STATUS}",
    "XAM_Fp<real>": f"classifies {{a}} as a NaN, an infinity, a zero and so on, in {_STATUS}",
    "XAM_F": f"classifies {_TOP} as a NaN, an infinity, a zero and so on, in {_STATUS}",
    # Functions.
    "FSIN": f"replaces {_TOP} with its sine",
    "FCOS": f"replaces {_TOP} with its cosine",
    "FSINCOS": f"replaces {_TOP} with its sine, and pushes its cosine",
    "FPTAN": f"replaces {_TOP} with its tangent, and pushes 1.0",
    "FPATAN": f"replaces `$st1` with the arctangent of `$st1` over {_TOP}, and pops the x87 stack",
    "F2XM1": f"replaces {_TOP} with 2 to that power, minus 1",
    "FYL2X": f"multiplies `$st1` by the base-2 logarithm of {_TOP}, and pops the x87 stack",
    "FYL2XP1": f"multiplies `$st1` by the base-2 logarithm of {_TOP} + 1, and pops the x87 stack",
    "FPREM": f"replaces {_TOP} with its partial remainder by `$st1`, truncating the quotient",
    "FPREM1": f"replaces {_TOP} with its partial IEEE remainder by `$st1`, rounding the quotient to nearest",
    "FRNDINT": f"rounds {_TOP} to an integer, in the current rounding mode",
    "FSCALE": f"multiplies {_TOP} by 2 to the power of `$st1`, truncated",
    "FXTRACT": f"replaces {_TOP} with its exponent, and pushes its significand",
    # Control.
    "FLDCW16m": "loads the x87 control word, which sets rounding and precision, from memory",
    "FNSTCW16m": "stores the x87 control word to memory",
    "FNSTSW16r": f"copies {_STATUS} to `$ax`",
    "FNSTSWm": f"stores {_STATUS} to memory",
    "FLDENVm": "loads the x87 environment from memory",
    "FSTENVm": "stores the x87 environment to memory, and masks all x87 exceptions",
    "FRSTORm": "loads the whole x87 state from memory",
    "FSAVEm": "stores the whole x87 state to memory, and resets the unit",
    "FNINIT": "resets the x87 unit",
    "FNCLEX": "clears the x87 exception flags",
    "FFREE<pop>": f"marks {_SLOT} as empty<pop>",
    "FINCSTP": "increments the x87 stack's top pointer, freeing nothing",
    "FDECSTP": "decrements the x87 stack's top pointer",
    "FNOP": "does nothing, in the x87 unit",
    "WAIT": "raises any x87 exception that is pending",
    "MMX_EMMS FEMMS": "ends MMX code, by marking the x87 registers as empty",
}
