"""What each operand is for, by LLVM's name for it and the family of its opcode."""

import re

from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.stems import operation_at

_ORDINALS = ("first", "second", "third", "fourth")
_UNUSED = "a placeholder for the assembler; in MIR these bits are in the sources' modifiers"
_RESOURCE = "the resource descriptor"
_EARLIER = "the earlier value of the result's register"
_POLICY = "the cache policy"

_ANYWHERE = {
    **dict.fromkeys(("vdst", "sdst", "dst"), "the result"),
    **{f"src{number}": f"the {ordinal} source" for number, ordinal in enumerate(_ORDINALS)},
    **dict.fromkeys(("op_sel", "op_sel_hi", "neg_lo", "neg_hi"), _UNUSED),
    **dict.fromkeys(("vdst_in", "sdst_in"), f"{_EARLIER}, of which a part is kept"),
    **dict.fromkeys(("srsrc", "rsrc"), _RESOURCE),
    **dict.fromkeys(("ssamp", "samp"), "the sampler descriptor"),
    **dict.fromkeys(("cpol", "cachepolicy"), _POLICY),
    **dict.fromkeys(("imm", "immX"), "the literal constant"),
    **dict.fromkeys(("vdata", "sdata", "data0", "data"), "the data to store"),
    **dict.fromkeys(("src", "vsrc"), "the source"),
    "simm16": "the 16-bit constant",
    "inactive": "the value for the inactive lanes",
    "vdst1": "the second result",
    "src0_out": "the new value of `src0`",
    "clamp": "whether the result is clamped",
    "omod": "the output modifier, which scales the result",
    "old": "what the result is in lanes that are not written",
    "dpp_ctrl": "the DPP control: which lane `src0` is read from",
    "dpp8": "which lane of its group of eight each lane reads `src0` from",
    "row_mask": "which rows of 16 lanes are written",
    "bank_mask": "which banks, the four groups of 4 lanes in each row, are written",
    "bound_ctrl": "what happens to a lane whose source lane is out of bounds or disabled",
    "fi": "whether inactive lanes may be fetched from",
    "dst_sel": "the part of the result's register that is written",
    "dst_unused": "what becomes of the rest of the result's register",
    "src0_sel": "the part of `src0` that is read",
    "src1_sel": "the part of `src1` that is read",
    "byte_sel": "the byte that is converted or written",
    "scale_sel": "which of the scales in `src1` apply",
    "bitop3": "the truth table",
    "cbsz": "how many blocks share one block of matrix A, as a power of 2",
    "abid": "the block of matrix A that is broadcast",
    "blgp": "the lane group pattern of matrix B",
    "index_key": "which set of sparsity indices in `src2` is used",
    "srcTiedDef": "the matrix that is accumulated to",
    "idx": "the index",
    "attr": "the number of the attribute",
    "attrchan": "the component of the attribute",
    "high": "whether the attribute's high half is used",
    "waitexp": "how many parameter loads and exports may still be outstanding",
    "waitvdst": "how many vector ALU results may still be outstanding",
    "waitvsrc": "whether vector memory instructions may still be reading their VGPRs",
    "addr": "the address",
    "addr_in": "the earlier state of the stack",
    "vaddr": "the address, in VGPRs",
    "saddr": "the uniform base address, in SGPRs",
    "sbase": "the 64-bit base address",
    "soffset": "a uniform offset in bytes",
    "voffset": "each lane's offset in bytes",
    "vindex": "each lane's index of an element",
    "offset": "the constant offset that is added to the address",
    "offset0": "the offset of the first value",
    "offset1": "the offset of the second value",
    "data1": "the second data value",
    "vdata_in": f"{_EARLIER}, of which a half is kept",
    "gds": "whether the global data share (GDS) is used in place of LDS",
    "swz": "whether the buffer may be swizzled",
    "idxen": "whether `vindex` is used",
    "IsAsync": "whether the transfer is asynchronous",
    "format": "the format of the data in the buffer",
    "dmask": "the mask of the channels that are read or written",
    "dim": "the dimensions of the image",
    "unorm": "whether the coordinates are unnormalized",
    "r128": "whether the descriptor has 128 bits; on GFX9, whether the address has 16-bit components",
    "a16": "whether the address has 16-bit components",
    "d16": "whether the data has 16-bit components",
    "tfe": "whether a failed texture fetch is reported",
    "lwe": "whether a level-of-detail warning is reported",
    "da": "whether the image is an array",
    **dict.fromkeys(("ray_origin", "ray_origin_out"), "the ray's new origin"),
    **dict.fromkeys(("ray_dir", "ray_dir_out"), "the ray's new direction"),
    "tgt": "the export target",
    "en": "the mask of the components that are exported",
    "vm": "whether EXEC is the mask of valid pixels",
    "compr": "whether the sources hold pairs of 16-bit values",
    "callee": "the function that is called, or 0 if it is not known",
    "fpdiff": "how far the tail call moves the stack arguments",
    "exec": "the lane mask that the callee starts with",
    "numvgprs": "how many VGPRs the callee needs",
    "fbexec": "the lane mask for the fallback",
    "fbcallee": "the fallback, which is called if the VGPRs cannot be had",
    "orig_exec": "the caller's lane mask",
    "target": "the block to branch to",
    "vcc": "the condition, as a lane mask",
    "saved": "the saved lane mask",
    "killvalue": "the value of `src` that picks a lane",
    "cond": "the comparison that a lane must pass to stay alive",
    "input": "the SGPR that holds the number of lanes",
    "shift": "the bit at which that number starts",
    "ptr": "the symbol's offset",
    "ptr_lo": "the low word of the symbol's offset",
    "ptr_hi": "the high word of the symbol's offset",
    "val": "the value to write",
    "subreg": "the subregister that index 0 stands for",
    "scc_in": "the carry or borrow in, as a lane mask",
    "scc_out": "the carry or borrow out, as a lane mask",
    "carry_out": "the carry out",
    "mask": "the mask",
    "size": "the bytes of stack that the call's arguments take",
    "popped": "the bytes that the callee pops, which is always 0",
    "syncid": "the number of the pipeline that the group belongs to",
    "ordering": "the memory ordering",
    "scope": "the synchronization scope",
    "round": "the rounding mode",
    "strategy": "how the reduction is done",
    "oldval": "the value that was in memory",
    "cmpval_newval": "the new value and then the expected one",
    "cmp": "the expected value",
    "len": "how much is prefetched",
    "intrin": "the intrinsic, which its arguments follow",
    "opcode": "what to select, which the arguments follow",
}
for _number, _matrix in enumerate("AB"):
    _ANYWHERE |= {
        f"scale_src{_number}": f"the scales of matrix {_matrix}",
        f"scale_src{_number}_opsel": f"which byte holds the scale of matrix {_matrix}",
        f"matrix_{_matrix.lower()}_fmt": f"the format of the elements of matrix {_matrix}",
        f"matrix_{_matrix.lower()}_scale": f"which lanes hold the scales of matrix {_matrix}",
        f"matrix_{_matrix.lower()}_scale_fmt": f"the format of the scales of matrix {_matrix}",
        f"matrix_{_matrix.lower()}_reuse": f"whether matrix {_matrix} is hinted to be reused",
    }


