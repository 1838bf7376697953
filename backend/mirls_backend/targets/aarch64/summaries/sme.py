"""SME's instructions on the ZA array and the table ZT0, and the pseudos that manage its state."""

from mirls_backend.facets.arm_prose import Families
from mirls_backend.targets.aarch64.summaries.words import WORDS

_TYPES = {
    "S": "signed",
    "U": "unsigned",
    "US": "unsigned by signed",
    "SU": "signed by unsigned",
    "F": "floating-point",
    "BF": "bfloat16",
}
_WORDS = {
    **WORDS,
    "type": _TYPES,
    "any": {r"(?:_VG[24])?_M\d?Z": ""},
    "second": {
        "Z": "the single vector {m}",
        "ZI": "the part `lane` in each 128-bit segment of {m}",
        "2Z": "{m}",
        "4Z": "{m}",
    },
    "sizes": {
        "": "",
        **{f"_{letter}": f", in {bits} bits" for letter, bits in (("H", 16), ("S", 32), ("D", 64))},
        **{
            f"_{narrow}{to}{wide}": f", widening from {bits} to {more} bits"
            for narrow, bits in (("B", 8), ("H", 16))
            for wide, more in (("H", 16), ("S", 32), ("D", 64))
            for to in ("to", "To")
            if more > bits
        },
        "_HtoH": ", in 16 bits",
        "_StoS": ", in 32 bits",
    },
    "integers": {key: words for key, words in _TYPES.items() if "F" not in key},
    "zeroed": {"Z": ", and zeroes them there", "": ""},
}
_SELECTED = "the vectors of ZA that `slice` and `offset` select"
_SLICE = "<direction> slice `slice` plus `offset` of a tile of <bits>-bit elements"
_SLICES = "<number> <direction> slices, from `slice` plus `offset` on, of a tile of <bits>-bit elements"
_LAZY = "the lazy save of ZA"

