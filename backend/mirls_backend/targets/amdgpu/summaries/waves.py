"""Vector instructions that work on the wave as a whole: across lanes, or on matrices that its lanes share."""

_SHAPE = r"(?P<rows>\d+)X(?P<columns>\d+)X(?P<depth>\d+)_?"
_A = "the {rows} * {depth} matrix src0"
_B = "the {depth} * {columns} matrix src1"
_SPARSE = "multiplies the sparse {rows} * {depth} matrix src0"
_INPUTS = {
    "<other>": ("", ", both of {other}s"),
    r"(?P<first>[BF][FP]8)_(?P<last>[BF][FP]8)": (" of {first} values", " of {last} values"),
}
_MIXED_ACCUMULATOR = "with 32-bit floats to accumulate and bfloat16 values as the result"

FAMILIES = {
    r"V_NOP": "does nothing, in the vector ALU",
    r"V_ILLEGAL": "raises an illegal-instruction exception",
    r"V_CLREXCP": "clears the wave's floating-point exception state",
    r"V_PIPEFLUSH": "flushes the vector ALU's cache of results",
    r"V_READFIRSTLANE_B32": (
        "copies src0 from the first active lane, or from lane 0 if none is active, to a scalar register"
    ),
    r"V_READLANE_B32": (
        "copies src0 from lane number src1 to a scalar register, whether or not that lane is active"
    ),
    r"V_WRITELANE_B32": (
        "writes the scalar src0 to lane number src1 of vdst, whether or not it is active, and keeps the"
        " other lanes"
    ),
    r"V_SET_INACTIVE_<bits>": (
        "gives the active lanes the first {bits}-bit source and the inactive lanes the second, for"
        " whole-wave mode"
    ),
    r"V_PERMLANE16_B32": (
        "permutes src0 within each row of 16 lanes, by the 4-bit lane numbers in src1 and src2"
    ),
    r"V_PERMLANEX16_B32": (
        "gives each lane src0 from a lane of the neighbouring row of 16, by the 4-bit lane numbers in src1"
        " and src2"
    ),
    r"V_PERMLANE16_VAR_B32": "gives each lane src0 from the lane of its row of 16 that its own src1 names",
    r"V_PERMLANEX16_VAR_B32": (
        "gives each lane src0 from the lane of the neighbouring row of 16 that its own src1 names"
    ),
    r"V_PERMLANE64_B32": "copies src0 with the two halves of a 64-lane wave swapped",
    r"V_PERMLANE16_SWAP_B32": "swaps the odd rows of 16 lanes of vdst with the even rows of src0",
    r"V_PERMLANE32_SWAP_B32": "swaps lanes 32 to 63 of vdst with lanes 0 to 31 of src0",
    r"V_PERMLANE_BCAST_B32": "broadcasts src0 from lane src1 of each group of src2 lanes",
    r"V_PERMLANE_UP_B32": "shifts src0 up by src1 lanes, within each group of src2 lanes",
    r"V_PERMLANE_DOWN_B32": "shifts src0 down by src1 lanes, within each group of src2 lanes",
    r"V_PERMLANE_XOR_B32": (
        "gives each lane src0 from the lane whose number is its own XOR src1, within groups of src2 lanes"
    ),
    r"V_PERMLANE_IDX_GEN_B32": "computes the lane indices for a permutation within groups of lanes",
    r"V_S_<function>_<float>": (
        "approximates {function} the scalar {float} src0, in the vector ALU, and writes a scalar register"
    ),
    r"V_PK_MOV_B32": (
        "in each active lane, makes a 64-bit pair from a 32-bit half of src0 (low) and one of src1 (high)"
    ),
    r"V_MFMA_LD_SCALE_B32|V_WMMA_LD_SCALE(16)?_PAIRED_B(32|64)": (
        "loads the scales for the matrix multiplication that follows"
    ),
    rf"V_WMMA_BF16F32_{_SHAPE}BF16": (
        f"multiplies {_A} by {_B}, both of bfloat16 values, and adds the matrix src2, {_MIXED_ACCUMULATOR}"
    ),
    rf"V_SWMMAC_BF16F32_{_SHAPE}BF16": (
        f"{_SPARSE} by {_B}, both of bfloat16 values, and adds to a matrix, {_MIXED_ACCUMULATOR}"
    ),
}
for _inputs, (_of_a, _of_b) in _INPUTS.items():
    _product = f"multiplies {_A}{_of_a} by {_B}{_of_b}"
    FAMILIES |= {
        rf"V_(MFMA|WMMA)_<type>_{_SHAPE}{_inputs}(_1K|_TIED)?": (
            f"{_product}, and adds (accumulates) the matrix src2 of {{type}}s{{blocks}}"
        ),
        rf"V_(MFMA|WMMA)_SCALE(16)?_<type>_{_SHAPE}{_inputs}": (
            f"{_product}, each with its block scales, and adds (accumulates) the matrix src2 of {{type}}s"
        ),
        rf"V_(SMFMAC|SWMMAC)_<type>_{_SHAPE}{_inputs}": (
            f"{_SPARSE}{_of_a} by {_B}{_of_b}, and adds (accumulates) the product to the matrix of {{type}}s"
            " in vdst"
        ),
    }