def _sources(*purposes: str, **others: str) -> dict[str, str]:
    return {f"src{number}": purpose for number, purpose in enumerate(purposes)} | others


_FACTORS = "the first factor", "the second factor"
_SHIFTED, _AMOUNT = "the value to shift", "the shift amount"
_MINUEND, _SUBTRAHEND = "the value to subtract from", "the value that is subtracted"
_BORROWS = {"src2": "the borrow in, as a lane mask", "sdst": "the borrow out, as a lane mask"}
_LOADED = "the loaded value"
_OLD_VALUE = "the value that was in memory"
_MATRICES = "matrix A", "matrix B"

# A pattern need only match the start of a stem. Every row that matches counts, the first most.
_BY_FAMILY = {
    r"V_(PK_)?(LSHL|LSHR|ASHR)REV": _sources(_AMOUNT, _SHIFTED),
    r"[SV]_(PK_)?(LSHL|LSHR|ASHR)_(?!PK)": _sources(_SHIFTED, _AMOUNT),
    r"V_SUBB?REV": _sources(_SUBTRAHEND, _MINUEND, **_BORROWS),
    r"V_(PK_)?SUB": _sources(_MINUEND, _SUBTRAHEND, **_BORROWS),
    r"S_U?SUB[BO]?_": _sources(_MINUEND, _SUBTRAHEND),
    r"V_ADD(C|_CO_CI)": {"src2": "the carry in, as a lane mask"},
    r"V_(ADD|MAD)": {"sdst": "the carry out, as a lane mask"},
    r"V_CNDMASK": _sources(
        "the value for lanes whose bit is clear",
        "the value for lanes whose bit is set",
        "the condition, as a lane mask",
    ),
    r"S_CSELECT": _sources("the value if SCC is set", "the value if SCC is clear"),
    r"V_CMPX?_CLASS": _sources("the float to test", "the mask of classes"),
    r"V_CMP": {"sdst": "the result, as a lane mask", "clamp": "whether a NaN raises an exception"},
    r"[SV]_CMP_?|V_CMP": _sources("the left side of the comparison", "the right side of the comparison"),
    r"S_CMPK": {"sdst": "the left side of the comparison, which is only read"},
    r"[SV]_(FMA|MAD)MK": _sources(_FACTORS[0], "the addend", imm="the constant factor"),
    r"[SV]_(FMA|MAD)AK": {"imm": "the constant addend"},
    r"[SV]_(PK_)?(FMAC|MAC)|V_DOT\d(C|ACC)": {"src2": "the accumulator, which is the result's register"},
    r"[SV]_(PK_)?(FMA|MAD|MAC|MUL_)|V_DIV_FMAS|G_AMDGPU_MAD": _sources(*_FACTORS, "the addend"),
    r"V_DOT": _sources("the first vector", "the second vector", "the addend"),
    r"V_(MFMA|WMMA)_LD_SCALE": _sources("the scales of matrix A", "the scales of matrix B"),
    r"V_MFMA\w+F8F6F4": {"cbsz": _ANYWHERE["matrix_a_fmt"], "blgp": _ANYWHERE["matrix_b_fmt"]},
    r"V_(MFMA|WMMA)": _sources(*_MATRICES, "matrix C, the accumulator", vdst="matrix D, the result"),
    r"V_SMFMAC": _sources(
        *_MATRICES,
        _ANYWHERE["srcTiedDef"],
        idx="the sparsity indices of matrix A",
        cbsz="with `abid`, which set of indices is used",
        abid="which set of sparsity indices is used",
    ),
    r"V_SWMMAC": _sources(*_MATRICES, "the sparsity indices of matrix A"),
    r"V_BFE": _sources("the value to extract from", "the field's lowest bit", "the field's width"),
    r"S_BFE": _sources("the value to extract from", "the field's lowest bit and its width"),
    r"[SV]_BFM": _sources("the mask's width", "the mask's lowest bit"),
    r"V_BFI": _sources("the mask", "the bits for where it is set", "the bits for where it is clear"),
    r"V_ALIGN": _sources("the high word", "the low word", _AMOUNT),
    r"V_PERM_B32": _sources("bytes 4 to 7", "bytes 0 to 3", "the byte selectors"),
    r"V_LDEXP": _sources("the float to scale", "the exponent"),
    r"V_DIV_SCALE": _sources(
        "the value to scale",
        "the denominator",
        "the numerator",
        sdst="the lanes whose quotient must be scaled back",
    ),
    r"V_DIV_FIXUP": _sources("the quotient", "the denominator", "the numerator"),
    r"V_READLANE|SI_RESTORE_S32": _sources("the VGPR to read", "the number of the lane"),
    r"V_WRITELANE|SI_SPILL_S32_TO": _sources("the value to write", "the number of the lane"),
    r"V_SET_INACTIVE": _sources(
        "the value for the active lanes", _ANYWHERE["inactive"], "the saved lane mask"
    ),
    r"V_INTERP_MOV": dict.fromkeys(("vsrc", "src0"), "which parameter is read"),
    r"V_INTERP": {"vsrc": "the barycentric coordinate"},
    r"S_BITCMP": _sources("the value to test", "the number of the bit"),
    r"S_BITSET": _sources("the number of the bit"),
    r"S_(ADD|MUL)K": {"src0": _EARLIER},
    r"S_\w+_SAVEEXEC|ENTER_STRICT": {"sdst": "the saved EXEC", "src0": "the lane mask"},
    r"S_[GS]ETREG": {"simm16": "the hardware register, and the offset and width of its field"},
    r"S_SETREG": dict.fromkeys(("sdst", "imm"), "the value to write"),
    r"S_SENDMSG": dict.fromkeys(("simm16", "src0"), "the message"),
    r"S_WAITCNT_(?!DEP)": {"sdst": "a register that joins in the count; usually `null`"},
    r"S_WAIT(?!_EVENT)": {"simm16": "the counts to wait for"},
    r"S_DELAY_ALU": {"simm16": "what the next instructions wait for"},
    r"S_NOP": {"simm16": "the number of wait states, less one"},
    r"S_ENDPGM": {"simm16": "a code for tools, usually 0"},
    r"S_\w*BARRIER": dict.fromkeys(("simm16", "src0"), "the number of the barrier"),
    r"S_(C?BRANCH|CALL|SUBVECTOR)|SI_BR_": {"simm16": "the block to branch to"},
    r"S_(SET|SWAP)PC|(G_)?SI_(CALL|TCRETURN|CS_CHAIN)|S_CALL": {
        "src0": "the address to jump to",
        **dict.fromkeys(("dst", "sdst"), "the return address"),
    },
    r"SI_(IF$|ELSE)": {"dst": "the lanes to turn on again later", "src": "the lanes that `SI_IF` turned off"},
    r"SI_IF_BREAK": {"dst": "the lanes that have now left the loop", "src": "the lanes that had left it"},
    r"SI_INDIRECT": {"offset": "a constant that is added to the index"},
    r"SI_(BLOCK_)?SPILL": {
        **dict.fromkeys(("addr", "vaddr"), "the stack slot"),
        **dict.fromkeys(("data", "vdata"), "the register that is spilled or reloaded"),
        "soffset": "the register that the frame is addressed from",
    },
    r"SCHED": {"mask": "the kinds of instruction", "size": "the number of instructions in the group"},
    r"IGLP": {"mask": "the strategy"},
    r"EXP": _sources(*(f"the {ordinal} component" for ordinal in _ORDINALS)),
    r"DS_SWIZZLE": {"addr": "the value to permute", "offset": "the pattern"},
    r"DS_B?PERMUTE": {"addr": "four times the number of the other lane", "data0": "the value to permute"},
    r"DS_CMPST_": {"data0": "the expected value", "data1": "the value to store"},
    r"DS_CMPSTORE": {"data1": "the expected value"},
    r"DS_ORDERED": {"addr": "the value to add or swap in", "offset": "the counter, and what is done to it"},
    r"DS_GWS": {
        "data0": "the count",
        "offset": "the number of the barrier or semaphore, added to a base in M0",
    },
    r"DS_(READ|LOAD)": {"vdst": _LOADED},
    r"DS_(?!WRITE|CMPST|BVH)": {"data0": "the data that is combined with memory"},
    r"DS_\w*RTN": {"vdst": _OLD_VALUE},
    r"DS_": {"addr": "the address in LDS"},
    r"(GLOBAL|CLUSTER)\w+ASYNC": dict.fromkeys(("vdst", "vdata"), "the address in LDS"),
    r"S_\w*PREFETCH": {
        "sdata": "how many cache lines are prefetched",
        "soffset": "a register that is added to that number",
    },
    r"S_ATC": {"sdata": "the kinds of access to probe"},
    r"S_(ATC_PROBE_)?BUFFER": {"sbase": _RESOURCE},
    r"TENSOR": {f"vaddr{number}": f"group {number} of the tensor's descriptor" for number in range(4)},
    r"T?BUFFER\w+OFFEN": {"vaddr": "each lane's offset in bytes"},
    r"T?BUFFER\w+IDXEN": {"vaddr": "each lane's index of an element"},
    r"T?BUFFER\w+BOTHEN": {"vaddr": "each lane's index of an element, and then its offset in bytes"},
    r"\w+_(SADDR|SVS)": {"vaddr": "each lane's 32-bit offset from `saddr`"},
    r"IMAGE_BVH": {f"vaddr{number}": "a part of the ray and of the node's address" for number in range(12)},
    r"IMAGE": dict.fromkeys(
        ("vaddr", "vaddr0"), "the coordinates and other parts of the address, or the first of them"
    ),
    r"(?!DS)\w+_ATOMIC": {
        **dict.fromkeys(("vdata", "vdata_in", "sdata"), "the data that is combined with memory"),
        **dict.fromkeys(("vdst", "sdst", "dst"), _OLD_VALUE),
    },
    r"\w+_LOAD|IMAGE_(?!STORE)": dict.fromkeys(("vdst", "sdst", "dst", "vdata"), _LOADED),
}


def purpose(opcode: Opcode, name: str) -> str:
    if name.endswith("_modifiers"):
        source = f"scale_{name}" if opcode.name.startswith("V_MFMA_SCALE") else name
        return f"the source modifiers of `{source.removesuffix('_modifiers')}`"
    operation = operation_at(opcode, name)
    if opcode.name.startswith("V_DUAL_") and name[-1] in "XY" and name != "immX":
        own = name[:-1].replace("vsrc", "src")
        return f"{_in_family(operation, own)}, in operation {name[-1]}"
    if name == "vdata" and "BUFFER_ATOMIC" in operation and "_RTN" in operation:
        return _OLD_VALUE
    return _in_family(operation, name)


def _in_family(operation: str, name: str) -> str:
    for pattern, purposes in _BY_FAMILY.items():
        if name in purposes and re.match(pattern, operation):
            return purposes[name]
    if name.startswith("vaddr") and name[5:].isdigit():
        return f"part {int(name[5:]) + 1} of the address"
    return _ANYWHERE.get(name, "")