FAMILIES = Families(
    _WORDS,
    {
        "ADD<any><second><sizes>": "adds the vectors {n} and <second><sizes>, and writes the sums to "
        f"{_SELECTED}",
        "SUB<any><second><sizes>": "subtracts <second> from the vectors {n:minuend}<sizes>, "
        f"and writes that to {_SELECTED}",
        "ADD<any><sizes>": f"adds the vectors {{m}} to {_SELECTED}<sizes>",
        "SUB<any><sizes>": f"subtracts the vectors {{m}} from {_SELECTED}<sizes>",
        "<type>ADD<any><sizes>": f"adds the <type> vectors {{m}} to {_SELECTED}<sizes>",
        "<type>SUB<any><sizes>": f"subtracts the <type> vectors {{m}} from {_SELECTED}<sizes>",
        "<type>ML<accumulate>L<any><second>_S": "multiplies the <type> elements of {n:factor} by <second>, "
        f"widening from 16 to 32 bits, and <accumulate> the products <accumulate.1> {_SELECTED}",
        "<type>ML<accumulate><any><second><sizes>": "multiplies the <type> elements of {n:factor} by "
        "<second><sizes>, "
        f"and <accumulate> the products <accumulate.1> {_SELECTED}; it is fused, so it rounds once",
        "<type>ML<accumulate>LL?<any><second><sizes>": "multiplies the <type> elements of {n:factor} by "
        "<second><sizes>, "
        f"and <accumulate> the products <accumulate.1> {_SELECTED}",
        "<type>DOT<any><second><sizes>": "adds the <type> dot products of groups of elements of {n} and "
        f"<second> to {_SELECTED}<sizes>",
        "<type>VDOT[BT]?<any><second><sizes>": "adds the <type> dot products of vertical groups, "
        "an element from each "
        f"vector of {{n}}, and <second> to {_SELECTED}<sizes>",
        "FMOP<accumulate>L_MPPZZ": "<accumulate> the sum of two half-precision outer products of {n} and {m} "
        "<accumulate.1> a single-precision tile of ZA, in the active rows and columns",
        "BMOP<accumulate>_MPPZZ_S": "counts the equal bits of each element of {n} and each of {m}, "
        "and <accumulate> the counts <accumulate.1> a tile of ZA, in the active rows and columns",
        "<integers>MOP<accumulate>_MPPZZ_<bits>": "<accumulate> the sum of four <integers> outer products of "
        "{n} and {m} <accumulate.1> a <bits>-bit tile of ZA, in the active rows and columns",
        "BFMOP<accumulate>_MPPZZ": "<accumulate> the sum of two bfloat16 outer products of {n} and {m} "
        "<accumulate.1> a single-precision tile of ZA, in the active rows and columns",
        "<type>MOP<accumulate>_MPPZZ_<bits>": "<accumulate> the <type> outer product of {n} and {m} "
        "<accumulate.1> a <bits>-bit tile of ZA, in the active rows and columns",
        "<type>MOP<accumulate>_MPPZZ<sizes>": "<accumulate> a sum of <type> outer products of {n} and {m} "
        "<accumulate.1> a tile of ZA<sizes>, in the active rows and columns",
        "BFMOP4<accumulate>_M2?Z2?Z_S": "<accumulate> the bfloat16 outer products of the halves of {n} and "
        "{m} <accumulate.1> the four quarters of a single-precision tile of ZA",
        "<type>MOP4<accumulate>_M2?Z2?Z<sizes>": "<accumulate> the <type> outer products of the halves of "
        "{n} and {m} <accumulate.1> the four quarters of a tile of ZA<sizes>",
        "<type>TMOPA_M2ZZZI<sizes>": "adds the sparse <type> outer product of the pair `Zn` and `Zm` to a "
        "tile of ZA<sizes>, as part `lane` of `control` selects | Zn Zm control",
        "ADD<direction>A_MPPZ_<bits>(_.)?": "adds {n} to each <direction> slice of a <bits>-bit tile of ZA, "
        "in the active rows and columns",
        "LD1_MXIPXX_<direction>_<bits>": f"loads the {_SLICE} from the base plus a scaled index; "
        "elements that `Pg` leaves inactive are zeroed | index",
        "ST1_MXIPXX_<direction>_<bits>": f"stores the {_SLICE} at the base plus a scaled index, "
        "under the predicate `Pg` | index",
        "INSERT_MXIPZ_<direction>_<bits>": "moves the elements of {n} that `Pg` makes active to the "
        f"{_SLICE}",
        "EXTRACT_ZPMXI_<direction>_<bits>": f"moves the {_SLICE} to a vector, where `Pg` is true; "
        "the other elements of {d} are kept",
        "MOVAZ_ZMI_<direction>_<bits>": f"moves the {_SLICE} to a vector, and zeroes the slice",
        "MOVA<zeroed>_<number>ZMX?I_<direction>_<bits>": f"moves {_SLICES} to vectors<zeroed>",
        "MOVA_MXI<number>Z_<direction>_<bits>": f"moves the vectors {{n}} to {_SLICES}",
        "MOVA<zeroed>_VG._<number>ZMXI": f"moves {_SELECTED} to <number> vector registers<zeroed>",
        "MOVA_VG._MXI<number>Z": f"moves the <number> vectors {{n}} to {_SELECTED}",
        r"ZERO_MXI_\w+": f"zeroes {_SELECTED}",
        "ZERO_M": "zeroes the tiles of ZA that `tiles` lists",
        "ZERO_T": "zeroes the lookup table `ZT0`",
        "LDR_ZA": "loads the vector `slice` plus `offset` of ZA from the base plus that many streaming "
        "vectors",
        "STR_ZA": "stores the vector `slice` plus `offset` of ZA at the base plus that many streaming "
        "vectors",
        "LDR_TX": "loads the 64 bytes of the lookup table `ZT0` from the base",
        "STR_TX": "stores the 64 bytes of the lookup table `ZT0` at the base",
        "MOVT_TIX": "moves the general register {n} to 8 bytes of the lookup table `ZT0`, at `offset`",
        "MOVT_XTI": "moves 8 bytes of the lookup table `ZT0`, at `offset`, to a general register",
        "MOVT(_TIZ)?": "moves the vector {n} to part `part` of the lookup table `ZT0`",
        "AllocateZABuffer": f"allocates stack for {_LAZY}, from the streaming vector length `size` | size",
        "AllocateSMESaveBuffer": "allocates `size` bytes of stack, in which SME's state can be saved | size",
        "GetSMESaveSize": "gives the number of bytes that it takes to save SME's state",
        "InitTPIDR2Obj": f"fills in the TPIDR2 block, which describes {_LAZY} into `buffer` "
        "| buffer:pointer slices:value",
        "RestoreZAPseudo": f"calls `routine` to restore ZA from `block`, if `TPIDR2` is zero because {_LAZY} "
        "has happened | TPIDR2:value block:pointer routine:symbol",
        "CommitZASavePseudo": f"calls `routine` to commit {_LAZY}, if `TPIDR2` is not zero "
        "| TPIDR2:value zero_ZA:enable zero_ZT0:enable routine:symbol",
        "InOutZAUsePseudo": "marks a call or return that uses the contents of ZA",
        "RequiresZASavePseudo": "marks a call before which ZA must be saved",
        "RequiresZT0SavePseudo": "marks a call before which `ZT0` must be saved",
        "SMEStateAllocPseudo": "marks the place after which the buffer for SME's state is allocated",
        "EntryPStateSM": "gives whether the function was entered in streaming mode",
        "CHECK_MATCHING_VL": "traps unless the vector length equals the streaming vector length",
        "VGSavePseudo": "tells the unwinder where the vector length is saved, before a switch of streaming "
        "mode",
        "VGRestorePseudo": "tells the unwinder that the vector length is as before, "
        "after a switch of streaming mode",
        "SPILL_PPR_TO_ZPR_SLOT": "spills the predicate {t} to a stack slot of the size of a vector",
        "FILL_PPR_FROM_ZPR_SLOT": "reloads a predicate from a stack slot of the size of a vector",
    },
)
