"""SVE's predicates and comparisons, and its counts of elements."""

from mirls_backend.targets.aarch64.summaries.sve.words import ACTIVE

_COMPARE = (
    "compares the <e>-bit %selements that `Pg` makes active, and sets a predicate true where {n:left} is"
)
_FLAGS = "; it also sets the condition flags"
_COUNT = "the number of <unit>s in a scalable vector, limited by `pattern`, times `multiplier`"

PREDICATES = {
    "PTRUE<tested><any>": "initializes a predicate: sets the <e>-bit elements that `pattern` covers to true "
    "(active), and the others to false<tested>",
    "PTRUE_C<any>": "sets a predicate-as-counter to all true (active), for <e>-bit elements",
    "PFALSE": "sets every element of a predicate to false (inactive)",
    "PTEST_PP(_ANY|_FIRST)?": "tests the elements of the predicate {n} that `Pg` makes active, "
    "and sets the condition flags",
    "<predicate_logic><tested>_PPzPP": "takes <predicate_logic>, two predicates, where `Pg` is true, "
    "and false elsewhere<tested>",
    "SEL_PPPP": "selects the elements of the predicate {n:true} where `Pg` is true, "
    "otherwise those of {m:false}",
    "PSEL_PPPRI<any>": "selects the predicate {n} if the <e>-bit element `slice` plus `offset` of {m} is "
    "true, otherwise all false",
    "PFIRST_B": f"sets the first element that `Pg` makes active to true in the predicate {{n}}{_FLAGS}",
    "PNEXT<any>": "makes a predicate of the next <e>-bit element of `Pg` after the last true one of "
    f"{{n}}{_FLAGS}",
    "BRK<break><tested>_PPzP": "sets the elements of `Pg` <break> the first true one of {n}, "
    "and clears all others<tested>",
    "BRK<break>_PPmP": "sets the elements of `Pg` <break> the first true one of {n}, clears the later ones, "
    "and keeps the inactive ones of {d}",
    "BRKP<break><tested>_PPzPP": "if the last active element of {n} is true, sets the elements of `Pg` "
    "<break> the first true one of {m}; all others are cleared<tested>",
    "BRKN<tested>_PPzP": "keeps the predicate {m} if the last element of {n} that `Pg` makes active is true, "
    "otherwise clears it<tested>",
    "WHILE<while>_<predicates><r>[WX]<any>": "makes <predicates> of <e>-bit elements that are true while the "
    "<r>-bit "
    f"{{n:counter}}, counting <while> by one for each, is <while.1> {{m:limit}}{_FLAGS}",
    "WHILERW_PXX<any>": "makes a predicate of the <e>-bit elements that are free of a read-after-write "
    "conflict "
    f"between the addresses {{n}} and {{m}}{_FLAGS}",
    "WHILEWR_PXX<any>": "makes a predicate of the <e>-bit elements that are free of a write-after-read or "
    f"write-after-write conflict between the addresses {{n}} and {{m}}{_FLAGS}",
    "CTERM<relation>_<r>[WX]": "sets the flags to end a loop if the <r>-bit {n:left} is <relation> {m:right}",
    "PUNPK<unpacked>_PP": "unpacks the <unpacked> half of the predicate {n} into elements of twice the width",
    "REV_PP<any>": "reverses the order of the <e>-bit elements of the predicate {n}",
    "PEXT_<predicates>CI<any>": "extracts <predicates> of <e>-bit elements, part `part`, "
    "from the predicate-as-counter {n}",
    "PMOV_PZI<any>": "moves the packed bits in part `part` of {n} to a predicate of <e>-bit elements",
    "PMOV_ZIP<any>": "packs the predicate {n} of <e>-bit elements into part `part` of the vector {d}",
    "RDFFR_P": "reads the first-fault register (FFR) into a predicate",
    "RDFFR<tested>_PPz": "reads the first-fault register (FFR) where `Pg` is true, "
    "and false elsewhere<tested>",
    "SETFFR": "sets every element of the first-fault register (FFR) to true",
    "WRFFR": "writes the predicate {n} to the first-fault register (FFR)",
    "CMP<relation>_PPzZZ<any>": f"{_COMPARE % ''} <relation> {{m:right}}{_FLAGS}",
    "CMP<relation>_PPzZI<any>": f"{_COMPARE % ''} <relation> the immediate `imm`{_FLAGS}",
    "CMP<relation>_WIDE_PPzZZ<any>": f"{_COMPARE % ''} <relation> the overlapping 64-bit element of "
    f"{{m:right}}{_FLAGS}",
    "FCM<float_relation>_PPzZZ<any>": f"{_COMPARE % 'floating-point '} <float_relation> {{m:right}}",
    "FCM<float_relation>_PPzZ0<any>": f"{_COMPARE % 'floating-point '} <float_relation> zero",
    "FAC<float_relation>_PPzZZ<any>": f"{_COMPARE % 'floating-point '} in absolute value <float_relation> "
    "{m:right}",
    "MATCH_PPzZZ<any>": f"sets a predicate true for {ACTIVE} and that occurs in the same 128-bit segment of "
    f"{{m}}{_FLAGS}",
    "NMATCH_PPzZZ<any>": f"sets a predicate true for {ACTIVE} and that is not in the same 128-bit segment of "
    f"{{m}}{_FLAGS}",
}

COUNTS = {
    "CNT<unit>_XPiI": f"counts elements: gives {_COUNT}",
    "<saturating><step><unit>_<scalar>Pi<narrowed>I": f"<step> <scalar> by {_COUNT}<saturating><narrowed>",
    "<saturating><step>P_ZP<any>": "<step> each <e>-bit element of {n} by the number of true elements of the "
    "predicate {m:counted}<saturating>",
    "<saturating><step>P_<scalar>P<narrowed><any>": "<step> `Rdn` by the number of true <e>-bit elements of "
    "the predicate `Pm`<saturating><narrowed> | Pm:counted Rdn",
    "CNTP_XPP<any>": "counts the <e>-bit elements that are true in both predicates, `Pg` and {n}",
    "CNTP_XCI<any>": "counts the true <e>-bit elements of the predicate-as-counter {n}",
    "FIRSTP_XPP<any>": "gives the index of the first <e>-bit element that is true in both `Pg` and {n}, "
    "or -1",
    "LASTP_XPP<any>": "gives the index of the last <e>-bit element that is true in both `Pg` and {n}, or -1",
    "ADDVL_XXI": "adds `imm` times the vector length in bytes to {n}",
    "ADDPL_XXI": "adds `imm` times the size of a predicate in bytes (an eighth of the vector length) to {n}",
    "ADDSVL_XXI": "adds `imm` times the streaming vector length in bytes to {n}",
    "ADDSPL_XXI": "adds `imm` times the size of a streaming predicate in bytes to {n}",
    "RDVLI_XI": "reads the vector length in bytes, multiplied by `imm`",
    "RDSVLI_XI": "reads the streaming vector length in bytes, multiplied by `imm`",
}
