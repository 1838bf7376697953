"""SVE's moves and permutations."""

from mirls_backend.targets.aarch64.summaries.sve.words import ACTIVE, SEGMENTS

MOVES = {
    "DUP_ZI<any>": "duplicates (splats) the signed, shifted immediate `imm` into every <e>-bit element",
    "DUP_ZR<any>": "duplicates (splats) the general register {n} into every <e>-bit element",
    "DUP_ZZI<any>": "duplicates (splats) the <e>-bit element `lane` of {n} into every element",
    "DUPQ_ZZI<any>": f"duplicates the <e>-bit element `lane` of {{n}} into every element{SEGMENTS}",
    "DUPM_ZI": "duplicates (splats) the immediate `encoded mask` into every 64-bit element",
    "FDUP_ZI<any>": "duplicates (splats) an immediate floating-point constant into every <e>-bit element",
    "CPY_ZP[mz]I<any>": "copies the signed, shifted immediate `imm` to each <e>-bit element that `Pg` makes "
    "active<inactive>",
    "CPY_ZPm[RV]<any>": "copies the scalar {n} to each <e>-bit element that `Pg` makes active<inactive>",
    "FCPY_ZPmI<any>": "copies a floating-point constant to each <e>-bit element that `Pg` makes "
    "active<inactive>",
    "MOVPRFX_ZZ": "copies {n}, as a prefix that lets the next, destructive instruction have a separate "
    "destination",
    "MOVPRFX<m><any>": f"copies {ACTIVE}, as a prefix of the next, destructive instruction<inactive>",
    "INDEX_[IR][IR]<any>": "makes the sequence `start`, `start` + `step` and so on, in <e>-bit elements "
    "| start:first step",
    r"SEL_(VG._\w+|ZPZZ)<any>": "selects each <e>-bit element from {n:true} where the predicate `Pg` is "
    "true, otherwise from {m:false}",
    "INSR_Z[RV]<any>": "shifts the <e>-bit elements of {n} up by one, and inserts the scalar {m} as the "
    "first",
    "LAST<last>_[RV]PZ<any>": "extracts <last> of the <e>-bit elements of {n}, by the predicate `Pg`",
    "CLAST<last>_[RV]PZ<any>": "extracts <last> of the <e>-bit elements of {m}, or keeps {n:fallback} if "
    "`Pg` has none",
    "CLAST<last>_ZPZ<any>": "duplicates <last> of the <e>-bit elements of {m}, or keeps {n:fallback} if `Pg` "
    "has none",
    "COMPACT_ZPZ<any>": "packs the <e>-bit elements of {n} that `Pg` makes active at the low end, "
    "and zeroes the rest",
    "EXPAND_ZPZ<any>": "spreads the lowest <e>-bit elements of {n} to those that `Pg` makes active, "
    "and zeroes the rest",
    "SPLICE_ZPZ<any>": "takes the <e>-bit elements of {n} from the first to the last that `Pg` makes active, "
    "and fills the rest from the start of {m}",
    "SPLICE_ZPZZ<any>": "takes the <e>-bit elements of the first vector of {n} from the first to the last "
    "that `Pg` makes active, and fills the rest from the start of the second",
    "EXT_ZZI": "extracts a vector from the concatenation of {n} and then {m}, starting at byte `start`",
    "EXT_ZZI_B": "extracts a vector from the concatenated pair {n}, starting at byte `start`",
    "EXT_ZZI_CONSTRUCTIVE": "rotates the bytes of {n}, so that the result starts at its byte `start`",
    "EXTQ_ZZI": f"extracts 16 bytes from {{n}} and then {{m}}, starting at byte `start`{SEGMENTS}",
    "REV_ZZ<any>": "reverses the order of all <e>-bit elements of {n}",
    "ZIP<half>_<of><any>": "interleaves the <e>-bit <of> of the <half> halves of {n} and {m}",
    "UZP<half>_<of><any>": "takes the <half.1> <e>-bit <of> of {n}, and then those of {m} (it deinterleaves)",
    "TRN<half>_<of><any>": "takes the <half.1> <e>-bit <of> of {n} and of {m} in turn (it transposes)",
    "ZIPQ<half>_ZZZ<any>": "interleaves the <e>-bit elements of the <half> halves of {n} and "
    f"{{m}}{SEGMENTS}",
    "UZPQ<half>_ZZZ<any>": f"takes the <half.1> <e>-bit elements of {{n}}, and then those of {{m}}{SEGMENTS}",
    "ZIP_VG2_2ZZZ<any>": "interleaves the <e>-bit elements of {n} and {m} into two vectors",
    "UZP_VG2_2ZZZ<any>": "deinterleaves the <e>-bit elements of {n} and {m} into two vectors, even and odd",
    "ZIP_VG4_4Z4Z<any>": "interleaves the <e>-bit elements of the four vectors {n}",
    "UZP_VG4_4Z4Z<any>": "deinterleaves the <e>-bit elements of the four vectors {n}",
    "<signed>UNPK<unpacked>_ZZ<any>": "unpacks the <unpacked> half of {n}: <signed.1> its <narrow>-bit "
    "elements to <e> bits",
    r"<signed>UNPK_VG\w+": "unpacks {n} into twice as many vectors: <signed.1> its <narrow>-bit elements to "
    "<e> bits",
    "TBL_ZZZZ?<any>": "looks up each <e>-bit element of {m:indices} in the table {n:table}; "
    "an index out of range gives zero",
    "TBX_ZZZ<any>": "looks up each <e>-bit element of {m:indices} in the table {n:table}; "
    "an index out of range keeps the element of {d}",
    "TBLQ_ZZZ<any>": f"looks up each <e>-bit element of {{m:indices}} in {{n:table}}{SEGMENTS}; "
    "an index out of range gives zero",
    "TBXQ_ZZZ<any>": f"looks up each <e>-bit element of {{m:indices}} in {{n:table}}{SEGMENTS}; "
    "an index out of range keeps the element of {d}",
    r"LUTI<digit>_\w*ZT\w+": "looks up the packed <digit>-bit indices of {n:indices} in the table `ZT0`",
    r"LUTI<digit>_\w+": "looks up the packed <digit>-bit indices of {m:indices} in the table {n:table}",
    "FORM_TRANSPOSED_REG_TUPLE_X2": "joins {n} and {m} into a tuple, and hints that they come from strided "
    "loads",
    "FORM_TRANSPOSED_REG_TUPLE_X4": "joins four vectors into a tuple, and hints that they come from strided "
    "loads | first:source second:source third:source fourth:source",
}
